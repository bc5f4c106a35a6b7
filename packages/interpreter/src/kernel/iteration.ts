import { Register } from "@flatplane/bytecode";
import { storeItem } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  ElementFeedback,
  Feedback,
  FIRST_TYPED_ARRAY_TYPE,
  Frame,
  HOLE,
  IterableFeedback,
  JSArray,
  JSGenerator,
  LAST_TYPED_ARRAY_TYPE,
  Library,
  Shapes,
  type Value,
} from "@flatplane/layout";
import {
  callLibrary,
  hasTypeIn,
  initialize,
  isSentinel,
  isSmi,
  libraryValue,
  load,
  loadAt,
  loadItem,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import { isFastIterableArray, loadFastElement, typedFeedbackOf } from "@flatplane/objects/kernel";
import { addFeedback } from "./operators/feedback.ts";

export function testFastArray(value: Value, site: i32): boolean {
  const fast = isFastIterableArray(value);
  addFeedback(site, fast ? IterableFeedback.FastArray : IterableFeedback.Other);
  if (hasTypeIn(value, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE)) addFeedback(site, typedFeedbackOf(value));
  return fast;
}

/** @inline */
function kindOfElements(elements: Value): i32 {
  if (shapeOf(elements) === Shapes.SmiElements) return ElementFeedback.Smi;
  return shapeOf(elements) === Shapes.DoubleArray ? ElementFeedback.Double : ElementFeedback.Tagged;
}

/** IteratorStep on a fast array: its element at `index`, the hole past its end, or CALL_OUT. */
export function stepArray(array: Value, index: Value, site: i32): Value {
  const length = load(array, JSArray.length);
  if (isSmi(length) && index >= length) return HOLE;
  const elements = load(array, JSArray.elements);
  const value = loadFastElement(elements, smiValue(index));
  if (value === HOLE || isSentinel(value)) {
    addFeedback(site + 4, value === HOLE ? ElementFeedback.Absent : ElementFeedback.Other);
    return callLibrary(Library.GetElementSlow, array, index);
  }
  if ((load32(site + 4, Feedback.TAIL) & kindOfElements(elements)) === 0)
    addFeedback(site + 4, kindOfElements(elements));
  return value;
}

/** The library function that does what IteratorStepValue would with this `next`, most directly. @inline */
export function stepperFor(next: Value): Value {
  if (next === libraryValue(Library.GeneratorNext)) return libraryValue(Library.stepGenerator);
  return libraryValue(
    next === libraryValue(Library.IteratorHelperNext) ? Library.stepHelper : Library.IteratorStepValue,
  );
}

/** Most registers are as they were at the last suspension, and so need no barrier. @inline */
function saveRegister(saved: Value, index: i32, value: Value): void {
  if (loadItem(saved, index) !== value) storeItem(saved, index, value);
}

export function suspendGenerator(generator: Value, frame: i32, count: i32, resumePoint: i32): void {
  const saved = load(generator, JSGenerator.registers);
  saveRegister(saved, Register.environment, loadAt(frame, Frame.environment));
  for (let index: i32 = Register.receiver; index < count; index++) {
    saveRegister(saved, index, loadAt(frame + (index << 2), Frame.registers));
  }
  initialize(generator, JSGenerator.resumePoint, smi(resumePoint));
}

export function resumeGenerator(generator: Value, frame: i32, count: i32): void {
  const saved = load(generator, JSGenerator.registers);
  store32(frame, Frame.environment, loadItem(saved, Register.environment));
  for (let index: i32 = Register.receiver; index < count; index++) {
    store32(frame + (index << 2), Frame.registers, loadItem(saved, index));
  }
}
