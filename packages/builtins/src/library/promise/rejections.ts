/** https://tc39.es/ecma262/#sec-host-promise-rejection-tracker */

import { Call, host } from "../macros.ts";

let tracker: unknown;

/** From now on this realm's rejections go to a guest function instead of the host. */
export function setRejectionTracker(listener: unknown): void {
  tracker = listener;
}

export function trackRejection(promise: object, handled: boolean): void {
  if (tracker === undefined) host.trackRejection(promise, handled);
  else Call(tracker, undefined, promise, handled);
}
