import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** What Node's `inspect` asks of V8, and the guest module that answers it here. */
const REPLACED: Record<string, string> = {
  "guest:introspection": "getPromiseDetails getProxyDetails previewEntries getOwnNonIndexProperties",
  "util/types": `isAnyArrayBuffer isArrayBuffer isArgumentsObject isBoxedPrimitive isDataView isMap isMapIterator
    isModuleNamespaceObject isNativeError isPromise isSet isSetIterator isWeakMap isWeakSet isRegExp isDate isTypedArray
    isStringObject isNumberObject isBooleanObject isBigIntObject`,
};

/** node-inspect-extracted can only guess at an object's internal slots. This gives it the engine's answers. */
export const inspectWithInternals: Plugin = {
  name: "inspect-with-internals",
  setup(builder) {
    builder.onLoad({ filter: /node-inspect-extracted.dist.inspect\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, "utf8");
      for (const [id, names] of Object.entries(REPLACED)) {
        for (const name of names.split(/\s+/)) {
          const replaced = contents.replace(new RegExp(`=\\w+\\.${name}\\b`, "g"), `=require("${id}").${name}`);
          if (replaced === contents) throw new Error(`node-inspect-extracted no longer imports ${name}`);
          contents = replaced;
        }
      }
      return { contents };
    });
  },
};
