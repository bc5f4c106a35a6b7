import { describe, expect, test } from "vitest";
import { EventLoop } from "../src/index.ts";

/** What a loop must do on any back end. */
export function backendContract(name, createBackend) {
  const setUp = (options?) => {
    const log = [];
    return { loop: new EventLoop(createBackend(), options), log, note: (entry) => () => void log.push(entry) };
  };

  describe(`the ${name} back end`, () => {
    test("runs the phases in order", async () => {
      const { loop, log, note } = setUp();
      loop.timer().close(note("close"));
      loop.check().start(note("check"));
      loop.immediate(note("immediate"));
      loop.async(note("poll")).send();
      loop.prepare().start(note("prepare"));
      loop.idle().start(note("idle"));
      loop.defer(note("pending"));
      loop.timer().start(note("timers"), 0);
      expect(await loop.run("nowait")).toBe(true);
      expect(log).toEqual(["timers", "pending", "idle", "prepare", "poll", "immediate", "check", "close"]);
      loop.closeAll();
      expect(loop.isAlive).toBe(false);
    });

    test("waits for a timer without spinning, and is never early", async () => {
      const { loop, log, note } = setUp();
      loop.prepare().start(note("iteration")).unref();
      loop.timer().start(() => expect(loop.now()).toBeGreaterThanOrEqual(40), 40);
      expect(await loop.run()).toBe(false);
      expect(log.length).toBeLessThanOrEqual(2);
    });

    test("ends when only unreferenced handles are left", async () => {
      const { loop, log, note } = setUp();
      loop
        .timer()
        .start(note("far"), 2 ** 40)
        .unref();
      loop.async(note("async")).unref();
      loop.timer().start(note("near"), 2);
      await loop.run();
      expect(log).toEqual(["near"]);
    });

    test("once waits for one timer, and nowait for none", async () => {
      const { loop, log, note } = setUp();
      loop.timer().start(note("far"), 60_000);
      expect(await loop.run("nowait")).toBe(true);
      loop.timer().start(note("near"), 5);
      expect(await loop.run("once")).toBe(true);
      expect(log).toEqual(["near"]);
    });

    test.each([
      ["stop", (loop) => loop.stop(), true],
      ["unref", (_loop, handle) => handle.unref(), false],
      ["a send", (_loop, handle) => handle.send(), false],
      ["a new timer", (loop, handle) => loop.timer().start(() => handle.close(), 1), false],
      ["closeAll", (loop) => loop.closeAll(), false],
    ])("%s from outside ends an endless wait", async (_name, act, alive) => {
      const { loop } = setUp();
      const handle = loop.async(() => handle.close());
      setTimeout(() => act(loop, handle), 5);
      expect(await loop.run()).toBe(alive);
    });

    test("a chain of immediates does not starve a timer", async () => {
      const { loop } = setUp();
      const again = () => loop.immediate(again);
      again();
      loop.timer().start(() => loop.closeAll(), 3);
      expect(await loop.run()).toBe(false);
    });

    test("a throw rejects the run, and the next run goes on", async () => {
      const { loop, log, note } = setUp();
      loop.immediate(() => JSON.parse("{"));
      loop.immediate(note("second"));
      await expect(loop.run()).rejects.toThrow(SyntaxError);
      await loop.run();
      expect(log).toEqual(["second"]);
    });

    test("a request holds the loop until its callback or its cancellation", async () => {
      const { loop, log } = setUp();
      const never = loop.request(
        "never",
        () => new Promise(() => {}),
        (error) => log.push(error.code),
      );
      loop.request(
        "later",
        () => new Promise((resolve) => setTimeout(resolve, 5, 7)),
        (_error, value) => log.push(value, never.cancel(), never.cancel()),
      );
      await loop.run();
      expect(log).toEqual([7, true, false, "ECANCELED"]);
    });
  });
}
