// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are programs.
import reported from "./runaway.json" with { type: "json" };

const CPU = ["cpu"];
const LIMIT = ["cpu", "memory"];
const REFUSED = [...LIMIT, "RangeError"];
const ANY = [...REFUSED, "SyntaxError", "finishes"];
const CHAIN = "let o = {}; for (let i = 0; i < 1e5; i++) o = { __proto__: o };";

/** Each is the ways that it may end, and its source. */
const own = {
  // Work that makes no call and has no back edge.
  "long-loop-body": [CPU, "eval('let n = 0; for (;;) {' + 'n++;'.repeat(2e4) + '}')"],
  "long-expression": [REFUSED, "eval('let n = 1; for (;;) n = [' + 'n + n,'.repeat(2e4) + '].length')"],
  "many-registers": [
    CPU,
    "const f = Function('a', 'if (a) return; var ' + Array.from({ length: 2e4 }, (_, i) => 'v' + i) ); for (;;) f(1);",
  ],
  "many-arguments": [REFUSED, "const a = Array(1e5).fill(0); for (;;) (() => {})(...a);"],
  "many-bound-arguments": [REFUSED, "const f = (() => {}).bind(0, ...Array(1e5).fill(0)); for (;;) f();"],
  "long-switch": [
    CPU,
    "eval('for (;;) switch (-1) {' + Array.from({ length: 1e4 }, (_, i) => `case '${i}':`).join('') + '}')",
  ],
  "large-generator-frame": [
    CPU,
    "const g = (function* () {}).constructor('var ' + Array.from({ length: 2e4 }, (_, i) => 'v' + i) + '; for (;;) yield;')(); for (;;) g.next();",
  ],
  "deep-throw": [CPU, "const f = (n) => { if (n === 0) throw 0; f(n - 1); }; for (;;) try { f(1e4); } catch {}"],
  "overflow-and-retry": [CPU, "(function f() { try { f(); } catch { f(); } })();"],
  "overflow-in-finally": [CPU, "(function f() { try { f(); } finally { f(); } })();"],
  // Chains.
  "prototype-chain-load": [CPU, `${CHAIN} for (let i = 0; ; i++) o['k' + (i & 1023)];`],
  "prototype-chain-index": [CPU, `${CHAIN} for (;;) o[7];`],
  "prototype-chain-in": [CPU, `${CHAIN} for (;;) 'k' in o;`],
  "prototype-chain-for-in": [CPU, `${CHAIN} for (;;) for (const k in o);`],
  "prototype-chain-instanceof": [CPU, `${CHAIN} for (;;) o instanceof Map;`],
  "prototype-chain-cycle-check": [CPU, `${CHAIN} for (;;) Object.setPrototypeOf({}, o);`],
  "prototype-chain-store": [CPU, `${CHAIN} for (let i = 0; ; i++) ({ __proto__: o })[i & 7] = 1;`],
  "bound-chain": [
    REFUSED,
    "let f = () => {}; for (let i = 0; i < 5e4; i++) { f = f.bind(0); delete f.name; } for (;;) f();",
  ],
  "proxy-chain-is-array": [
    REFUSED,
    "let p = []; for (let i = 0; i < 1e5; i++) p = new Proxy(p, {}); for (;;) Array.isArray(p);",
  ],
  "endless-prototypes": [REFUSED, "const p = new Proxy({}, { getPrototypeOf: () => p }); p instanceof Map;"],
  "weak-map-chain": [LIMIT, "const m = new WeakMap(), first = {}; for (let k = first; ; ) m.set(k, (k = {}));"],
  "linked-list": [LIMIT, "for (let list; ; ) list = { list };"],
  // Strings.
  "deep-rope": [
    REFUSED,
    "let s = ''; for (let i = 0; ; i++) s = i & 1 ? s + 'abcdefghijklmnop' : 'abcdefghijklmnop' + s;",
  ],
  "huge-rope-as-key": [REFUSED, "let s = 'x'.repeat(1e6); for (let i = 0; i < 8; i++) s += s; ({})[s];"],
  "string-compare": [CPU, "const a = 'a'.repeat(1e7) + 'b', b = 'a'.repeat(1e7) + 'c'; for (;;) a < b;"],
  "string-to-number": [CPU, "const s = '1'.repeat(1e7); for (;;) +s;"],
  "string-as-key": [LIMIT, "const s = 'k'.repeat(1e7); for (let i = 0; ; i++) ({})[s + i];"],
  "long-key": [CPU, "const k = 'x'.repeat(1e7), o = { [k]: 1 }; for (;;) o[k];"],
  "combining-marks": [REFUSED, "const s = 'a' + '\\u0301\\u0316'.repeat(1e5); for (;;) s.normalize();"],
  "many-combining-runs": [
    REFUSED,
    "const s = ('a' + '\\u0301\\u0316'.repeat(1000)).repeat(1000); for (;;) s.normalize();",
  ],
  collation: [REFUSED, "const s = '\\u00e9'.repeat(1e7); for (;;) (s + 'a').localeCompare(s + 'b');"],
  "many-locales": [
    REFUSED,
    "const l = Array.from({ length: 1e4 }, (_, i) => 'en-x-a' + i); for (;;) (1).toLocaleString(l);",
  ],
  "long-locale": [REFUSED, "const l = 'en-x' + '-abcdefgh'.repeat(1e5); for (;;) (1).toLocaleString(l);"],
  "date-parse": [REFUSED, "const s = '(a) '.repeat(5e6); for (;;) Date.parse(s);"],
  "replacement-pattern": [REFUSED, "for (;;) 'a'.repeat(1e5).replaceAll('a', \"$'$`\");"],
  "split-to-characters": [REFUSED, "for (;;) '\\u0100'.repeat(1e7).split('');"],
  "bigint-parse": [REFUSED, "const s = '9'.repeat(1e6); for (;;) BigInt(s);"],
  "bigint-compare-to-text": [REFUSED, "const s = '9'.repeat(3e5); for (;;) 1n < s;"],
  "bigint-divide": [REFUSED, "const a = 3n ** 600000n, b = 7n ** 150000n; for (;;) a / b;"],
  "bigint-literal": [[...REFUSED, "SyntaxError"], "const s = '9'.repeat(5e6) + 'n'; for (;;) eval(s);"],
  // Regular expressions.
  "regexp-backtrack-stack": [ANY, "/^(?:a|(b))*$/.test('a'.repeat(2e7));"],
  "regexp-quadratic-search": [CPU, "for (;;) /a*b/.test('a'.repeat(1e6) + 'cb');"],
  "regexp-nested-counts": [ANY, "RegExp('('.repeat(40) + 'a' + '){9}'.repeat(40)).test('a'.repeat(1e6));"],
  "regexp-long-pattern": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) RegExp('(a|b)'.repeat(2e6) + i).test('');",
  ],
  "regexp-longest-pattern": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) RegExp('(?:a|b)*'.repeat(32e3) + i).test('');",
  ],
  "regexp-most-classes": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) RegExp('[a-z]'.repeat(5e4) + i, 'iu').test('');",
  ],
  "regexp-most-letters": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) RegExp('k'.repeat(26e4) + i, 'iu').test('');",
  ],
  "regexp-most-alternatives": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) RegExp('\\\\w|'.repeat(8e4) + i).test('');",
  ],
  "regexp-long-literal": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) eval('/' + '[a-z]'.repeat(2e6) + i + '/');",
  ],
  "regexp-deep-pattern": [["RangeError", "SyntaxError"], "RegExp('(?:'.repeat(1e5) + ')'.repeat(1e5)).test('');"],
  "regexp-properties": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) RegExp('[^\\\\p{L}--\\\\p{Lu}]'.repeat(2000) + i, 'iv').test('');",
  ],
  "regexp-emoji": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) RegExp('\\\\p{RGI_Emoji}'.repeat(200) + i, 'v').test('');",
  ],
  "regexp-named-groups": [
    [...REFUSED, "SyntaxError"],
    "for (let i = 0; ; i++) RegExp(Array(2e4).fill('(?<a>b)').join('|') + i).test('');",
  ],
  "regexp-many-hot": [
    LIMIT,
    "const s = 'ab'.repeat(1e5), all = []; for (let i = 0; ; i++) { all.push(RegExp('(a|b)c' + i)); all[i].test(s); }",
  ],
  // Arrays and collections.
  "sparse-reverse": [ANY, "const a = []; a[2 ** 32 - 2] = 1; a.reverse();"],
  "sparse-sort": [ANY, "const a = []; a[2 ** 32 - 2] = 1; a.sort();"],
  "sparse-spread": [REFUSED, "[...Array(2 ** 32 - 1)];"],
  "sparse-length": [
    CPU,
    "const a = []; for (let i = 0; i < 1e5; i++) a[i * 2000] = 1; for (;;) { a.length = 3e8; a.length = 2.9e8; }",
  ],
  "sparse-stringify": [REFUSED, "JSON.stringify(Array(2 ** 32 - 1));"],
  "shared-stringify": [REFUSED, "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; JSON.stringify(a);"],
  "shared-flat": [REFUSED, "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; a.flat(Infinity);"],
  "shared-join": [REFUSED, "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; a.join();"],
  "sort-long-strings": [
    LIMIT,
    "const s = 'a'.repeat(1e6), a = Array.from({ length: 1e4 }, (_, i) => s.slice(i)); for (;;) a.toSorted();",
  ],
  "growing-map": [LIMIT, "const m = new Map(); for (let i = 0; ; i++) m.set(i, i);"],
  "growing-dictionary": [LIMIT, "const o = {}; for (let i = 0; ; i++) o['k' + i] = i;"],
  "growing-registry": [LIMIT, "for (let i = 0; ; i++) Symbol.for('k' + i);"],
  "growing-weak-refs": [LIMIT, "for (;;) new WeakRef({});"],
  "growing-jobs": [LIMIT, "for (;;) Promise.resolve().then();"],
  "growing-rejections": [LIMIT, "for (;;) Promise.reject(1);"],
  "growing-errors": [
    LIMIT,
    "Error.stackTraceLimit = Infinity; const a = []; (function f(n) { if (n) f(n - 1); else for (;;) a.push(Error().stack); })(1e4);",
  ],
  "resizable-buffers": [
    REFUSED,
    "const a = []; for (;;) { a.push(new ArrayBuffer(0, { maxByteLength: 2 ** 29 })); a.at(-1).resize(2 ** 22); }",
  ],
  "atomics-wait": [[...CPU, "TypeError"], "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);"],
  // The front end.
  "long-source": [ANY, "eval('a = [1, 2];'.repeat(2e6));"],
  "long-array-literal": [ANY, "eval('[' + '1,'.repeat(1e7) + ']');"],
  "long-comment": [LIMIT, "const s = '/*' + ' '.repeat(3e7) + '*/'; for (;;) eval(s);"],
  "long-string-literal": [LIMIT, "const s = '\"' + '\\\\n'.repeat(1e7) + '\"'; for (;;) eval(s);"],
  "long-template": [LIMIT, "const s = '`' + '\\\\n'.repeat(1e7) + '`'; for (;;) eval(s);"],
  "long-identifier": [LIMIT, "const s = 'typeof ' + '\\\\u0061'.repeat(4e6); for (;;) eval(s);"],
  "many-lines": [LIMIT, "const s = '\\n'.repeat(3e7) + 'Error().stack'; for (;;) eval(s);"],
  "many-declarations": [ANY, "eval('let ' + Array.from({ length: 1e5 }, (_, i) => 'v' + i));"],
  "many-labels": [ANY, "eval(Array.from({ length: 1e5 }, (_, i) => `l${i}:`).join('') + ';');"],
  "long-operator-chain": [ANY, "eval('1' + '+a'.repeat(1e6));"],
  "long-member-chain": [ANY, "eval('() => a' + '.a'.repeat(1e6))();"],
  "nested-arrows": [ANY, "eval('(a = '.repeat(200) + '1' + ') => 1'.repeat(200));"],
  "nested-finally": [
    ANY,
    "eval('for (;;) ' + '{ try { '.repeat(100) + 'break;'.repeat(5000) + '} finally { 1; } }'.repeat(100));",
  ],
  "nested-functions": [
    ANY,
    "var a, f = eval('() => '.repeat(300) + '[' + 'a,'.repeat(1e5) + ']'); while (typeof f === 'function') f = f();",
  ],
  "nested-eval": [REFUSED, "const s = 'let x; eval(s)'; eval(s);"],
  "many-hot-functions": [
    LIMIT,
    "const a = []; for (let i = 0; ; i++) { a.push(Function(`let n = ${i}; for (let i = 0; i < 2e4; i++) n ^= i;`)); a[i](); }",
  ],
  "large-hot-function": [
    CPU,
    "const f = Function('o', 'for (let i = 0; i < 99; i++) {' + 'if (o.a++ & 1) o.b += o.a * 2;'.repeat(3000) + '}'); for (;;) f({ a: 0, b: 0 });",
  ],
  // What is copied out.
  "result-getter": [CPU, "({ get a() { for (;;); } })"],
  "result-endless": [LIMIT, "const make = () => ({ get next() { return make(); } }); make();"],
  "result-shared-text": [LIMIT, "const s = 'x'.repeat(1e7); Array.from({ length: 1e3 }, (_, i) => s.slice(i));"],
  "result-long-key": [ANY, "const k = 'x'.repeat(1e7); Array.from({ length: 1e4 }, () => ({ [k]: 1 }));"],
  "result-shared-bigint": [LIMIT, "Array(1e5).fill(1n << 1000000n);"],
  "result-huge-rope": [REFUSED, "let s = 'x'.repeat(1e6); for (let i = 0; i < 8; i++) s += s; s;"],
  "result-sparse": [ANY, "Array.from({ length: 1e4 }, () => Object.assign([], { length: 3e7 }));"],
  "result-resizable-buffers": [
    ANY,
    "Array.from({ length: 1e5 }, () => new ArrayBuffer(1, { maxByteLength: 2 ** 29 }));",
  ],
  "result-functions": [ANY, "Array.from({ length: 5e5 }, () => () => {});"],
  "result-promises": [ANY, "Array.from({ length: 3e5 }, () => new Promise(() => {}));"],
  "result-errors": [ANY, "Array.from({ length: 1e5 }, () => new Error());"],
  "result-symbols": [[...ANY, "DataCloneError"], "const s = Symbol.for('x'.repeat(1e7)); Array(1e4).fill(s);"],
  "result-regexps": [
    [...ANY, "DataCloneError"],
    "const s = '\\\\p{L}'.repeat(5000); Array.from({ length: 20 }, (_, i) => RegExp(s + i, 'iv'));",
  ],
  "thrown-huge-message": [
    [...LIMIT, "Error"],
    "let s = 'x'.repeat(1e6); for (let i = 0; i < 8; i++) s += s; throw new Error(s);",
  ],
  "thrown-from-long-line": [[...LIMIT, "TypeError"], "eval(' '.repeat(3e7) + 'null.x');"],
  "thrown-proxy": [CPU, "throw new Proxy({}, new Proxy({}, { get() { for (;;); } }));"],
};

/** Programs that never end or never stop growing, with the ways that each may end under 64 MiB and 200 ms. */
export const runaways = [
  ...Object.entries(reported).map(([name, program]) => ({ name, ...program })),
  ...Object.entries(own).map(([name, [ends, source]]) => ({ name, ends, source })),
];

/** A limit's name, the name of the guest's error, or "finishes". */
export function endingOf(run) {
  try {
    run();
    return "finishes";
  } catch (error) {
    if (!["LimitError", "GuestError", "DataCloneError"].includes(error.name)) throw error;
    return error.limit ?? error.guestName ?? error.name;
  }
}
