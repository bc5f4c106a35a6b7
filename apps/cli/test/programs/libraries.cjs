const assert = require("node:assert");
const EventEmitter = require("node:events");
const path = require("node:path");
const querystring = require("node:querystring");
const readline = require("node:readline");
const { Readable, Transform, Writable } = require("node:stream");
const { text } = require("node:stream/consumers");
const { pipeline } = require("node:stream/promises");
const { StringDecoder } = require("node:string_decoder");
const timers = require("node:timers/promises");
const url = require("node:url");
const util = require("node:util");

async function main() {
  console.log(
    path.join("/a/b", "../c.txt"),
    path.relative("/a/b", "/a/d"),
    path.parse("/x/y.tar.gz"),
    path.resolve("z") === `${process.cwd()}/z`,
  );
  console.log(
    querystring.parse("a=1&a=2&b=%C3%A9"),
    querystring.stringify({ a: [1, 2] }),
    url.parse("/p?q=1", true).query,
  );
  console.log(
    url.fileURLToPath("file:///a%20b"),
    url.pathToFileURL("/é#").href,
    new StringDecoder().write(Buffer.from([0x61, 0xc3])),
  );
  console.log(
    util.format("%s=%i", "a", 2.5),
    util.isDeepStrictEqual([new Set([1])], [new Set([1])]),
    util.types.isPromise(main),
  );
  console.log(
    util.parseArgs({ args: ["-f", "x"], options: { force: { type: "boolean", short: "f" } }, allowPositionals: true }),
  );
  console.log(await util.promisify((a, done) => done(null, a + 1))(1), await util.promisify(setTimeout)(1, "late"));

  assert.throws(() => assert.deepStrictEqual({ a: 1 }, { a: "1" }), { code: "ERR_ASSERTION" });
  await assert.rejects(Promise.reject(new Error("no")), /no/);
  try {
    assert.strictEqual(1, 2);
  } catch (error) {
    console.log(error.name, error.message, error.actual);
  }

  function Legacy() {
    EventEmitter.call(this);
  }
  util.inherits(Legacy, EventEmitter);
  const emitter = new Legacy().once("a", console.log).prependListener("a", () => console.log("first"));
  console.log(emitter.emit("a", 1, 2), emitter.emit("b"), emitter.listenerCount("a"));
  assert.throws(() => emitter.emit("error", new Error("unheard")), /unheard/);
  setImmediate(() => emitter.emit("ready", 7));
  console.log(await EventEmitter.once(emitter, "ready"));

  const upper = new Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()) });
  const slow = new Writable({
    highWaterMark: 1,
    write: (chunk, _, done) => setImmediate(() => done(console.log(`${chunk}`))),
  });
  await pipeline(Readable.from(["a", "b"]), upper, slow);
  console.log(
    await text(Readable.from(["x", "y"])),
    await Readable.from([1, 2])
      .map((n) => n * 2)
      .toArray(),
  );
  for await (const line of readline.createInterface({ input: Readable.from(["one\r", "\ntwo\nthr", "ee"]) }))
    console.log(line);

  let turns = 0;
  for await (const value of timers.setInterval(1, "turn")) if (console.log(value) || ++turns === 2) break;
  await timers
    .setTimeout(5000, 0, { signal: AbortSignal.timeout(1) })
    .catch((error) => console.log(error.name, error.code));
  await pipeline(Readable.from(["piped\n"]), process.stdout);

}
main();
