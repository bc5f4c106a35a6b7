import { Attribute, Library, Roots, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { RecordKey } from "../kernel/record-keys.ts";
import { Mourner } from "./attachments.ts";
import type { Boundary } from "./boundary.ts";
import type { PromiseWatcher } from "./promises.ts";
import type { Task } from "./task.ts";

const MESSAGE = "The call that was to settle this promise was terminated";
/** Reviews, which may collect, take at most a tenth of the time. */
const REST_PER_REVIEW = 9;

/** Sees that nobody waits for ever for what a stopped call would have done. */
export class Losses {
  /** Those whose promises have not settled on the host. */
  readonly watchers = new Set<PromiseWatcher>();
  /** Of the latest call that was stopped. */
  latest: { readonly reason: unknown } | undefined;
  /** By the identity hash of the error that the guest sees instead. */
  private readonly causes = new Map<number, { id: number; mourner: Mourner; reason: unknown }>();
  private isReviewDue = false;
  private nextReview = 0;

  constructor(private readonly boundary: Boundary) {}

  /** At the end of a termination, with the queue as it was left. */
  recordTermination(reason: unknown): void {
    const { view } = this.boundary.engine;
    const running = view.loadAt(Roots.runningJob);
    if (running !== UNDEFINED || view.loadAt(Roots.microtasks) !== UNDEFINED) this.rejectDropped(reason, running, []);
    this.note(reason);
  }

  /** For a call that was stopped as it waited for the host. No guest code may be running or paused. */
  recordStranded(task: Task): void {
    const { engine, owed, persistents } = this.boundary;
    const promises = owed.owedTo(task).map((debt) => {
      const [promise] = engine.values.readArray(persistents.get(debt.slot));
      owed.remove(debt);
      persistents.remove(debt.slot);
      return promise;
    });
    const queued = engine.view.loadAt(Roots.microtasks);
    engine.view.store32(Roots.microtasks, 0, UNDEFINED);
    this.rejectDropped(task.failure!.reason, UNDEFINED, promises);
    engine.view.store32(Roots.microtasks, 0, queued);
    this.note(task.failure!.reason);
  }

  /** Why the call was stopped, if this is the error that its promises were rejected with. */
  causeOf(error: Value): { readonly reason: unknown } | undefined {
    const { engine, attachments } = this.boundary;
    const cause = engine.view.typeOf(error) === Type.JSError && this.causes.get(engine.kernel.identityHash(error));
    return cause && attachments.ownerOf(cause.id, cause.mourner) === error ? cause : undefined;
  }

  planReview(): void {
    if (this.isReviewDue || !this.latest || this.watchers.size === 0) return;
    this.isReviewDue = true;
    setTimeout(() => this.review(), Math.max(this.nextReview - performance.now(), 0));
  }

  private review(): void {
    const { boundary } = this;
    this.isReviewDue = false;
    if (boundary.runner.isDisposed || boundary.engine.poisoned) return;
    if (boundary.runner.task) {
      this.planReview();
      return;
    }
    const start = performance.now();
    let isAnySuspect = false;
    for (const watcher of [...this.watchers]) if (watcher.review()) isAnySuspect = true;
    // Only the collector can tell that a resolving function is gone. When it runs must not depend on a real clock.
    if (isAnySuspect && !boundary.runner.task && !boundary.engine.world.virtual) {
      // The first makes the library's feedback let go.
      for (let round = 0; round < 2; round++) boundary.engine.heap.collect("a call was stopped");
      boundary.attachments.sweepAfterCollection();
    }
    this.nextReview = performance.now() + REST_PER_REVIEW * (performance.now() - start);
  }

  private note(reason: unknown): void {
    this.latest = { reason };
    this.planReview();
  }

  private rejectDropped(reason: unknown, running: Value, promises: readonly Value[]): void {
    const { engine, attachments } = this.boundary;
    const { kernel, values } = engine;
    engine.heap.beyondLimit(() => {
      const error = kernel.createObjectOfType(engine.library(Library.ErrorPrototype), Type.JSError, 0);
      kernel.defineOwn(
        error,
        values.name("message"),
        values.string(MESSAGE),
        Attribute.Writable | Attribute.Configurable,
      );
      const hash = kernel.identityHash(error);
      const mourner = new Mourner(() => this.causes.delete(hash));
      this.causes.set(hash, { id: attachments.add(mourner, error), mourner, reason });
      for (const promise of promises) kernel.rejectQuietly(promise, error);
      kernel.dropJobs(running, error, values.fixedArray(Object.keys(RecordKey).map((key) => values.name(key))));
    });
  }
}
