import { TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import type { Boundary } from "./boundary.ts";
import { copyIn } from "./copy-in.ts";
import { copyOut } from "./copy-out.ts";
import type { Callback } from "./host-functions.ts";
import type { Job } from "./job.ts";

/** What a pending host promise is charged to the guest's memory, so that a guest cannot start them without end. */
const BALLAST = new Uint8Array(1024);

/** A guest promise that follows a host one. What its reactions do is charged to the call that is running now. */
export function promiseIn(boundary: Boundary, promise: PromiseLike<unknown>): Value {
  const { engine, persistents, runner } = boundary;
  const { realm, values } = engine;
  const task = runner.task!;
  boundary.isReferenced = true;
  // In case a limit comes first: a rejection that nobody handles would end a Node process.
  promise.then(undefined, () => {});
  const [made, resolve, reject] = values.readArray(boundary.perform("createPromise"));
  const slot = persistents.add(values.array([resolve, reject, values.bytes(BALLAST)]));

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
    void boundary.scheduler.continueTask(job, task).finally(() => runner.isDisposed || persistents.remove(slot));
  }

  promise.then(
    (value) => settle(true, value),
    (reason) => settle(false, reason),
  );
  return made;
}

/** A host promise that follows a guest one. It is rejected if the call that is running now is ever stopped. */
export function promiseOut(
  boundary: Boundary,
  promise: Value,
  convert = (value: Value) => copyOut(boundary, value),
): Promise<unknown> {
  const { engine, runner } = boundary;
  const handle = engine.handles.add(promise);
  boundary.isReferenced = true;
  let listener!: Callback;
  const result = new Promise((resolve, reject) => {
    const stopListening = runner.task!.onFailure(reject);
    listener = {
      invoke(_, values) {
        const [fulfilled, outcome] = engine.values.readArray(values);
        try {
          if (fulfilled === TRUE) resolve(convert(outcome));
          else reject(runner.thrown.describe(outcome, false));
        } catch (error) {
          reject(runner.toHostError(error));
        }
        stopListening();
        return UNDEFINED;
      },
    };
  });
  // A guest must not be able to end the host's process with a rejection that the embedder ignores.
  result.catch(() => {});
  const listenerFunction = boundary.hostFunctions.create(listener);
  boundary.perform("watchPromise", engine.handles.get(handle), listenerFunction);
  return result;
}
