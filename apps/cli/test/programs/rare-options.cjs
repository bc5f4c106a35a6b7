const assert = require("node:assert");
const { createHmac, subtle } = require("node:crypto");
const events = require("node:events");
const { promisify } = require("node:util");
const vm = require("node:vm");
const zlib = require("node:zlib");

console.log(createHmac("sha1", "YQ==", { encoding: "base64" }).digest("hex"));
const { buffer, engine } = zlib.gzipSync("abc", { info: true });
console.log(`${zlib.gunzipSync(buffer, null)}`, engine.bytesWritten);
console.log(zlib.inflateSync(zlib.deflateSync(vm.runInNewContext("new ArrayBuffer(2)"))));
console.log(Buffer.from("_w", "BASE64URL"), Buffer.copyBytesFrom(new Uint16Array([1, 2, 3]), 1, 1));

const { name, length, extra } = promisify(Object.assign(function read(_path, _done) {}, { extra: 1 }));
console.log(name, length, extra);

assert.equal(NaN, NaN);
assert.deepEqual([NaN], [NaN]);
assert.throws(() => assert.notEqual(NaN, NaN));
assert.notDeepStrictEqual(Object.assign(/a/g, { lastIndex: 1 }), /a/g);

const target = new EventTarget();
const listener = (event) => console.log(event.eventPhase, event.composedPath().length, event.composed, event.isTrusted);
target.addEventListener("a", listener);
target.dispatchEvent(new Event("a", { composed: true }));
console.log(events.getEventListeners(target, "a"), events.getEventListeners(target, "b"), events.getMaxListeners(target));

const importKey = (length, usages) =>
  subtle.importKey("raw", new Uint8Array(2), { name: "HMAC", hash: "SHA-1", length }, false, usages);
Promise.allSettled([importKey(8, ["sign"]), importKey(16, []), importKey(16, ["sign"])]).then((outcomes) =>
  console.log(outcomes.map(({ reason }) => reason?.name)),
);
