import { TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import type { Boundary } from "./boundary.ts";
import { copyIn } from "./copy-in.ts";
import { copyOut } from "./copy-out.ts";
import type { Callback } from "./host-functions.ts";
import type { Job } from "./job.ts";
import type { Task } from "./task.ts";

/** What a pending host promise is charged to the guest's memory, so that a guest cannot start them without end. */
const BALLAST = new Uint8Array(1024);

/** A guest promise that follows a host one. What its reactions do is charged to the call that is running now. */
export function promiseIn(boundary: Boundary, thenable: PromiseLike<unknown>): Value {
  // A query builder runs its query at each call of its `then`.
  const promise = Promise.resolve(thenable);
  const { engine, persistents, runner } = boundary;
  const { realm, values } = engine;
  const task = runner.task!;
  boundary.isReferenced = true;
  // In case a limit comes first: a rejection that nobody handles would end a Node process.
  promise.then(undefined, () => {});
  const [made, resolve, reject] = values.readArray(boundary.perform("createPromise"));
  const slot = persistents.add(values.array([resolve, reject, values.bytes(BALLAST)]));
  const markSettled = boundary.owed.add(realm, task);

  function settle(fulfilled: boolean, outcome: unknown): void {
    const job: Job<void> = {
      realm,
      prepare() {
        let which = fulfilled ? 0 : 1;
        let value: Value;
        try {
          value = fulfilled ? copyIn(boundary, outcome) : runner.thrown.toGuestValue(outcome);
        } catch (error) {
          if (!(error instanceof Error) || engine.poisoned) throw error;
          value = runner.thrown.toGuestValue(error);
          which = 1;
        }
        return { callee: values.readArray(persistents.get(slot))[which], receiver: UNDEFINED, values: [value] };
      },
      finish() {},
    };
    void boundary.scheduler.continueTask(job, task).finally(() => {
      if (!runner.isDisposed) persistents.remove(slot);
      markSettled();
    });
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

  constructor(
    private readonly boundary: Boundary,
    private readonly convert: (value: Value) => unknown,
    private readonly resolve: (value: unknown) => void,
    private readonly reject: (reason: unknown) => void,
  ) {
    this.realm = boundary.engine.realm;
    this.task = boundary.runner.task!;
    this.stopListening = this.task.onFailure(reject);
  }

  invoke(_receiver: Value, values: Value): Value {
    const { engine, runner } = this.boundary;
    const [fulfilled, outcome] = engine.values.readArray(values);
    try {
      if (fulfilled === TRUE) this.resolve(this.convert(outcome));
      else this.reject(runner.thrown.describe(outcome, false));
    } catch (error) {
      this.reject(runner.toHostError(error));
    }
    this.stopListening();
    this.task = undefined;
    return UNDEFINED;
  }

  abandon(reason: unknown): void {
    this.task?.fail(reason);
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
  let listener!: Callback;
  const result = new Promise((resolve, reject) => {
    listener = new PromiseWatcher(boundary, convert, resolve, reject);
  });
  // A guest must not be able to end the host's process with a rejection that the embedder ignores.
  result.catch(() => {});
  const listenerFunction = boundary.hostFunctions.create(listener);
  boundary.perform("watchPromise", engine.handles.get(handle), listenerFunction);
  return result;
}
