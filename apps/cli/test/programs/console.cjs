class Point {
  #hidden = 1;
  x = 1;
  static origin = 0;
}
const cycle = { name: "loop" };
cycle.self = cycle;
const failure = Object.assign(new TypeError("bad", { cause: "why" }), { code: "E_BAD", stack: "TypeError: bad" });
const iterator = new Set([1, 2, 3]).values();
iterator.next();
const rejected = Promise.reject(4);
rejected.catch(() => {});
const values = [
  "text",
  -0,
  10n,
  Symbol("s"),
  null,
  [1, , 3],
  Object.assign([1], { extra: true }),
  cycle,
  new Point(),
  Point,
  () => {},
  async function* named() {},
  new Map([[{ a: 1 }, new Set("ab")]]),
  new Map([[1, 2]]).entries(),
  iterator,
  new WeakSet(),
  Promise.resolve({ a: 1 }),
  new Promise(() => {}),
  rejected,
  new Proxy(
    { a: 1 },
    {
      get: () => {
        throw 1;
      },
    },
  ),
  new Date(0),
  /a/gi,
  failure,
  new Uint8Array(3),
  new ArrayBuffer(2),
  Buffer.from("héllo"),
  Object(1),
  Object("ab"),
  Object.create(null),
  {
    get a() {
      return 1;
    },
    [Symbol("k")]: 1,
    "b-c": 2,
  },
  { a: { b: { c: { d: 1 } } } },
  Array.from({ length: 120 }, (_, index) => index),
  (function () {
    return arguments;
  })(1, 2),
  (function* () {})(),
  new URL("https://u:p@example.com:8080/a b?x=1#h"),
  new URLSearchParams("a=1"),
  "a\nb".split(),
  new AbortController().signal,
];
for (const value of values) console.log(value);
console.log(iterator.next());
console.log("%s has %d of %j, %o%%", "it", "42", { a: 1 }, [1], "more");
console.log("100%", 1, undefined, true);
console.log();
console.group("group");
console.info("two\nlines", { a: 1 });
console.groupEnd();
console.count();
console.count();
console.dir({ a: { b: 1 } }, { depth: 0 });
console.table([{ a: 1, b: "x" }, { a: 2, c: [1] }, 3]);
console.table(new Map([["k", 1]]));
process.stdout.write(Buffer.from("bytes\n"));
process.stdout.write("6865780a", "hex");
