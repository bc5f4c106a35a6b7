const assert = require("node:assert");
const crypto = require("node:crypto");
const EventEmitter = require("node:events");
const net = require("node:net");
const os = require("node:os");
const path = require("node:path");
const { Duplex, PassThrough, Readable } = require("node:stream");
const { text } = require("node:stream/consumers");
const util = require("node:util");
const zlib = require("node:zlib");

async function show(action) {
  try {
    console.log(await action());
  } catch (error) {
    console.log(error.name, error.code);
  }
}

async function main() {
  for (const name of ["md5", "sha1", "SHA256", "sha512"]) await show(() => crypto.createHash(name).update("é").update("00", "hex").digest("base64"));
  await show(() => crypto.createHmac("sha256", "key").update("text").digest("hex"));
  await show(() => text(Readable.from(["a"]).pipe(crypto.createHash("md5").setEncoding("hex"))));
  await show(() => crypto.timingSafeEqual(Buffer.from("ab"), Buffer.from("ac")));

  const long = "héllo ".repeat(20_000);
  await show(() => zlib.gunzipSync(Buffer.from("H4sIAAAAAAAAA8vIBACsKpPYAgAAAA==", "base64")).toString());
  await show(() => zlib.inflateRawSync(zlib.deflateRawSync(long)).toString() === long);
  await show(async () => (await text(Readable.from([long]).pipe(zlib.createGzip()).pipe(zlib.createUnzip()))) === long);
  await show(async () => `${await util.promisify(zlib.inflate)(zlib.deflateSync("short"))}`);
  await show(() => zlib.gunzipSync(zlib.gzipSync(long).subarray(0, -9)));
  await show(() => zlib.gunzipSync(zlib.gzipSync(long).fill(0, 20, 24)));

  const family = "é👨‍👩‍👧🇫🇷".repeat(200);
  await show(() => [...new Intl.Segmenter().segment(family)].length);
  await show(() => [...new Intl.Segmenter("en", { granularity: "word" }).segment("a b")]);
  await show(() => new Intl.NumberFormat("de", { style: "currency", currency: "EUR" }).format(1234.5));
  await show(() => Intl.DateTimeFormat("en", { timeZone: "UTC", dateStyle: "long" }).format(new Date(0)));
  await show(() => ["a10", "a9", "B"].sort(new Intl.Collator("en", { numeric: true }).compare));
  await show(() => new Intl.ListFormat("en").format(new Set(["a", "b", "c"])));
  await show(() => new Intl.NumberFormat("not a locale"));

  await show(() => [path.win32.join("C:\\a", "..", "b"), path.format({ name: "a", ext: "js" })]);
  await show(() => path.join("a", 1));
  await show(() => [os.constants.signals.SIGINT, require("node:constants").ENOENT, util.getSystemErrorName(-2)]);

  await show(() => new EventEmitter().emit("error", "plain"));
  const capturing = new EventEmitter({ captureRejections: true }).on("a", () => Promise.reject(new RangeError()));
  await show(() => capturing.emit("a") && EventEmitter.once(capturing, "never"));

  const bytes = Buffer.alloc(6);
  await show(() => [bytes.write("aé€", 1), bytes, bytes.write("ff", "hex"), bytes.slice(-5, -3), bytes.subarray(9)]);
  await show(() => [bytes.equals(new Uint8Array(bytes)), bytes.indexOf(Uint8Array.of(0xc3)), bytes.copy(new Uint8Array(2))]);
  await show(() => [Buffer.from("aGk", "base64"), Buffer.from("a G\nk=*", "base64"), Buffer.from("61zz", "hex")]);
  await show(() => ["ucs2", "ascii", "HEX", "base64"].map((name) => Buffer.from("hé!").toString(name, 0, 4)));
  await show(() => bytes.readUInt32BE(4));
  await show(() => bytes.writeUInt8(256));
  await show(() => Buffer.alloc(-1));
  await show(() => bytes.map((byte) => byte & 1));

  await show(() => [URL.name, Buffer.name, EventEmitter.name, assert.AssertionError.name, structuredClone(new Blob(["a"]))]);
  await show(() => assert.deepStrictEqual(new Error("a", { cause: 1 }), new Error("a", { cause: 2 })));
  await show(() => assert.deepStrictEqual(new Error("a", { cause: [1] }), new Error("a", { cause: [1] })));
  await show(() => assert.throws(() => null.a, RangeError));
  await show(() => EventEmitter.once(new net.Socket({ signal: AbortSignal.abort() }), "never"));
  await show(() => text(Duplex.fromWeb(Duplex.toWeb(new PassThrough())).end("there and back")));

  const stream = ReadableStream.from(["a\ud83d", "\ude00"]).pipeThrough(new TextEncoderStream());
  for await (const part of stream.pipeThrough(new TextDecoderStream())) console.log(part);
  await show(async () => ({ ...(await import("data:text/javascript,export const a = 1")) }));
}
main();
