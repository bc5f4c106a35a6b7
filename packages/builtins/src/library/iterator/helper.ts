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

const HelperState = { Fresh: 0, Suspended: 1, Running: 2, Done: 3 } as const;

const HelperPrototype = OrdinaryObjectCreate(IteratorPrototype);

/** `step` gives the next value, or the hole. `close` closes the iterators that it reads. */
export function createHelper(step: () => unknown, close: () => void): unknown {
  const helper = kernel.createObjectOfType(HelperPrototype, Type.JSIteratorHelper, 0);
  setField(helper, JSIteratorHelper.state, HelperState.Fresh);
  setField(helper, JSIteratorHelper.step, step);
  setField(helper, JSIteratorHelper.close, close);
  return helper;
}

/** Of a helper that is not running. */
function idleStateOf(helper: unknown, method: string): number {
  if (!hasType(helper, Type.JSIteratorHelper))
    throw incompatibleReceiver(`Iterator Helper.prototype.${method}`, helper);
  const state = getField<number>(helper, JSIteratorHelper.state);
  if (state === HelperState.Running) throw typeError("Generator is already running");
  return state;
}

/** `next` without its result object: the value, or the hole at the end. */
export function stepHelper(helper: unknown): unknown {
  if (
    !hasType(helper, Type.JSIteratorHelper) ||
    getField<number>(helper, JSIteratorHelper.state) >= HelperState.Running
  ) {
    idleStateOf(helper, "next");
    return hole();
  }
  setField(helper, JSIteratorHelper.state, HelperState.Running);
  try {
    const value = Call(getField(helper, JSIteratorHelper.step), undefined);
    setField(helper, JSIteratorHelper.state, value === hole() ? HelperState.Done : HelperState.Suspended);
    return value;
  } catch (error) {
    setField(helper, JSIteratorHelper.state, HelperState.Done);
    throw error;
  }
}

/** https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next */
export function IteratorHelperNext(this: unknown): unknown {
  return resultOfStep(stepHelper(this));
}

/** https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return */
function finish(this: unknown): unknown {
  const state = idleStateOf(this, "return");
  if (state !== HelperState.Done) {
    setField(this, JSIteratorHelper.state, state === HelperState.Fresh ? HelperState.Done : HelperState.Running);
    try {
      Call(getField(this, JSIteratorHelper.close), undefined);
    } finally {
      setField(this, JSIteratorHelper.state, HelperState.Done);
    }
  }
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
