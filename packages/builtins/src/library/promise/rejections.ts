/** https://tc39.es/ecma262/#sec-host-promise-rejection-tracker */

import { JSPromise, PromiseState } from "@flatplane/layout";
import { getField, host, kernel } from "../macros.ts";

let tracker: unknown;

/** From now on this realm's rejections go to a guest function instead of the host. */
export function setRejectionTracker(listener: unknown): void {
  tracker = listener;
}

export function isUnhandledRejection(promise: object): boolean {
  return getField(promise, JSPromise.state) === PromiseState.Rejected && !getField(promise, JSPromise.handled);
}

/**
 * The listener runs as a job, with a stack of its own. Tell of a handler before adding it: if this call overflows,
 * an `await` that throws must not be resumed as well.
 */
export function trackRejection(promise: object, handled: boolean): void {
  if (tracker === undefined) host.trackRejection(promise, handled);
  else kernel.enqueueMicrotask(tracker, promise, handled, undefined);
}
