import assert from "node:assert/strict";
import type { Backend } from "./backend.ts";
import { EventLoop } from "./event-loop.ts";
import type { Async } from "./handles/async.ts";

type Check = () => Promise<void>;

interface Fixture {
  readonly loop: EventLoop;
  readonly log: unknown[];
  /** A callback that adds to the log. */
  note(entry: string): () => void;
}

/** What ends a wait that has no timeout, and whether the loop is alive afterwards. */
const INTERRUPTIONS: [name: string, act: (loop: EventLoop, handle: Async) => unknown, isAlive: boolean][] = [
  ["stop", (loop) => loop.stop(), true],
  ["unref", (_loop, handle) => handle.unref(), false],
  ["a send", (_loop, handle) => handle.send(), false],
  ["a new timer", (loop, handle) => loop.timer().start(() => handle.close(), 1), false],
  ["closeAll", (loop) => loop.closeAll(), false],
];

/** What a loop must do on any back end, as checks by name. Each rejects when the back end breaks the contract. */
export function backendContract(createBackend: () => Backend): Record<string, Check> {
  const check =
    (action: (fixture: Fixture) => Promise<void>): Check =>
    async () => {
      const log: unknown[] = [];
      const loop = new EventLoop(createBackend());
      try {
        await action({ loop, log, note: (entry) => () => void log.push(entry) });
      } finally {
        loop.closeAll();
      }
    };
  const interruptions = INTERRUPTIONS.map(([name, act, isAlive]) => [
    `${name} from outside ends an endless wait`,
    check(async ({ loop }) => {
      const handle: Async = loop.async(() => handle.close());
      setTimeout(() => act(loop, handle), 5);
      assert.equal(await loop.run(), isAlive);
    }),
  ]);

  return {
    "runs the phases in order": check(async ({ loop, log, note }) => {
      loop.timer().close(note("close"));
      loop.check().start(note("check"));
      loop.immediate(note("immediate"));
      loop.async(note("poll")).send();
      loop.prepare().start(note("prepare"));
      loop.idle().start(note("idle"));
      loop.defer(note("pending"));
      loop.timer().start(note("timers"), 0);
      assert.equal(await loop.run("nowait"), true);
      assert.deepEqual(log, ["timers", "pending", "idle", "prepare", "poll", "immediate", "check", "close"]);
      loop.closeAll();
      assert.equal(loop.isAlive, false);
    }),

    "waits for a timer without spinning, and is never early": check(async ({ loop, log, note }) => {
      const due = loop.now() + 40;
      loop.prepare().start(note("iteration")).unref();
      loop.timer().start(() => assert.ok(loop.now() >= due, "the timer was early"), 40);
      assert.equal(await loop.run(), false);
      assert.ok(log.length <= 2, `it took ${log.length} iterations`);
    }),

    "ends when only unreferenced handles are left": check(async ({ loop, log, note }) => {
      const far = loop.timer().start(note("far"), 2 ** 40);
      far.unref();
      loop.async(note("async")).unref();
      loop.timer().start(note("near"), 2);
      await loop.run();
      assert.deepEqual(log, ["near"]);
    }),

    "once waits for one timer, and nowait for none": check(async ({ loop, log, note }) => {
      loop.timer().start(note("far"), 60_000);
      assert.equal(await loop.run("nowait"), true);
      loop.timer().start(note("near"), 5);
      assert.equal(await loop.run("once"), true);
      assert.deepEqual(log, ["near"]);
    }),

    ...Object.fromEntries(interruptions),

    "a chain of immediates does not starve a timer": check(async ({ loop }) => {
      const again = (): void => void loop.immediate(again);
      again();
      loop.timer().start(() => loop.closeAll(), 3);
      assert.equal(await loop.run(), false);
    }),

    "a throw rejects the run, and the next run goes on": check(async ({ loop, log, note }) => {
      loop.immediate(() => JSON.parse("{"));
      loop.immediate(note("second"));
      await assert.rejects(loop.run(), SyntaxError);
      await loop.run();
      assert.deepEqual(log, ["second"]);
    }),

    "a request holds the loop until its callback or its cancellation": check(async ({ loop, log }) => {
      const never = loop.request(
        "never",
        () => new Promise(() => {}),
        (error) => log.push(error?.code),
      );
      loop.request(
        "later",
        () => new Promise((resolve) => setTimeout(resolve, 5, 7)),
        (_error, value) => log.push(value, never.cancel(), never.cancel()),
      );
      await loop.run();
      assert.deepEqual(log, [7, true, false, "ECANCELED"]);
    }),
  };
}
