import { JSPromise, type Value } from "@flatplane/layout";
import type { Boundary } from "./boundary.ts";

/** Keeps the promises that were rejected with no handler, while someone listens for them. */
export class Rejections {
  private readonly boundary: Boundary;
  /** Persistent slots, by the promises' identity hashes. */
  private readonly pending = new Map<number, number[]>();

  constructor(boundary: Boundary) {
    this.boundary = boundary;
    boundary.engine.trackRejection = (promise, handled) => this.track(promise, handled);
  }

  /** Once the queued jobs have run, a handler comes too late. */
  report(): void {
    const { engine, persistents, runner } = this.boundary;
    for (const [hash, slots] of this.pending) {
      for (let slot = slots.shift(); slot !== undefined; slot = slots.shift()) {
        const reason = engine.view.load(persistents.get(slot), JSPromise.result);
        persistents.remove(slot);
        engine.events.emit("unhandledRejection", runner.thrown.describe(reason, false));
        engine.limits.poll();
      }
      this.pending.delete(hash);
    }
  }

  /** A termination drops the jobs that might have handled them. */
  forget(): void {
    for (const slots of this.pending.values()) for (const slot of slots) this.boundary.persistents.remove(slot);
    this.pending.clear();
  }

  private track(promise: Value, handled: boolean): void {
    const { engine, persistents } = this.boundary;
    if (handled ? this.pending.size === 0 : !engine.events.isListening("unhandledRejection")) return;
    const hash = engine.kernel.identityHash(promise);
    const slots = this.pending.get(hash) ?? [];
    const index = slots.findIndex((slot) => persistents.get(slot) === promise);
    if (!handled) slots.push(persistents.add(promise));
    else if (index >= 0) persistents.remove(slots.splice(index, 1)[0]);
    if (slots.length > 0) this.pending.set(hash, slots);
    else this.pending.delete(hash);
  }
}
