import { external, type i32, loadU8, store32 } from "@flatplane/kernel-compiler/machine";
import { type Field, FixedArray, PAGE_FLAGS, PAGE_SHIFT, PageFlag, POINTER_BIAS, type Value } from "@flatplane/layout";
import { isPointer } from "@flatplane/layout/kernel";

export const recordWrite = external<(slot: i32, value: Value) => void>("recordWrite");
/** The barrier for Values that were copied in bulk into `object`, from address `start` up to `end`. */
export const recordWrites = external<(object: Value, start: i32, end: i32) => void>("recordWrites");

/** @inline */
export function pageFlagsOf(object: Value): i32 {
  return loadU8(object >>> PAGE_SHIFT, PAGE_FLAGS);
}

/** @inline */
export function store(object: Value, field: Field, value: Value): void {
  store32(object, field, value);
  if (isPointer(value) && (pageFlagsOf(object) & PageFlag.From) !== 0 && (pageFlagsOf(value) & PageFlag.To) !== 0) {
    recordWrite(object + field, value);
  }
}

/** @inline */
export function storeItem(array: Value, index: i32, value: Value, tail: Field = FixedArray.TAIL): void {
  store(array, (tail + (index << 2)) as Field, value);
}

/** @inline */
export function setShape(object: Value, shape: Value): void {
  store(object, POINTER_BIAS as Field, shape);
}
