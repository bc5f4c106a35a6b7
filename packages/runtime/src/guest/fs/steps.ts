/** Each file function is written once, as a generator of system calls. The two drivers here run it at once or on the loop. */

import type { FileCall, FileCallName, FileResult } from "../../bindings/files.ts";
import { type CodedError, invalidValue, resultOf } from "../errors.ts";
import { bind } from "../host.ts";
import { type Done, request } from "../requests.ts";
import { currentContext, enterContext, nextTick } from "../tasks.ts";

export type Steps<Result> = Generator<FileCall | Promise<unknown>, Result, never>;

/** Further calls wait in the guest's heap, where its memory limit bounds them. */
const MOST_IN_FLIGHT = 32;

const host = bind("files");
const waiting: (() => void)[] = [];
let inFlight = 0;

export const constants = host.constants();

export function* call<Name extends FileCallName>(...parts: [Name, ...unknown[]]): Steps<FileResult<Name>> {
  return yield parts;
}

/** Only the asynchronous driver can wait for a promise. */
export function* settled<Result>(value: Result | Promise<Result>): Steps<Result> {
  return value instanceof Promise ? yield value : value;
}

export function runSync<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) {
    let result: unknown;
    try {
      if (step.value instanceof Promise) throw invalidValue("options", step.value);
      result = resultOf(host.run(...step.value));
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(result as never);
  }
  return step.value;
}

function submit(parts: FileCall | Promise<unknown>, done: Done<unknown>): void {
  if (parts instanceof Promise) {
    parts.then(
      (value) => done(null, value),
      (error) => done(error, undefined),
    );
    return;
  }
  if (inFlight === MOST_IN_FLIGHT) {
    const context = currentContext();
    waiting.push(() => {
      const outer = currentContext();
      enterContext(context);
      submit(parts, done);
      enterContext(outer);
    });
    return;
  }
  inFlight++;
  request(
    (id) => host.start(id, ...parts),
    (error, result) => {
      inFlight--;
      waiting.shift()?.();
      // The host cannot keep a view of the guest's memory, so it reads into its own.
      const bytes = parts[0] === "read" && !error ? (result as Uint8Array) : undefined;
      if (bytes) (parts[2] as Uint8Array).set(bytes);
      done(error, bytes ? bytes.length : result);
    },
  );
}

/** Bad arguments throw at once, as in Node; what fails later goes to `done`. */
export function runAsync<Result>(steps: Steps<Result>, done: Done<Result | undefined>): void {
  function resume(error: CodedError | null, result: unknown): void {
    let step: ReturnType<typeof steps.next>;
    try {
      step = error ? steps.throw(error) : steps.next(result as never);
    } catch (failure) {
      done(failure as CodedError, undefined);
      return;
    }
    if (step.done) done(null, step.value);
    else submit(step.value, resume);
  }
  const first = steps.next();
  if (first.done) nextTick(done, null, first.value);
  else submit(first.value, resume);
}

export function runPromise<Result>(steps: Steps<Result>): Promise<Result> {
  return new Promise((resolve, reject) =>
    runAsync(steps, (error, result) => (error ? reject(error) : resolve(result!))),
  );
}
