import type { Value } from "@flatplane/layout";
import { requireOptions } from "../api/options.ts";
import type { Limits } from "../engine/limits.ts";

/** A call whose parts are ready. Nothing may move between making one and making the call. */
export interface GuestCall {
  readonly callee: Value;
  readonly receiver: Value;
  readonly values: readonly Value[];
  readonly newTarget?: Value;
}

/** One entry into the isolate. */
export interface Job<Result> {
  readonly realm: Value;
  /** The host's stand-in for the guest function that it calls, if there is one. */
  readonly wrapper?: object;
  /** The module that it imports, if it is an import. Such a job may be run again. */
  readonly specifier?: string;
  /** Gives the call to make, which can be paused; or a value, if there is nothing more to run. */
  prepare(): GuestCall | Value;
  /** Runs after the guest's queued jobs. */
  finish(result: Value): Result;
}

export interface CallOptions {
  /** Stops the guest, and rejects with its reason. */
  readonly signal?: AbortSignal;
  /** For this call, in place of the isolate's. */
  readonly limits?: Partial<Pick<Limits, "cpuMs" | "wallMs" | "fuel">>;
}

export function requireReady({ realm }: Job<unknown>, options: CallOptions | undefined): void {
  if (typeof realm !== "number") throw new TypeError("A Context is needed here");
  if (options === undefined) return;
  requireOptions(options, "a call");
  const { signal } = options;
  if (signal && typeof signal.throwIfAborted !== "function") throw new TypeError("The signal must be an AbortSignal");
  signal?.throwIfAborted();
}
