import { JSPromise, PromiseState, TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import { smi } from "../engine/values.ts";
import { Mourner } from "./attachments.ts";
import type { Boundary } from "./boundary.ts";
import { copyIn } from "./copy-in.ts";
import { copyOut } from "./copy-out.ts";
import type { Callback } from "./host-functions.ts";
import type { Job } from "./job.ts";
import type { Losses } from "./losses.ts";
import type { Task } from "./task.ts";

/** What a pending host promise is charged to the guest's memory, so that a guest cannot start them without end. */
const BALLAST = new Uint8Array(1024);

/** A guest promise that follows a host one. What its reactions do is charged to the call that is running now. */
export function promiseIn(boundary: Boundary, thenable: PromiseLike<unknown>): Value {
  // A query builder runs its query at each call of its `then`.
  const promise = Promise.resolve(thenable);
  const { engine, persistents, runner, owed } = boundary;
  const { realm, values } = engine;
  const task = runner.task!;
  boundary.isReferenced = true;
  // In case a limit comes first: a rejection that nobody handles would end a Node process.
  promise.then(undefined, () => {});
  const [made, resolve, reject] = values.readArray(boundary.perform("createPromise"));
  const slot = persistents.add(values.array([made, resolve, reject, values.bytes(BALLAST)]));
  const debt = { realm, slot, task };
  owed.add(debt);

  function settle(fulfilled: boolean, outcome: unknown): void {
    const job: Job<void> = {
      realm,
      prepare() {
        owed.remove(debt);
        debt.task = runner.task!;
        owed.add(debt);
        let which = fulfilled ? 1 : 2;
        let value: Value;
        try {
          value = fulfilled ? copyIn(boundary, outcome) : runner.thrown.toGuestValue(outcome);
        } catch (error) {
          if (!(error instanceof Error) || engine.poisoned) throw error;
          value = runner.thrown.toGuestValue(error);
          which = 2;
        }
        return { callee: values.readArray(persistents.get(slot))[which], receiver: UNDEFINED, values: [value] };
      },
      finish() {},
    };
    void boundary.scheduler.continueTask(job, task).finally(() => {
      if (!debt.task.failure) release();
      if (task.owed > 0 || task.awaited === 0) return;
      boundary.losses.planReview();
      const { onPaid } = task;
      task.onPaid = undefined;
      onPaid?.();
    });
  }

  function release(): void {
    if (owed.remove(debt) && !runner.isDisposed) persistents.remove(slot);
  }

  promise.then(
    (value) => settle(true, value),
    (reason) => settle(false, reason),
  );
  return made;
}

/** The guest calls it when a promise that the host follows has settled. */
export class PromiseWatcher implements Callback {
  readonly realm: Value;
  /** Undefined once the promise has settled. */
  private task: Task | undefined;
  private readonly stopListening: () => void;
  /** The attachment that leads to the guest's promise, and does not keep it alive. */
  private readonly mourner = new Mourner(() => this.onDeath());
  private readonly id: number;
  private readonly lossBefore: Losses["latest"];
  private lossReviewed: Losses["latest"];
  private isDelivering = false;

  constructor(
    private readonly boundary: Boundary,
    promise: Value,
    private readonly convert: (value: Value) => unknown,
    private readonly resolve: (value: unknown) => void,
    private readonly reject: (reason: unknown) => void,
  ) {
    this.realm = boundary.engine.realm;
    this.task = boundary.runner.task!;
    this.id = boundary.attachments.add(this.mourner, promise);
    this.lossBefore = boundary.losses.latest;
    this.lossReviewed = this.lossBefore;
    this.stopListening = this.task.onFailure((reason) => this.fail(reason));
    boundary.losses.watchers.add(this);
  }

  invoke(_receiver: Value, values: Value): Value {
    const [fulfilled, outcome] = this.boundary.engine.values.readArray(values);
    return this.deliver(fulfilled === TRUE, outcome);
  }

  /** After some call was stopped. Says whether the promise may have lost all that could settle it. */
  review(): boolean {
    const { engine, attachments, losses, persistents, runner, scheduler } = this.boundary;
    const promise = attachments.ownerOf(this.id, this.mourner);
    if (!this.task || this.isDelivering) return false;
    if (promise === undefined) this.onDeath();
    else if (engine.view.load(promise, JSPromise.state) !== smi(PromiseState.Pending)) {
      // The job that was to tell of it has been dropped.
      const slot = persistents.add(promise);
      const prepare = (): Value => {
        const settled = persistents.get(slot);
        const fulfilled = engine.view.load(settled, JSPromise.state) === smi(PromiseState.Fulfilled);
        return this.deliver(fulfilled, engine.view.load(settled, JSPromise.result));
      };
      this.isDelivering = true;
      void scheduler.continueTask({ realm: this.realm, prepare, finish() {} }, this.task).then(() => {
        if (!runner.isDisposed) persistents.remove(slot);
      });
    } else if (this.task.owed === 0 && this.lossReviewed !== losses.latest) {
      this.lossReviewed = losses.latest;
      return true;
    }
    return false;
  }

  abandon(reason: unknown): void {
    this.task?.fail(reason);
  }

  private deliver(fulfilled: boolean, outcome: Value): Value {
    const { runner, losses } = this.boundary;
    try {
      const cause = losses.causeOf(outcome);
      if (fulfilled) this.resolve(this.convert(outcome));
      else this.reject(cause ? cause.reason : runner.thrown.describe(outcome, false));
    } catch (error) {
      this.reject(runner.toHostError(error));
    }
    this.close();
    return UNDEFINED;
  }

  private onDeath(): void {
    const { latest } = this.boundary.losses;
    if (latest && latest !== this.lossBefore) this.fail(latest.reason);
    else this.boundary.losses.watchers.delete(this);
  }

  private fail(reason: unknown): void {
    this.reject(reason);
    this.close();
  }

  private close(): void {
    if (this.task) this.stopListening();
    this.task = undefined;
    this.boundary.losses.watchers.delete(this);
  }
}

/** A host promise that follows a guest one. It is rejected if the call that is running now is ever stopped. */
export function promiseOut(
  boundary: Boundary,
  promise: Value,
  convert = (value: Value) => copyOut(boundary, value),
): Promise<unknown> {
  const { engine } = boundary;
  const handle = engine.handles.add(promise);
  boundary.isReferenced = true;
  let settlers!: [resolve: (value: unknown) => void, reject: (reason: unknown) => void];
  const result = new Promise((...given) => {
    settlers = given;
  });
  const listener = new PromiseWatcher(boundary, promise, convert, ...settlers);
  // A guest must not be able to end the host's process with a rejection that the embedder ignores.
  result.catch(() => {});
  const listenerFunction = boundary.hostFunctions.create(listener);
  boundary.perform("watchPromise", engine.handles.get(handle), listenerFunction);
  return result;
}
