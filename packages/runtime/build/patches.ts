import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** What Node's `inspect` asks of V8, and the guest module that answers it here. */
const REPLACED: Record<string, string> = {
  "guest:introspection": "getPromiseDetails kPending kRejected getProxyDetails previewEntries getOwnNonIndexProperties",
  "util/types": `isAnyArrayBuffer isArrayBuffer isArgumentsObject isBoxedPrimitive isDataView isMap isMapIterator
    isModuleNamespaceObject isNativeError isPromise isSet isSetIterator isWeakMap isWeakSet isRegExp isDate isTypedArray
    isStringObject isNumberObject isBooleanObject isBigIntObject`,
};

/** In Node's order. */
const URL_FIELDS = "protocol slashes auth host port hostname hash search query pathname path href";

type Patch = readonly [found: string | RegExp, replacement: string];

const coded = (kind: string, code: string, message: string): string =>
  `require("guest:errors").codedError(${kind}, "${code}", ${message})`;

const integer = (name: string, values: string): string =>
  `require("guest:errors").requireInteger("${name}", ${values})`;

/** Changes to npm packages, by the end of a file's path. */
const PATCHES: Record<string, Patch[]> = {
  "node-inspect-extracted/dist/inspect.js": [
    // It can only guess at an object's internal slots. This gives it the engine's answers.
    ...Object.entries(REPLACED).flatMap(([id, names]) =>
      names.split(/\s+/).map((name): Patch => [new RegExp(`=\\w+\\.${name}\\b`, "g"), `=require("${id}").${name}`]),
    ),
    // It finds Map's and Set's iterators by calling every method. It loads late, when the program may have added some.
    [
      /Symbol\.iterator in\(Function\.prototype\.call\.call\(i\.value,n\)\|\|\{\}\)/,
      '(o==="keys"||o==="values"||o==="entries"||o===Symbol.iterator)',
    ],
  ],
  // Node's codes for errors, and any Uint8Array where Node takes one.
  "buffer/index.js": [
    [
      /new RangeError\(('(?:offset|Trying|Index|"value"|The value)[^\n]*)\)\n/g,
      `${coded("RangeError", "ERR_OUT_OF_RANGE", "$1")}\n`,
    ],
    [
      /new TypeError\(('(?:"size"|"list"|Argument|argument)[^\n]*)\)\n/g,
      `${coded("TypeError", "ERR_INVALID_ARG_TYPE", "$1")}\n`,
    ],
    [
      /new TypeError\((\s+'The first argument[^;]*?typeof value\))\s+\)/g,
      coded("TypeError", "ERR_INVALID_ARG_TYPE", "$1"),
    ],
    [/new RangeError\(('"\w+" is outside[^\n]*)\)\n/g, `${coded("RangeError", "ERR_BUFFER_OUT_OF_BOUNDS", "$1")}\n`],
    [/new RangeError\(('Buffer size[^\n]*)\)\n/g, `${coded("RangeError", "ERR_INVALID_BUFFER_SIZE", "$1")}\n`],
    [/Buffer\.isBuffer\((b|target|val)\)/g, "($1 instanceof Uint8Array)"],
    [
      /new Uint8Array\(length\)\n {2}Object.setPrototypeOf\(buf, Buffer.prototype\)/,
      "Reflect.construct(Uint8Array, [length], Buffer)",
    ],
    // It wraps a position that is out of range or no integer, and lets a caller turn its checks off.
    [
      /offset = offset >>> 0/g,
      `offset = offset >>> 0 === offset ? offset : ${integer("offset", "offset === undefined ? 0 : offset")}`,
    ],
    [/byteLength = byteLength >>> 0/g, integer("byteLength", "byteLength, 1, 6")],
    [/!noAssert/g, "true"],
    // `parseInt` takes "4g" and "-1" too.
    ["parseInt(string.substr(i * 2, 2), 16)", "/^[\\da-f]{2}$/i.test(string.substr(i * 2, 2)) ? $& : NaN"],
    // Its assignments would fail where a program has frozen the prototypes that it inherits from.
    ["Object.setPrototypeOf(Buffer.prototype, Uint8Array.prototype)\n", ""],
    [/$/, "\nObject.setPrototypeOf(Buffer.prototype, Uint8Array.prototype)"],
  ],
  // As Node 20 compares errors, URLs, patterns and NaN, and reports the wrong one.
  "assert/build/internal/util/comparisons.js": [
    [
      /function objEquiv\(a, b, strict, keys, memos, iterationType\) \{/,
      '$& if (a instanceof Error) keys = [...keys, "cause", "errors"]; else if (isUrl(a)) keys = [...keys, "href"];',
    ],
    ["a.flags === b.flags", "$& && a.lastIndex === b.lastIndex"],
    ["return val1 == val2;", "return val1 == val2 || Object.is(val1, val2);"],
    ["if (aKeys.length === 0 && (", "if (aKeys.length === 0 && !(val1 instanceof Error) && !isUrl(val1) && ("],
    [/$/, '\nfunction isUrl(value) { return value[Symbol.toStringTag] === "URL"; }'],
  ],
  "assert/build/assert.js": [
    ["if (actual != expected)", "if (actual != expected && !Object.is(actual, expected))"],
    ["if (actual == expected)", "if (actual == expected || Object.is(actual, expected))"],
    [
      /(!expectedException\(actual, error, message, stackStartFn\)\) \{\s+)throw actual;/,
      `$1innerFail({ actual, expected: error, operator: stackStartFn.name, stackStartFn,
        message: message ?? 'The error is expected to match ' + (error.name || error) + '. Received ' + actual });`,
    ],
  ],
  "assert/build/internal/assert/assertion_error.js": [["should equal", "should loosely deep-equal"]],
  "events/events.js": [
    ["if (console && console.warn) console.warn(warning);", "process.emitWarning(warning);"],
    [
      "function EventEmitter() {",
      'function EventEmitter(options) { if (options?.captureRejections) this[Symbol.for("flatplane.captureRejections")] = true;',
    ],
  ],
  "path-browserify/index.js": [
    [/new TypeError\('Path must be.*\);/, 'require("guest:errors").invalidType("path", "string", path);'],
  ],
  "unenv/dist/runtime/node/url.mjs": [
    // Node 20 does not warn of `url.parse`.
    ["let urlParseWarned = false", "let urlParseWarned = true"],
    [/console\.warn\(`\[Dep.*DEP0170: (.*)`\);/, 'process.emitWarning(`$1`, "DeprecationWarning", "DEP0170");'],
    [/auth = null;[^(]*query = null;/, URL_FIELDS.replace(/\w+/g, "$& = null;")],
  ],
  // The same escapes as `import.meta.url` has, so that the two compare equal.
  "unenv/dist/runtime/node/internal/url/url.mjs": [
    [
      "return filepath;",
      String.raw`return filepath.replace(/[\0- [\]^|~]/g, (unit) => unit === "~" ? "%7E" : encodeURIComponent(unit));`,
    ],
  ],
};

export const patchedPackages: Plugin = {
  name: "patched-packages",
  setup(builder) {
    for (const [file, patches] of Object.entries(PATCHES)) {
      builder.onLoad({ filter: new RegExp(`${file.replaceAll("/", ".")}$`) }, ({ path }) => {
        let contents = readFileSync(path, "utf8");
        for (const [found, replacement] of patches) {
          const patched = contents.replace(found, replacement);
          if (patched === contents) throw new Error(`${file} no longer has ${found}`);
          contents = patched;
        }
        return { contents };
      });
    }
  },
};
