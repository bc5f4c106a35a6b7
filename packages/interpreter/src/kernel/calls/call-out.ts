/** Call-outs whose arguments are a list, and the writing of any call-out's frame. */

import { MAX_REGISTER_LIST } from "@flatplane/bytecode";
import { copy16, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { CallOut, Frame, HOLE, JSArray, MISS, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { callFunction, charge, isSentinel, lengthOf, load, loadAt, shapeOf } from "@flatplane/layout/kernel";
import { loadElement, loadFastElement } from "@flatplane/objects/kernel";
import { listLength } from "./arguments.ts";
import { endOfFrame, isBelowStackLimit, refuseCall, writeCallHeader } from "./frames.ts";

/** As CallOut.count: `first` is the list and `second` is new.target. */
const FROM_LIST = -1;
/** More than any stack holds, and few enough that their bytes can be counted. */
const MAX_STACK_WORDS = 1 << 25;

export function callWithArray(callee: Value, receiver: Value, array: Value): Value {
  return callFunction(callee, receiver, FROM_LIST, array, UNDEFINED);
}

export function constructWithArray(callee: Value, newTarget: Value, array: Value): Value {
  return callFunction(callee, MISS, FROM_LIST, array, newTarget);
}

/** Runs a base constructor on a `this` that is made already. */
export function constructWithReceiver(callee: Value, newTarget: Value, receiver: Value, array: Value): Value {
  return callFunction(callee, receiver, FROM_LIST, array, newTarget);
}

/** Writes the pending call-out's frame above `caller`, and gives it. A sentinel as its receiver asks for `new`. */
export function writeCallOut(caller: i32): i32 {
  const frame = endOfFrame(caller);
  const callee = loadAt(CallOut.callee);
  const receiver = loadAt(CallOut.receiver);
  const count = load32(CallOut.count);
  if (count !== FROM_LIST) {
    writeCallHeader(frame, caller, callee, UNDEFINED, receiver, count);
    copy16(frame + Frame.arguments, CallOut.first);
    store32(frame, Frame.arguments + 16, load32(CallOut.fifth));
    return frame;
  }
  const list = loadAt(CallOut.first);
  const length = listLength(list);
  if (length > MAX_REGISTER_LIST && !isBelowStackLimit(frame + (Math.min(length, MAX_STACK_WORDS) << 2))) {
    refuseCall(frame, caller);
    return frame;
  }
  writeCallHeader(frame, caller, callee, loadAt(CallOut.second), receiver, length);
  const elements = load(list, JSArray.elements);
  for (let index = 0; index < length; index++) {
    let value = loadFastElement(elements, index);
    if (value === MISS && shapeOf(elements) === Shapes.AliasedElements && index < lengthOf(elements))
      value = loadElement(elements, index);
    store32(frame + (index << 2), Frame.arguments, value === HOLE || isSentinel(value) ? UNDEFINED : value);
  }
  charge(length >> 2);
  return frame;
}
