/** https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects */

import { JSRecordHolder, Type } from "@flatplane/layout";
import { AsyncIteratorPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { argumentCount, Call, type GuestValue, getField, kernel, setField } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { GetMethod } from "../operations/functions.ts";
import { closeOnThrow, IteratorClose, type IteratorRecord, requireIteratorResult } from "../operations/iterators.ts";
import { awaitValue, NewPromise, RejectPromise, ResolvePromise } from "../promise/operations.ts";
import { type Mode, NEXT, RETURN, THROW } from "./activation.ts";
import { missingThrowMethod } from "./generator.ts";

interface Step {
  readonly promise: object;
  readonly done: boolean;
  /** The iterator to close if the value is rejected. */
  readonly toClose: unknown;
}

const AsyncFromSyncIteratorPrototype = OrdinaryObjectCreate(AsyncIteratorPrototype);

export function CreateAsyncFromSyncIterator(iterator: unknown, next: unknown): GuestValue {
  const wrapper = kernel.createObjectOfType(AsyncFromSyncIteratorPrototype, Type.JSAsyncFromSyncIterator, 0);
  setField(wrapper, JSRecordHolder.record, { iterator, next });
  return wrapper;
}

function fulfillStep({ promise, done }: Step, value: unknown): void {
  ResolvePromise(promise, { value, done });
}

function rejectStep({ promise, toClose }: Step, error: unknown): void {
  RejectPromise(promise, toClose === undefined ? error : closeOnThrow(toClose, error));
}

/** https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation */
function continueWith(result: GuestValue, promise: object, toClose: unknown): void {
  const done = !!result.done;
  const { value } = result;
  const step: Step = { promise, done, toClose: done ? undefined : toClose };
  try {
    awaitValue(value, fulfillStep, rejectStep, step);
  } catch (error) {
    rejectStep(step, error);
  }
}

function forward(wrapper: unknown, mode: Mode, hasValue: boolean, value: unknown): object {
  const { iterator, next } = getField<IteratorRecord>(wrapper, JSRecordHolder.record);
  const promise = NewPromise();
  try {
    const method = mode === NEXT ? next : GetMethod(iterator, mode === THROW ? "throw" : "return");
    if (method !== undefined || mode === NEXT) {
      const result = requireIteratorResult(hasValue ? Call(method, iterator, value) : Call(method, iterator));
      continueWith(result, promise, mode === RETURN ? undefined : iterator);
    } else if (mode === RETURN) ResolvePromise(promise, { value, done: true });
    else {
      IteratorClose(iterator);
      throw missingThrowMethod();
    }
  } catch (error) {
    RejectPromise(promise, error);
  }
  return promise;
}

defineMethods(AsyncFromSyncIteratorPrototype, {
  next(this: unknown, value: unknown): object {
    return forward(this, NEXT, argumentCount() > 0, value);
  },
  return(this: unknown, value: unknown): object {
    return forward(this, RETURN, argumentCount() > 0, value);
  },
  throw(this: unknown, error: unknown): object {
    return forward(this, THROW, argumentCount() > 0, error);
  },
});
