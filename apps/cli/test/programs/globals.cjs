const show = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code);
  }
};
const url = new URL("../b?q=1&q=2#top", "https://example.com/a/c/");
url.searchParams.append("é", "a b");
url.port = "81";
show(() => [url.href, url.origin, url.searchParams.getAll("q"), JSON.stringify({ url }), URL.canParse("x")]);
url.search = "?z=1&a=2";
url.searchParams.sort();
show(() => [url.search, [...url.searchParams], `${new URLSearchParams({ a: "&", b: 2 })}`]);
show(() => new URL("nope"));

show(() => [new TextEncoder().encode("é😀\ud800"), new TextEncoder().encodeInto("héllo", new Uint8Array(3))]);
const decoder = new TextDecoder();
show(() =>
  [...new TextEncoder().encode("\ufeffa😀é")].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })),
);
show(() => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xff)));
show(() => new TextDecoder("utf-16le").decode(Uint16Array.of(104, 105)));
show(() => [btoa("héllo"), atob("aGk=")]);
show(() => btoa("😀"));

const original = {
  date: new Date(5),
  map: new Map([[1, /a/g]]),
  list: [1, , 3],
  view: new Int16Array([1, 2, 3]).subarray(1),
};
original.self = original;
show(() => structuredClone(original));
show(() => structuredClone(new RangeError("far")) instanceof RangeError);
show(() => structuredClone({ method() {} }));
const buffer = new ArrayBuffer(2);
show(() => [structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.byteLength]);

const bytes = Buffer.from("héllo wörld");
show(() => ["hex", "base64", "base64url", "latin1", "utf8"].map((name) => Buffer.from([251, 255, 104]).toString(name)));
show(() => [
  bytes.length,
  bytes.toString("utf8", 1, 3),
  bytes.subarray(7).toString(),
  bytes.indexOf("wö"),
  bytes.readUInt16BE(1),
]);
show(() => [
  Buffer.concat([bytes, Buffer.alloc(2, "ab")]).toString(),
  Buffer.byteLength("é"),
  Buffer.from("-_8", "base64url"),
]);
show(() => [JSON.stringify(Buffer.from([1])), Buffer.isBuffer(bytes), bytes instanceof Uint8Array]);
show(() => Buffer.from(5));
show(() => bytes.toString("nope"));

show(() => [crypto.getRandomValues(new Uint32Array(8)).some(Boolean), crypto.randomUUID().length]);
show(() => crypto.getRandomValues(new Float64Array(1)));
show(() => [performance.now() > 0, process.hrtime().length, typeof process.hrtime.bigint(), process.argv.slice(2)]);
show(() => setTimeout("code"));

const controller = new AbortController();
controller.signal.addEventListener("abort", (event) => console.log(event.type, controller.signal.reason.name), {
  once: true,
});
const either = AbortSignal.any([controller.signal]);
controller.abort();
show(() => either.throwIfAborted());
const soon = AbortSignal.timeout(1);
setTimeout(() => console.log(soon.reason.name), 30);
