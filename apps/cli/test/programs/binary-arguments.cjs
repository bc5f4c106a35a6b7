const { isAscii, isUtf8 } = require("node:buffer");
const crypto = require("node:crypto");
const { StringDecoder } = require("node:string_decoder");
const { isDeepStrictEqual } = require("node:util");
const zlib = require("node:zlib");

function show(label, action) {
  try {
    console.log(label, action());
  } catch (error) {
    console.log(label, error.code);
  }
}
const bufferOf = (...bytes) => new Uint8Array(bytes).buffer;

for (const pair of [
  ["a", "b"],
  [undefined, undefined],
  [[1], [2]],
  [bufferOf(1), bufferOf(2)],
  [bufferOf(1), Buffer.from([1])],
  [new DataView(bufferOf(1, 0)), new Uint16Array([2])],
]) {
  show("equal", () => crypto.timingSafeEqual(...pair));
}

show("fill", () => new Uint8Array(crypto.randomFillSync(new ArrayBuffer(32))).some(Boolean));
show("fill", () => Array.from(crypto.randomFillSync(new BigUint64Array(4), 1, 2), Boolean));
show("fill", () => crypto.randomFillSync(Buffer.alloc(2), 1, 5));
show("fill", () => crypto.randomFillSync([0, 0]));
for (const size of [undefined, "16", -1, NaN]) show("bytes", () => crypto.randomBytes(size));
for (const range of [[5, 5], [0.5, 3.5], ["1"], [7, 8]]) show("integer", () => crypto.randomInt(...range));
crypto.randomInt(1, (error, drawn) => console.log("later", error ?? null, drawn));
show("key", () => crypto.createHmac("sha1", bufferOf(1)).digest("hex"));

for (const input of [bufferOf(65), bufferOf(255), new Uint16Array([0x4141]), "a"]) {
  show("text", () => [isUtf8(input), isAscii(input)]);
}

for (const input of [new Uint8Array([65, 66]), new DataView(bufferOf(0, 65), 1), "text", [65]]) {
  show("decoder", () => new StringDecoder().write(input));
}
show("hex", () => ["4g", "41-1", "41 2", "aB0"].map((digits) => Buffer.from(digits, "hex")));
show("URL", () => ["a", "b"].map((path) => isDeepStrictEqual(new URL("file:///a"), new URL(`file:///${path}`))));

const dictionary = Buffer.from("the quick brown fox");
show("dictionary", () => zlib.inflateSync(zlib.deflateSync("brown fox", { dictionary })));
show("dictionary", () => `${zlib.inflateSync(zlib.deflateSync("brown fox", { dictionary }), { dictionary })}`);
show("dictionary", () => `${zlib.inflateRawSync(zlib.deflateRawSync("brown fox", { dictionary }), { dictionary })}`);
