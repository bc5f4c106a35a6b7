/** https://tc39.es/ecma262/#sec-host-promise-rejection-tracker */

import { host, kernel } from "../macros.ts";

let tracker: unknown;

/** From now on this realm's rejections go to a guest function instead of the host. */
export function setRejectionTracker(listener: unknown): void {
  tracker = listener;
}

/** The listener runs as a job: its callers have changed the promise already, and could not cope with a throw. */
export function trackRejection(promise: object, handled: boolean): void {
  if (tracker === undefined) host.trackRejection(promise, handled);
  else kernel.enqueueMicrotask(tracker, promise, handled, undefined);
}
