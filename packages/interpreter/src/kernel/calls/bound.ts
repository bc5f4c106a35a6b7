import { MAX_REGISTER_LIST } from "@flatplane/bytecode";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { Frame, JSArray, JSBoundFunction, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, load, loadAt, smiValue } from "@flatplane/layout/kernel";
import { loadFastElement } from "@flatplane/objects/kernel";

/** Turns a call of a bound function into one of its target, in place. False leaves it to the library. */
export function unbindCall(frame: i32, bound: Value): boolean {
  const list = load(bound, JSBoundFunction.boundArguments);
  const added = smiValue(load(list, JSArray.length));
  const count = load32(frame, Frame.argumentCount);
  if (loadAt(frame, Frame.newTarget) !== UNDEFINED || added + count > MAX_REGISTER_LIST) return false;
  charge(1);
  const values = frame + Frame.arguments;
  for (let index = count - 1; index >= 0 && added > 0; index--) {
    store32(values + ((index + added) << 2), 0, load32(values + (index << 2)));
  }
  for (let index = 0; index < added; index++) {
    store32(values + (index << 2), 0, loadFastElement(load(list, JSArray.elements), index));
  }
  store32(frame, Frame.argumentCount, added + count);
  store32(frame, Frame.callee, load(bound, JSBoundFunction.target));
  store32(frame, Frame.receiver, load(bound, JSBoundFunction.boundThis));
  return true;
}
