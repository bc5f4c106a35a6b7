import { GuestError, LimitError } from "../api/errors.ts";
import type { Isolate } from "../api/isolate.ts";
import { HandleScope } from "./handle-scope.ts";
import { Persistent } from "./persistent.ts";
import { localFor, Value } from "./values.ts";

/** Catches what a guest throws, and keeps the thrown value itself, not a copy. */
export class TryCatch {
  readonly #isolate: Isolate;
  #error: GuestError | LimitError | undefined;
  #thrown: Persistent | undefined;

  constructor(isolate: Isolate) {
    this.#isolate = isolate;
  }

  /** Gives the action's result, or undefined if the guest threw or reached a limit. */
  run<Result>(action: () => Result): Result | undefined {
    this.reset();
    try {
      return action();
    } catch (error) {
      if (!(error instanceof GuestError || error instanceof LimitError)) throw error;
      const { boundary } = this.#isolate;
      const raw = boundary.runner.thrown.originalOf(error);
      if (raw !== undefined)
        this.#thrown = HandleScope.run(this.#isolate, () => new Persistent(localFor(boundary, raw)));
      this.#error = error;
      return undefined;
    }
  }

  get hasCaught(): boolean {
    return this.#error !== undefined;
  }

  /** Whether it was a limit. A guest that is still on the stack goes on being terminated. */
  get hasTerminated(): boolean {
    return this.#error instanceof LimitError;
  }

  /** The host's error, with the message, the stack and the place. */
  get error(): GuestError | LimitError | undefined {
    return this.#error;
  }

  /** What was thrown, as a Local in the innermost scope. */
  get exception(): Value | undefined {
    if (this.#thrown) return this.#thrown.get();
    // A syntax error is found before any guest value exists.
    const context = this.#isolate.currentContext ?? this.#isolate.contexts[0];
    return this.#error instanceof GuestError && context ? Value.from(context, this.#error) : undefined;
  }

  rethrow(): void {
    if (this.#error) throw this.#error;
  }

  reset(): void {
    this.#thrown?.reset();
    this.#error = this.#thrown = undefined;
  }
}
