import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import { Frame, JSArray, JSObject, Shapes, Type, type Value } from "@flatplane/layout";
import { isPointer, isSmi, load, loadAt, shapeOf, smiValue, typeOf } from "@flatplane/layout/kernel";
import { argumentsLength, createArguments, createArrayFrom, holesAreAbsent } from "@flatplane/objects/kernel";

// For a frame that keeps its arguments, which end where it starts.

export function createArgumentsOf(frame: i32, strict: boolean): Value {
  const count = load32(frame, Frame.argumentCount);
  return createArguments(frame - (count << 2), count, loadAt(frame, Frame.callee), strict);
}

export function createRestOf(frame: i32, first: i32): Value {
  const count = Math.max(load32(frame, Frame.argumentCount) - first, 0);
  return createArrayFrom(frame - (count << 2), count);
}

/** An array's length, or that of an arguments object, whose first property it is. @inline */
function storedLength(list: Value): Value {
  return typeOf(list) === Type.JSArray ? load(list, JSArray.length) : load(list, JSObject.TAIL);
}

export function listLength(list: Value): i32 {
  return smiValue(storedLength(list));
}

/** Whether CreateListFromArrayLike would find nothing but the elements of this array or arguments object. */
export function isPlainList(value: Value): boolean {
  if (!isPointer(value)) return false;
  const length = typeOf(value) === Type.JSArray ? load(value, JSArray.length) : argumentsLength(value);
  if (!isSmi(length) || length < 0) return false;
  return shapeOf(load(value, JSObject.elements)) !== Shapes.IndexDictionary && holesAreAbsent(value);
}
