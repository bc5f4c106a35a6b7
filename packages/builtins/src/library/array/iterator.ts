/** https://tc39.es/ecma262/#sec-array-iterator-objects */

import {
  FIRST_TYPED_ARRAY_TYPE,
  IterationKind,
  JSIterator,
  LAST_TYPED_ARRAY_TYPE,
  Protectors,
  Symbols,
  Type,
} from "@flatplane/layout";
import { arrayValuesEntry, stepArrayIteratorEntry } from "../../kernel/iterators.ts";
import { ArrayPrototype, IteratorPrototype, ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { fastEntry, type GuestValue, getField, hasType, hole, kernel, setField } from "../macros.ts";
import { LengthOfArrayLike, ToObject } from "../operations/conversions.ts";
import { defineHidden, defineMethods, defineToStringTag } from "../operations/define.ts";
import { incompatibleReceiver } from "../operations/errors.ts";
import { resultOfStep } from "../operations/iterators.ts";
import { ValidateTypedArray } from "../typed-array/operations.ts";

const ArrayIteratorPrototype = OrdinaryObjectCreate(IteratorPrototype);
export const ArrayIteratorShape = kernel.createShape(ArrayIteratorPrototype, Type.JSArrayIterator, 0, 0);

/** https://tc39.es/ecma262/#sec-createarrayiterator */
export function CreateArrayIterator(subject: object, kind: number): GuestValue {
  return kernel.createIterator(ArrayIteratorShape, subject, kind);
}

/** The iterator that a walk by index has done without, for a `return` method that was added on the way. */
export function arrayIteratorAt(array: object, index: number): GuestValue {
  const iterator = CreateArrayIterator(array, IterationKind.Values);
  setField(iterator, JSIterator.position, index);
  return iterator;
}

function step(iterator: unknown): unknown {
  fastEntry(stepArrayIteratorEntry);
  const subject = getField(iterator, JSIterator.subject);
  if (subject === undefined) return hole();
  const index = getField<number>(iterator, JSIterator.position);
  const isTyped = hasType(subject, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE);
  if (index >= (isTyped ? ValidateTypedArray(subject, "Array Iterator.prototype.next") : LengthOfArrayLike(subject))) {
    setField(iterator, JSIterator.subject, undefined);
    return hole();
  }
  setField(iterator, JSIterator.position, index + 1);
  const kind = getField<number>(iterator, JSIterator.kind);
  if (kind === IterationKind.Keys) return index;
  return kind === IterationKind.Values ? subject[index] : [index, subject[index]];
}

/** https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next */
export function ArrayIteratorNext(this: unknown): unknown {
  if (!hasType(this, Type.JSArrayIterator)) throw incompatibleReceiver("Array Iterator.prototype.next", this);
  return resultOfStep(step(this));
}

/** https://tc39.es/ecma262/#sec-array.prototype.values */
export function ArrayPrototypeValues(this: unknown): unknown {
  fastEntry(arrayValuesEntry);
  return CreateArrayIterator(ToObject(this), IterationKind.Values);
}

/** https://tc39.es/ecma262/#sec-array.prototype.keys */
function keys(this: unknown): unknown {
  return CreateArrayIterator(ToObject(this), IterationKind.Keys);
}

/** https://tc39.es/ecma262/#sec-array.prototype.entries */
function entries(this: unknown): unknown {
  return CreateArrayIterator(ToObject(this), IterationKind.Entries);
}

defineMethods(ArrayIteratorPrototype, { next: ArrayIteratorNext });
defineToStringTag(ArrayIteratorPrototype, "Array Iterator");
defineMethods(ArrayPrototype, { keys, entries, values: ArrayPrototypeValues });
defineHidden(ArrayPrototype, Symbols.iterator, ArrayPrototypeValues);

kernel.protect(ArrayPrototype, Symbols.iterator, Protectors.arrayIterator);
kernel.protect(ArrayIteratorPrototype, "next", Protectors.arrayIterator);
kernel.protect(ArrayIteratorPrototype, "return", Protectors.arrayIterator);
kernel.protect(IteratorPrototype, "return", Protectors.arrayIterator);
kernel.protect(ObjectPrototype, "return", Protectors.arrayIterator);
