/** The objects that the lazy methods of iterators give. https://tc39.es/ecma262/#sec-iterator-helper-objects */

import { JSRecordHolder, Type } from "@flatplane/layout";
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

interface Helper {
  state: number;
  /** Gives the next value, or the hole. */
  readonly step: () => unknown;
  /** Closes the iterators that it reads. */
  readonly close: () => void;
}

const HelperPrototype = OrdinaryObjectCreate(IteratorPrototype);

export function createHelper(step: () => unknown, close: () => void): unknown {
  const object = kernel.createObjectOfType(HelperPrototype, Type.JSIteratorHelper, 0);
  const helper: Helper = { state: HelperState.Fresh, step, close };
  setField(object, JSRecordHolder.record, helper);
  return object;
}

function idleHelperOf(object: unknown, method: string): Helper {
  if (!hasType(object, Type.JSIteratorHelper))
    throw incompatibleReceiver(`Iterator Helper.prototype.${method}`, object);
  const helper = getField<Helper>(object, JSRecordHolder.record);
  if (helper.state === HelperState.Running) throw typeError("Generator is already running");
  return helper;
}

/** `next` without its result object: the value, or the hole at the end. */
export function stepHelper(object: unknown): unknown {
  let helper = hasType(object, Type.JSIteratorHelper) ? getField<Helper>(object, JSRecordHolder.record) : undefined;
  if (helper === undefined || helper.state === HelperState.Running) helper = idleHelperOf(object, "next");
  if (helper.state === HelperState.Done) return hole();
  helper.state = HelperState.Running;
  try {
    const value = Call(helper.step, undefined);
    helper.state = value === hole() ? HelperState.Done : HelperState.Suspended;
    return value;
  } catch (error) {
    helper.state = HelperState.Done;
    throw error;
  }
}

/** https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next */
export function IteratorHelperNext(this: unknown): unknown {
  return resultOfStep(stepHelper(this));
}

/** https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return */
function finish(this: unknown): unknown {
  const helper = idleHelperOf(this, "return");
  if (helper.state !== HelperState.Done) {
    helper.state = helper.state === HelperState.Fresh ? HelperState.Done : HelperState.Running;
    try {
      Call(helper.close, undefined);
    } finally {
      helper.state = HelperState.Done;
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
  return openReceiver(receiver, method, () => requireCallable(callback));
}

defineMethods(HelperPrototype, { next: IteratorHelperNext, return: finish });
defineToStringTag(HelperPrototype, "Iterator Helper");
