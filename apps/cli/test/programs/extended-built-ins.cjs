// Polyfills and older libraries do this before the runtime's own modules have loaded.
for (const { prototype } of [Map, Set, WeakMap, Array, String, Function, Promise, Uint8Array, Error]) {
  prototype.extra = () => {
    throw new Error("The runtime called a method that the program added");
  };
}
Object.prototype.inherited = 1;

console.log(new Map([[1, new Set([2])]]), [new Uint8Array(1)], { a: "b" });
console.log(Buffer.from("é").toString("hex"), new URL("http://a.example/?b=1").searchParams.get("b"));
console.log(structuredClone({ a: [1] }), require("node:util").format("%s %j", 1, [2]));
require("node:assert").deepStrictEqual(new Set([{ a: 1 }]), new Set([{ a: 1 }]));
require("node:stream").Readable.from(["chunk"]).on("data", console.log);
setTimeout(console.log, 1, require("node:path").join("a", "b"));
