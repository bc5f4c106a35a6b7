/** https://tc39.es/ecma262/#sec-promise-objects */

import { Protectors, Symbols, Type } from "@flatplane/layout";
import { promiseCatchEntry, promiseResolveEntry, promiseThenEntry } from "../../kernel/promises.ts";
import { PromisePrototype } from "../intrinsics.ts";
import { Call, CallWithArray, callee, fastEntry, type GuestValue, IsObject, kernel } from "../macros.ts";
import {
  defineConstructor,
  defineGlobal,
  defineMethods,
  defineSpecies,
  defineToStringTag,
} from "../operations/define.ts";
import { describe, incompatibleReceiver, typeError } from "../operations/errors.ts";
import { Invoke, OrdinaryCreateFromConstructor, SpeciesConstructor } from "../operations/functions.ts";
import { all, allSettled, any, race } from "./combinators.ts";
import {
  CreateResolvingFunctions,
  IsPromise,
  NewPromise,
  NewPromiseCapability,
  PerformPromiseThen,
  type PromiseCapability,
  PromiseResolve,
  RejectPromise,
} from "./operations.ts";

export function PromiseConstructor(executor: unknown): unknown {
  if (new.target === undefined) throw typeError("Promise constructor cannot be invoked without 'new'");
  if (typeof executor !== "function") throw typeError(`Promise resolver ${describe(executor)} is not a function`);
  const promise =
    new.target === callee()
      ? kernel.createPromise()
      : kernel.initializePromise(OrdinaryCreateFromConstructor(new.target, PromisePrototype, Type.JSPromise));
  const functions = CreateResolvingFunctions(promise);
  try {
    Call(executor, undefined, functions.resolve, functions.reject);
  } catch (error) {
    Call(functions.reject, undefined, error);
  }
  return promise;
}

function resolve(this: unknown, value: unknown): unknown {
  fastEntry(promiseResolveEntry);
  if (!IsObject(this)) throw typeError("PromiseResolve called on non-object");
  return PromiseResolve(this, value);
}

function reject(this: unknown, reason: unknown): unknown {
  if (this === PromiseConstructor) {
    const promise = NewPromise();
    RejectPromise(promise, reason);
    return promise;
  }
  const capability = NewPromiseCapability(this);
  Call(capability.reject, undefined, reason);
  return capability.promise;
}

function withResolvers(this: unknown): PromiseCapability {
  const capability = NewPromiseCapability(this);
  return { promise: capability.promise, resolve: capability.resolve, reject: capability.reject };
}

function attempt(this: unknown, callback: unknown, ...values: unknown[]): unknown {
  if (!IsObject(this)) throw typeError("Promise.try called on non-object");
  let result: unknown;
  try {
    result = CallWithArray(callback, undefined, values);
  } catch (error) {
    return Call(reject, this, error);
  }
  return PromiseResolve(this, result);
}

export function promiseThen(this: GuestValue, onFulfilled: unknown, onRejected: unknown): unknown {
  fastEntry(promiseThenEntry);
  if (!IsPromise(this)) throw incompatibleReceiver("Promise.prototype.then", this);
  const maker = SpeciesConstructor(this, PromiseConstructor);
  const derived = maker === PromiseConstructor ? NewPromise() : NewPromiseCapability(maker);
  PerformPromiseThen(this, onFulfilled, onRejected, derived);
  return maker === PromiseConstructor ? derived : derived.promise;
}

function promiseCatch(this: unknown, onRejected: unknown): unknown {
  fastEntry(promiseCatchEntry);
  return Invoke(this, "then", undefined, onRejected);
}

function promiseFinally(this: unknown, onFinally: unknown): unknown {
  if (!IsObject(this)) throw typeError("Promise.prototype.finally called on a non-object");
  const maker = SpeciesConstructor(this, PromiseConstructor);
  if (typeof onFinally !== "function") return Invoke(this, "then", onFinally, onFinally);
  return Invoke(
    this,
    "then",
    (value: unknown) => Invoke(PromiseResolve(maker, Call(onFinally, undefined)), "then", () => value),
    (reason: unknown) =>
      Invoke(PromiseResolve(maker, Call(onFinally, undefined)), "then", () => {
        throw reason;
      }),
  );
}

defineConstructor(PromiseConstructor, "Promise", PromisePrototype);
defineMethods(PromiseConstructor, { all, allSettled, any, resolve, withResolvers, race, reject, try: attempt });
defineSpecies(PromiseConstructor);
// biome-ignore lint/suspicious/noThenProperty: this is where it is defined.
defineMethods(PromisePrototype, { then: promiseThen, catch: promiseCatch, finally: promiseFinally });
defineToStringTag(PromisePrototype, "Promise");
defineGlobal("Promise", PromiseConstructor);

kernel.protect(PromisePrototype, "then", Protectors.promise);
kernel.protect(PromisePrototype, "constructor", Protectors.promise);
kernel.protect(PromiseConstructor, Symbols.species, Protectors.promise);
