import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { EventLoop, virtualBackend } from "../src/index.ts";
import { nodeBackend, nodeServices } from "../src/node/index.ts";

async function complete(loop, method, ...args) {
  let outcome: unknown;
  loop[method](...args, (error, result) => (outcome = error ?? result));
  await loop.run();
  return outcome;
}

test("files and DNS", async () => {
  const folder = mkdtempSync(join(tmpdir(), "loop é "));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const loop = new EventLoop(nodeBackend());
  const fs = (name, ...args) => complete(loop, "fs", name, args);
  const fd = await fs("open", join(folder, "a"), "w+");
  expect(await fs("write", fd, Uint8Array.of(1, 2, 3), null)).toBe(3);
  const into = new Uint8Array(4);
  expect([await fs("read", fd, into, 1), ...into]).toEqual([2, 2, 3, 0, 0]);
  await fs("close", fd);
  expect(await fs("scandir", folder)).toEqual([{ name: "a", kind: "file" }]);
  expect(await fs("stat", join(folder, "b"))).toMatchObject({ code: "ENOENT" });
  expect(await complete(loop, "lookup", "127.0.0.1", 0)).toEqual([{ address: "127.0.0.1", family: 4 }]);
});

test("a request that waits for the pool can be cancelled, and a started one cannot", async () => {
  const loop = new EventLoop(nodeBackend(), { poolSize: 1 });
  const codes = [];
  const requests = [0, 1, 2].map((index) => loop.fs("stat", ["."], (error) => (codes[index] = error?.code ?? "ok")));
  expect([requests[0].cancel(), requests[1].cancel()]).toEqual([false, true]);
  await loop.run();
  expect(codes).toEqual(["ok", "ECANCELED", "ok"]);
});

test("work runs on a thread, reports errors, and is cancelled while it runs", async () => {
  const loop = new EventLoop(nodeBackend(), { poolSize: 1 });
  const outcomes = [];
  const record = (error, result) => outcomes.push(error ? (error.code ?? error.name) : result);
  const started = new Int32Array(new SharedArrayBuffer(4));
  const endless = loop.queueWork(
    (flag) => {
      for (;;) Atomics.store(flag, 0, 1);
    },
    [started],
    record,
  );
  loop.timer().start((timer) => Atomics.load(started, 0) && endless.cancel() && timer.stop(), 5, 5);
  loop.queueWork((base, exponent) => base ** exponent, [2n, 70n], record);
  loop.queueWork((text) => JSON.parse(text), ["{"], record);
  await loop.run();
  expect(outcomes).toEqual(["ECANCELED", 2n ** 70n, "SyntaxError"]);
});

test("requests take no virtual time, and finish in order", async () => {
  const loop = new EventLoop(virtualBackend(nodeServices()));
  const log = [];
  loop.timer().start(() => log.push("timer"), 1);
  loop.queueWork(
    () => "work",
    [],
    (_error, result) => log.push(result, loop.now()),
  );
  loop.fs("stat", ["."], () => log.push("stat"));
  await loop.run();
  expect(log).toEqual(["work", 0, "stat", "timer"]);
});

test.each(["nodeBackend()", "virtualBackend(nodeServices())"])(
  "a process on %s exits when its loop ends",
  (backend) => {
    const program = `
    import { EventLoop, virtualBackend } from "@flatplane/event-loop";
    import { nodeBackend, nodeServices } from "@flatplane/event-loop/node";
    const loop = new EventLoop(${backend});
    loop.tcpServer().listen({ host: "127.0.0.1", port: 0 }, { connection() {}, error() {} }).unref();
    loop.queueWork((n) => n * 2, [21], (error, result) => console.log(error ?? String(result)));
    loop.run();`;
    const flags = ["--import=tsx", "--conditions=source", "--input-type=module", "-e", program];
    expect(execFileSync(process.execPath, flags, { encoding: "utf8", timeout: 60_000 })).toBe("42\n");
  },
);
