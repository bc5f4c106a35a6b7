import fc from "fast-check";
import { expect, test } from "vitest";
import { EventLoop, formatTraceEvent, virtualBackend } from "../src/index.ts";

test("timers fire when due, in order of starting, unless stopped", async () => {
  const plans = fc.array(fc.record({ delay: fc.nat(12), stopped: fc.boolean() }), { maxLength: 60 });
  const property = fc.asyncProperty(plans, async (timers) => {
    const loop = new EventLoop(virtualBackend());
    const fired = [];
    const handles = timers.map(({ delay }, index) => loop.timer().start(() => fired.push([loop.now(), index]), delay));
    for (const [index, { stopped }] of timers.entries()) if (stopped) handles[index].stop();
    await loop.run();
    const expected = timers.flatMap(({ delay, stopped }, index) => (stopped ? [] : [[delay, index]]));
    expect(fired).toEqual(expected.sort(([left], [right]) => left - right));
  });
  await fc.assert(property, { seed: 1 });
});

test("a virtual hour passes at once, and thousands of stopped timers leave it alone", async () => {
  const loop = new EventLoop(virtualBackend());
  let ticks = 0;
  loop.timer().start((timer) => ++ticks === 3600 && timer.stop(), 1000, 1000);
  for (let delay = 1; delay < 5000; delay++) loop.timer().start(expect.unreachable, delay).stop();
  await loop.run();
  expect([ticks, loop.now()]).toEqual([3600, 3_600_000]);
});

test("hooks see each phase and callback, and take errors", async () => {
  const log = [];
  const loop = new EventLoop(virtualBackend(), {
    trace: (event) => log.push(formatTraceEvent(event)),
    afterCallback: () => log.push("after"),
    onError: (error) => log.push(error.name),
  });
  loop.timer().start(() => JSON.parse("{"), 5);
  await loop.run("once");
  expect(log).toEqual([
    ...["timers", "pending", "idle", "prepare", "poll", "poll: waits up to 5 ms"].map(
      (text) => `[loop 1 at 0 ms] ${text}`,
    ),
    ...["check", "close", "timers", "timers: timer #1"].map((text) => `[loop 1 at 5 ms] ${text}`),
    "SyntaxError",
    "after",
  ]);
});

test("misuse names its cause", async () => {
  const loop = new EventLoop(virtualBackend());
  const timer = loop.timer();
  expect(() => timer.start(() => {}, Number.NaN)).toThrow("timeout must be a finite number");
  timer.close();
  expect(() => timer.start(() => {}, 1)).toThrow("the timer handle is closed");
  expect(() => new EventLoop(virtualBackend(), { poolSize: 0 })).toThrow("poolSize");
  const errors = [];
  loop.fs("stat", ["."], (error) => errors.push(error.message));
  const running = loop.run();
  await expect(loop.run()).rejects.toThrow("already running");
  await running;
  expect(errors).toEqual(["ENOSYS: this back end has no fs"]);
});

test("again restarts a repeating timer's interval from now", async () => {
  const loop = new EventLoop(virtualBackend());
  const seen = [];
  const repeating = loop.timer().start((timer) => seen.push(loop.now(), timer.stop().dueIn), 10, 30);
  loop.timer().start(() => seen.push(repeating.dueIn, repeating.again().dueIn), 4);
  await loop.run();
  expect(seen).toEqual([6, 30, 34, 0]);
});
