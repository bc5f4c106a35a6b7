import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { virtualBackend } from "@flatplane/event-loop";
import { Isolate } from "@flatplane/isolate";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Runtime } from "../src/index.ts";
import { createNodeRuntime } from "../src/node/index.ts";

function open(make, options = {}, isolateOptions = {}) {
  const isolate = new Isolate(isolateOptions);
  onTestFinished(() => isolate.dispose());
  const context = isolate.createContext();
  const lines = [];
  const output = { write: (_, text) => lines.push(text.trimEnd()) };
  return { isolate, context, lines, runtime: make(context, { output, ...options }) };
}

const bare = (context, options) => new Runtime(context, options);
const evaluate = (source) => ({ kind: "eval", source, name: "test.js", print: false });

test("a context gets only the globals that are asked for", async () => {
  const { context, runtime, lines } = open(bare, { globals: ["console", "setTimeout"] });
  context.evalSync("setTimeout(() => console.log([typeof process, typeof fetch, typeof require]), 1)");
  expect(await runtime.run()).toBe(0);
  expect(lines).toEqual(["[ 'undefined', 'undefined', 'undefined' ]"]);
});

test("a global or a module works without the globals that it is written on", async () => {
  const { runtime, lines } = open(createNodeRuntime, { globals: ["console", "Event"] });
  await runtime.run(
    evaluate(`zlib.gzip(new Event("a").type, (_, bytes) => console.log(zlib.gunzipSync(bytes).toString(), typeof Buffer));
      try { assert.deepStrictEqual([1], [2]); } catch (error) { console.log(error.code); }
      try { fs.statSync(1); } catch (error) { console.log(error.code); }`),
  );
  expect(lines).toEqual(["ERR_ASSERTION", "ERR_INVALID_ARG_TYPE", "a undefined"]);
});

test("a last line with no end reaches the host's console", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await open(bare, { output: undefined }).runtime.run(evaluate('process.stdout.write("one\\ntwo")'));
  expect(log.mock.calls.map((call) => call[1])).toEqual(["one", "two"]);
});

test.each([
  [{ permissions: { read: "data" } }, "permissions.read must be true, false or a list of strings"],
  [{ permissions: { network: true } }, 'There is no permission "network"'],
  [{ bounds: { handle: 1 } }, 'There is no bound "handle"'],
  [{ bounds: { requests: "1" } }, "bounds.requests must be a number"],
  [{ timeout: 100 }, 'There is no option "timeout"'],
  [{ permissions: true }, "The permissions must be an object"],
  [{ timeoutMs: "100" }, "timeoutMs must be a number"],
])("%j is refused", (options, message) => {
  expect(() => open(createNodeRuntime, options)).toThrow(message);
});

test("an unknown global is refused", () => {
  expect(() => open(bare, { globals: ["setTimout"] })).toThrow(/no global named setTimout/);
});

test("the embedder's own calls can await timers", async () => {
  const { context } = open(bare);
  expect(await context.eval("new Promise((resolve) => setImmediate(() => setTimeout(resolve, 1, 7)))")).toBe(7);
  expect(await context.eval("new Promise((resolve) => process.nextTick(resolve, 8))")).toBe(8);
});

test("an hour of timers runs at once on virtual time", async () => {
  const { runtime, lines } = open(bare, { backend: virtualBackend() });
  await runtime.run(
    evaluate(`let minutes = 0;
      const timer = setInterval(() => ++minutes === 60 && console.log(performance.now(), clearInterval(timer)), 60_000);
      for (const delay of [30, 10, 20, 10]) setTimeout(() => console.log(delay), delay);
      // Its list is empty again at 15, when it would have been due.
      clearTimeout(setTimeout(() => {}, 15));
      setTimeout(() => setTimeout(() => console.log(performance.now()), 15), 12);`),
  );
  expect(lines).toEqual(["10", "10", "20", "27", "30", "3600000 undefined"]);
});

test("an uncaught error or a limit in a callback ends the run", async () => {
  const thrown = open(bare).runtime.run(evaluate('setTimeout(() => { throw new TypeError("late"); })'));
  await expect(thrown).rejects.toMatchObject({ guestName: "TypeError", message: "late" });
  const { runtime, context } = open(bare, {}, { limits: { fuel: 1e6 } });
  await expect(runtime.run(evaluate("setImmediate(() => { for (;;); })"))).rejects.toMatchObject({ limit: "fuel" });
  expect(context.evalSync("1 + 1")).toBe(2);
});

test("a deadline that passes between two callbacks is a limit like any other", async () => {
  const { runtime } = open(bare, { timeoutMs: 0 });
  await expect(runtime.run(evaluate("setInterval(() => {})"))).rejects.toMatchObject({ limit: "wall" });
});

test("a program that replaces built-in methods is never handed the engine's internals", async () => {
  const { runtime, lines } = open(createNodeRuntime);
  await runtime.run(
    evaluate(`let found = false;
      const look = (value) => Object(value) === value && Object.hasOwn(value, "setModuleLoader");
      for (const kind of [Map, WeakMap]) {
        const { set } = kind.prototype;
        kind.prototype.set = function (key, value) {
          found ||= look(value) || Object.values(Object.getOwnPropertyDescriptors(Object(value))).some((each) => look(each.value));
          return set.call(this, key, value);
        };
      }
      console.log(vm.runInNewContext("6 * 7"), found);`),
  );
  expect(lines).toEqual(["42 false"]);
});

test("a loader of the embedder's own takes the place of the disk", async () => {
  const sources = {
    "/main": 'console.log(require("other"), require("node:path").sep)',
    "/other": "module.exports = 1",
  };
  const loader = {
    resolve: (name) => join("/", name),
    load: (path) => ({ source: sources[path], format: "commonjs" }),
  };
  const { runtime, lines } = open(createNodeRuntime, { loader });
  await runtime.run({ kind: "file", path: "/main" });
  expect(lines).toEqual(["1 /"]);
});

test("open files and queued bytes are bounded", async () => {
  const folder = mkdtempSync(join(tmpdir(), "flatplane-"));
  const server = createServer({ pauseOnConnect: true }).listen(0, "127.0.0.1").unref();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const permissions = { write: [folder], net: ["127.0.0.1"] };
  const { runtime, lines } = open(createNodeRuntime, { permissions, bounds: { handles: 5, queuedBytes: 1000 } });
  await runtime.run(
    evaluate(`const sockets = [1, 2].map(() => net.connect(${server.address().port}, "127.0.0.1"));
      for (const socket of sockets) socket.on("error", (error) => process.exit(console.log(error.code))).write("x".repeat(2000));
      try { for (let n = 0; ; n++) fs.openSync("${folder}/" + n, "w"); } catch (error) { console.log(error.code); }`),
  );
  expect(lines).toEqual(["EMFILE", "ENOBUFS"]);
  expect(readdirSync(folder)).toHaveLength(3);
});

test("responses that are never read give their handles back", async () => {
  const options = { permissions: { net: ["127.0.0.1"] }, bounds: { handles: 16 } };
  const { runtime, lines } = open(createNodeRuntime, options);
  await runtime.run(
    evaluate(`const server = http.createServer((_, response) => response.end("unread"));
      const poll = (left) => http.get({ host: "127.0.0.1", port: server.address().port }, ({ statusCode }) =>
        left > 0 && statusCode === 200 ? setTimeout(poll, 1, left - 1) : server.close(() => console.log(left)));
      server.listen(0, "127.0.0.1", () => poll(40));`),
  );
  expect(lines).toEqual(["0"]);
});

test.each(["net", "http"])("disposing of the isolate closes a server of node:%s and its connections", async (name) => {
  const { isolate, context, runtime } = open(createNodeRuntime, { permissions: { net: ["127.0.0.1"] } });
  const events = new EventTarget();
  context.setGlobals({ tell: (type, detail) => void events.dispatchEvent(new CustomEvent(type, { detail })) });
  const ended = runtime.run(
    evaluate(`setInterval(() => {}, 1000);
      const server = ${name}.createServer().on("connection", () => tell("connected"));
      server.listen(0, "127.0.0.1", () => tell("listening", server.address().port));`),
  );
  const [{ detail: port }] = await once(events, "listening");
  const socket = connect(port, "127.0.0.1").resume();
  await once(events, "connected");
  isolate.dispose();
  await Promise.all([expect(ended).rejects.toThrow("disposed"), once(socket, "close")]);
  expect((await once(connect(port, "127.0.0.1"), "error"))[0].code).toBe("ECONNREFUSED");
});

test("what would keep the host busy is refused", () => {
  const { context } = open(bare);
  expect(context.evalSync('URL.canParse("http://" + "é".repeat(1e5))')).toBe(false);
  expect(context.evalSync('new URL("http://a/" + "b".repeat(1e5)).pathname.length')).toBe(100_001);
  expect(() => context.evalSync('new Intl.Collator().compare("é".repeat(1e5), "")')).toThrow("too long for Intl");
});

test("a URL with Latin-1 letters still parses once the host's parser is hot", () => {
  const source = 'let good = 0; for (let n = 0; n < 30_000; n++) good += URL.canParse("http://müller.example/é"); good';
  expect(open(bare).context.evalSync(source)).toBe(30_000);
});

test("a large array prints without its keys being listed", () => {
  const { context, lines } = open(bare, {}, { limits: { memoryMb: 32 } });
  context.evalSync("console.log(Object.assign(new Uint8Array(1e7), { named: 1 }))");
  expect(lines[0]).toMatch(/9999900 more items,\n +named: 1\n\]$/);
});

test("queries are read and written as the host does", () => {
  const rewrite = (query) => [[...new URLSearchParams(query)], `${new URLSearchParams(query)}`];
  const inGuest = open(bare).context.evalSync(`${rewrite}`);
  const unit = fc.constantFrom(..."a=&?+ ~*'é😀", "%", "%C3%A9", "%2b", "%00", "%EF%BB%BF");
  fc.assert(
    fc.property(fc.string({ unit }), (query) => {
      // Node misreads text that is not ASCII beside a broken escape, so the standard's way is to escape it first.
      expect(inGuest(query)).toEqual(rewrite(query.replace(/[é😀]/gu, encodeURIComponent)));
    }),
    { seed: 5, numRuns: 300 },
  );
});
