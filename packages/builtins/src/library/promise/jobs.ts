/** The microtask queue, which all of an isolate's realms share. https://tc39.es/ecma262/#sec-jobs */

import { Job, JSPromise, PromiseState } from "@flatplane/layout";
import { enqueueCleanup } from "../collections/finalization-registry.ts";
import { Call, type GuestValue, getField, kernel } from "../macros.ts";

/** `run` is a library function: it gets a fourth argument, which a guest's must not see. */
export function enqueueJob(
  run: (first: GuestValue, second: GuestValue, third: GuestValue) => unknown,
  first: unknown = undefined,
  second: unknown = undefined,
  third: unknown = undefined,
): void {
  kernel.enqueueMicrotask(run, first, second, third);
}

function runCallback(callback: unknown): void {
  Call(callback, undefined);
}

/** Queues a call of a guest's function, with no arguments. */
export function EnqueueMicrotask(callback: unknown): void {
  enqueueJob(runCallback, callback);
}

/** Runs jobs until there are none. If one throws, the rest stay queued for the next call. */
export function RunMicrotasks(): void {
  do runQueuedJobs();
  while (enqueueCleanup());
}

function runQueuedJobs(): void {
  for (let job = kernel.takeMicrotask(); job !== undefined; job = kernel.takeMicrotask()) {
    const run = getField(job, Job.run);
    const promise = getField(job, Job.promise);
    if (run !== undefined) {
      Call(run, undefined, getField(job, Job.first), getField(job, Job.second), getField(job, Job.third), promise);
      continue;
    }
    const fulfilled = getField(promise, JSPromise.state) === PromiseState.Fulfilled;
    const handler = fulfilled ? getField(job, Job.first) : getField(job, Job.second);
    Call(handler, undefined, getField(job, Job.third), getField(promise, JSPromise.result));
  }
}
