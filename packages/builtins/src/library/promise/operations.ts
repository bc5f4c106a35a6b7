/** https://tc39.es/ecma262/#sec-promise-abstract-operations */

import { JSPromise, PromiseState, Type } from "@flatplane/layout";
import { resolvePromiseEntry } from "../../kernel/promises.ts";
import { PromisePrototype } from "../intrinsics.ts";
import { Call, Construct, fastEntry, type GuestValue, getField, hasType, IsObject, kernel } from "../macros.ts";
import { typeError } from "../operations/errors.ts";
import { requireConstructor } from "../operations/functions.ts";
import { enqueueJob } from "./jobs.ts";
import { PromiseConstructor, promiseThen } from "./promise.ts";
import { isUnhandledRejection, trackRejection } from "./rejections.ts";

export interface PromiseCapability {
  promise: GuestValue;
  resolve: GuestValue;
  reject: GuestValue;
}

/** A library function that must not throw. It gets the context that it was added with, then the value or reason. */
export type Continuation<Context> = (context: Context, value: GuestValue) => unknown;

export const PromiseShape = kernel.createShape(PromisePrototype, Type.JSPromise, 0, 0);

export function IsPromise(value: unknown): boolean {
  return hasType(value, Type.JSPromise);
}

/** A pending %Promise% with no resolving functions. Its maker calls ResolvePromise or RejectPromise, once. */
export function NewPromise(): GuestValue {
  return kernel.createPromise();
}

/** https://tc39.es/ecma262/#sec-rejectpromise */
export function RejectPromise(promise: object, reason: unknown): void {
  kernel.settlePromise(promise, PromiseState.Rejected, reason);
  if (!getField(promise, JSPromise.handled)) trackRejection(promise, false);
}

/** https://tc39.es/ecma262/#sec-promise-resolve-functions */
export function ResolvePromise(promise: object, resolution: GuestValue): void {
  fastEntry(resolvePromiseEntry);
  let then: unknown;
  if (IsObject(resolution as unknown)) {
    try {
      if (resolution === promise) throw typeError("Chaining cycle detected for promise #<Promise>");
      then = resolution.then;
    } catch (error) {
      RejectPromise(promise, error);
      return;
    }
  }
  if (typeof then === "function") enqueueJob(adoptThenable, promise, resolution, then);
  else kernel.settlePromise(promise, PromiseState.Fulfilled, resolution);
}

/** https://tc39.es/ecma262/#sec-newpromiseresolvethenablejob */
function adoptThenable(promise: object, thenable: object, then: unknown): void {
  if (then === promiseThen && kernel.isPlainPromise(thenable)) {
    whenSettled(thenable, ResolvePromise, RejectPromise, promise);
    return;
  }
  const { resolve, reject } = CreateResolvingFunctions(promise);
  try {
    Call(then, thenable, resolve, reject);
  } catch (error) {
    reject(error);
  }
}

/** https://tc39.es/ecma262/#sec-createresolvingfunctions */
export function CreateResolvingFunctions(promise: object): PromiseCapability {
  let resolved = false;
  // Assigned, so that the two functions have no names.
  const capability: PromiseCapability = { promise, resolve: undefined, reject: undefined };
  capability.resolve = (resolution: unknown): void => {
    if (resolved) return;
    resolved = true;
    ResolvePromise(promise, resolution);
  };
  capability.reject = (reason: unknown): void => {
    if (resolved) return;
    resolved = true;
    RejectPromise(promise, reason);
  };
  return capability;
}

/** https://tc39.es/ecma262/#sec-newpromisecapability */
export function NewPromiseCapability(maker: unknown): PromiseCapability {
  if (maker === PromiseConstructor) return CreateResolvingFunctions(kernel.createPromise());
  requireConstructor(maker);
  const capability: PromiseCapability = { promise: undefined, resolve: undefined, reject: undefined };
  capability.promise = Construct(maker, maker, (resolve: unknown, reject: unknown): void => {
    if (capability.resolve !== undefined || capability.reject !== undefined) {
      throw typeError("Promise executor has already been invoked with non-undefined arguments");
    }
    capability.resolve = resolve;
    capability.reject = reject;
  });
  if (typeof capability.resolve !== "function" || typeof capability.reject !== "function") {
    throw typeError("Promise resolve or reject function is not callable");
  }
  return capability;
}

/** https://tc39.es/ecma262/#sec-promise-resolve */
export function PromiseResolve(maker: unknown, value: GuestValue): GuestValue {
  if (hasType(value, Type.JSPromise) && value.constructor === maker) return value;
  if (maker === PromiseConstructor) {
    const promise = kernel.createPromise();
    ResolvePromise(promise, value);
    return promise;
  }
  const capability = NewPromiseCapability(maker);
  Call(capability.resolve, undefined, value);
  return capability.promise;
}

/** `derived` is a capability, a promise from NewPromise, or undefined. https://tc39.es/ecma262/#sec-performpromisethen */
export function PerformPromiseThen(
  promise: object,
  onFulfilled: unknown,
  onRejected: unknown,
  derived: unknown = undefined,
): void {
  const first = typeof onFulfilled === "function" ? onFulfilled : undefined;
  const second = typeof onRejected === "function" ? onRejected : undefined;
  if (isUnhandledRejection(promise)) trackRejection(promise, true);
  kernel.addReaction(promise, RunReaction, first, second, derived);
}

/** https://tc39.es/ecma262/#sec-newpromisereactionjob */
export function RunReaction(onFulfilled: unknown, onRejected: unknown, derived: GuestValue, promise: object): void {
  let fulfilled = getField(promise, JSPromise.state) === PromiseState.Fulfilled;
  let result = getField(promise, JSPromise.result);
  const handler = fulfilled ? onFulfilled : onRejected;
  if (handler !== undefined) {
    try {
      result = Call(handler, undefined, result);
      fulfilled = true;
    } catch (error) {
      result = error;
      fulfilled = false;
    }
  }
  if (!hasType(derived, Type.JSPromise)) {
    if (derived !== undefined) Call(fulfilled ? derived.resolve : derived.reject, undefined, result);
  } else if (fulfilled) ResolvePromise(derived, result);
  else RejectPromise(derived, result);
}

/** PerformPromiseThen for the library's own use: it makes no closure and no promise. */
export function whenSettled<Context>(
  promise: object,
  onFulfilled: Continuation<Context>,
  onRejected: Continuation<Context>,
  context: Context,
): void {
  if (isUnhandledRejection(promise)) trackRejection(promise, true);
  kernel.addReaction(promise, undefined, onFulfilled, onRejected, context);
}

/** The steps of Await before it suspends. It throws if `value.constructor` does. https://tc39.es/ecma262/#await */
export function awaitValue<Context>(
  value: unknown,
  onFulfilled: Continuation<Context>,
  onRejected: Continuation<Context>,
  context: Context,
): void {
  if (!IsObject(value)) {
    kernel.enqueueMicrotask(onFulfilled, context, value, undefined);
    return;
  }
  const promise = kernel.isPlainPromise(value) ? value : PromiseResolve(PromiseConstructor, value);
  if (isUnhandledRejection(promise)) trackRejection(promise, true);
  kernel.addReaction(promise, undefined, onFulfilled, onRejected, context);
}
