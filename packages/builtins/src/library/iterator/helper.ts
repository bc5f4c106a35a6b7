/** The objects that the lazy methods of iterators give. https://tc39.es/ecma262/#sec-iterator-helper-objects */

import { JSIteratorHelper, Type } from "@flatplane/layout";
import { IteratorPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, getField, hasType, hole, IsObject, kernel, setField } from "../macros.ts";
import { defineMethods, defineToStringTag } from "../operations/define.ts";
import { incompatibleReceiver, typeError } from "../operations/errors.ts";
import { requireCallable } from "../operations/functions.ts";
import {
  CreateIteratorResultObject,
  closeOnThrow,
  GetIteratorDirect,
  type IteratorRecord,
  resultOfStep,
} from "../operations/iterators.ts";

const HelperPrototype = OrdinaryObjectCreate(IteratorPrototype);

/** Gives the next value, or the hole. */
export type Step = () => unknown;

function alreadyRunning(): unknown {
  return typeError("Generator is already running");
}

/** `close` closes the iterators that `step` reads. */
export function createHelper(step: Step, close: () => void): unknown {
  let isIdle = true;
  let isDone = false;
  let hasStarted = false;
  const helper = kernel.createObjectOfType(HelperPrototype, Type.JSIteratorHelper, 0);
  setField(helper, JSIteratorHelper.step, (): unknown => {
    if (!isIdle) {
      if (isDone) return hole();
      throw alreadyRunning();
    }
    isIdle = false;
    try {
      const value = step();
      if (value === hole()) isDone = true;
      else isIdle = hasStarted = true;
      return value;
    } catch (error) {
      isDone = true;
      throw error;
    }
  });
  setField(helper, JSIteratorHelper.close, (): void => {
    if (isDone) return;
    if (!isIdle) throw alreadyRunning();
    isIdle = false;
    isDone = !hasStarted;
    try {
      close();
    } finally {
      isDone = true;
    }
  });
  return helper;
}

function requireHelper(value: unknown, method: string): void {
  if (!hasType(value, Type.JSIteratorHelper)) throw incompatibleReceiver(`Iterator Helper.prototype.${method}`, value);
}

/** `next` without its result object: the value, or the hole at the end. */
export function stepHelper(helper: unknown): unknown {
  requireHelper(helper, "next");
  return Call(getField(helper, JSIteratorHelper.step), undefined);
}

/** What does IteratorStepValue for these two most directly. A helper's own step ignores them. */
export function stepperOf(iterator: unknown, next: unknown): (iterator: unknown, next: unknown) => unknown {
  const isHelper = next === IteratorHelperNext && hasType(iterator, Type.JSIteratorHelper);
  return isHelper ? getField(iterator, JSIteratorHelper.step) : kernel.stepperFor(next);
}

/** https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next */
export function IteratorHelperNext(this: unknown): unknown {
  return resultOfStep(stepHelper(this));
}

/** https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return */
function finish(this: unknown): unknown {
  requireHelper(this, "return");
  Call(getField(this, JSIteratorHelper.close), undefined);
  return CreateIteratorResultObject(undefined, true);
}

/** Checks the receiver of an iterator's method, and then its arguments, closing it if `validate` throws. */
export function openReceiver(receiver: unknown, method: string, validate: () => void): IteratorRecord {
  if (!IsObject(receiver)) throw typeError(`Iterator.prototype.${method} called on non-object`);
  try {
    validate();
  } catch (error) {
    throw closeOnThrow(receiver, error);
  }
  return GetIteratorDirect(receiver);
}

export function openWithCallback(receiver: unknown, method: string, callback: unknown): IteratorRecord {
  if (IsObject(receiver) && typeof callback === "function") return GetIteratorDirect(receiver);
  return openReceiver(receiver, method, () => requireCallable(callback));
}

defineMethods(HelperPrototype, { next: IteratorHelperNext, return: finish });
defineToStringTag(HelperPrototype, "Iterator Helper");
