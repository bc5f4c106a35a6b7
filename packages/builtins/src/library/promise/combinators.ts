/** Promise.all, allSettled, any and race. https://tc39.es/ecma262/#sec-promise.all */

import { createAggregateError } from "../error/error.ts";
import { Call, type GuestValue } from "../macros.ts";
import { describe, typeError } from "../operations/errors.ts";
import { iterate } from "../operations/iterators.ts";
import { append } from "../operations/lists.ts";
import { NewPromiseCapability, type PromiseCapability } from "./operations.ts";

/** The outcomes so far. `waiting` counts the promises that have none yet, and one for the iteration itself. */
interface Tally {
  readonly outcomes: unknown[];
  waiting: number;
  readonly finish: (outcomes: unknown[]) => unknown;
}

/** Calls `subscribe` with each element as a promise, then `finish`. What they throw rejects the capability. */
function combine(
  maker: GuestValue,
  capability: PromiseCapability,
  iterable: unknown,
  subscribe: (promise: GuestValue) => void,
  finish: (() => void) | undefined,
): unknown {
  try {
    const resolve = maker.resolve;
    if (typeof resolve !== "function") throw typeError("Promise resolve or reject function is not callable");
    iterate(iterable, (element) => subscribe(Call(resolve, maker, element)));
    if (finish !== undefined) finish();
  } catch (error) {
    Call(capability.reject, undefined, error);
  }
  return capability.promise;
}

function invokeThen(promise: GuestValue, onFulfilled: unknown, onRejected: unknown): void {
  const then = promise.then;
  if (typeof then !== "function") throw typeError(`${describe(promise)}.then is not a function`);
  Call(then, promise, onFulfilled, onRejected);
}

/** Gives the nameless function that records the next element's outcome, the first time that it is called. */
function expectOutcome(tally: Tally): (outcome: unknown) => unknown {
  const index = tally.outcomes.length;
  let called = false;
  append(tally.outcomes, undefined);
  tally.waiting++;
  return (outcome) => {
    if (called) return undefined;
    called = true;
    tally.outcomes[index] = outcome;
    return countDown(tally);
  };
}

function countDown(tally: Tally): unknown {
  return --tally.waiting === 0 ? Call(tally.finish, undefined, tally.outcomes) : undefined;
}

export function all(this: unknown, iterable: unknown): unknown {
  const capability = NewPromiseCapability(this);
  const tally: Tally = { outcomes: [], waiting: 1, finish: capability.resolve };
  const subscribe = (promise: unknown): void => invokeThen(promise, expectOutcome(tally), capability.reject);
  return combine(this, capability, iterable, subscribe, () => countDown(tally));
}

export function allSettled(this: unknown, iterable: unknown): unknown {
  const capability = NewPromiseCapability(this);
  const tally: Tally = { outcomes: [], waiting: 1, finish: capability.resolve };
  const subscribe = (promise: unknown): void => {
    const record = expectOutcome(tally);
    invokeThen(
      promise,
      (value: unknown) => record({ status: "fulfilled", value }),
      (reason: unknown) => record({ status: "rejected", reason }),
    );
  };
  return combine(this, capability, iterable, subscribe, () => countDown(tally));
}

export function any(this: unknown, iterable: unknown): unknown {
  const capability = NewPromiseCapability(this);
  const failure = (errors: unknown[]): unknown => createAggregateError(errors, "All promises were rejected");
  const tally: Tally = {
    outcomes: [],
    waiting: 1,
    finish: (errors) => Call(capability.reject, undefined, failure(errors)),
  };
  const subscribe = (promise: unknown): void => invokeThen(promise, capability.resolve, expectOutcome(tally));
  return combine(this, capability, iterable, subscribe, () => {
    if (--tally.waiting === 0) throw failure(tally.outcomes);
  });
}

export function race(this: unknown, iterable: unknown): unknown {
  const capability = NewPromiseCapability(this);
  const subscribe = (promise: unknown): void => invokeThen(promise, capability.resolve, capability.reject);
  return combine(this, capability, iterable, subscribe, undefined);
}
