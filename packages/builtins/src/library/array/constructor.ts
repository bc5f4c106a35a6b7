import { Protectors, Symbols } from "@flatplane/layout";
import { isArrayEntry } from "../../kernel/arrays/copies.ts";
import { ArrayPrototype, ObjectPrototype } from "../intrinsics.ts";
import { Call, Construct, fastEntry, type GuestValue, kernel } from "../macros.ts";
import { LengthOfArrayLike, ToObject } from "../operations/conversions.ts";
import { defineConstructor, defineGlobal, defineMethods, defineReadOnly, defineSpecies } from "../operations/define.ts";
import { rangeError } from "../operations/errors.ts";
import { GetMethod, GetPrototypeFromConstructor, IsConstructor, requireCallable } from "../operations/functions.ts";
import { IsArray } from "../operations/internal-methods.ts";
import {
  GetIteratorFromMethod,
  IterableToList,
  IteratorToList,
  iterateRecord,
  notIterable,
} from "../operations/iterators.ts";
import { ArrayCreate } from "../operations/lists.ts";
import { defineElement } from "./operations.ts";

/** https://tc39.es/ecma262/#sec-array */
export function ArrayConstructor(...values: GuestValue[]): unknown {
  const target: unknown = new.target;
  const isPlain = target === undefined || target === ArrayConstructor;
  const prototype = isPlain ? ArrayPrototype : GetPrototypeFromConstructor(target, ArrayPrototype);
  let array = values;
  if (values.length === 1 && typeof values[0] === "number") {
    const length = values[0];
    if (length >>> 0 !== length) throw rangeError("Invalid array length");
    array = kernel.createArrayOfLength(length);
  }
  if (prototype !== ArrayPrototype) kernel.changePrototype(array, prototype);
  return array;
}

/** https://tc39.es/ecma262/#sec-array.isarray */
function isArray(value: unknown): boolean {
  fastEntry(isArrayEntry);
  return IsArray(value);
}

/** What `from`, `fromAsync` and `of` fill, when they know its length. */
export function createResult(maker: unknown, length: number): GuestValue {
  return maker !== ArrayConstructor && IsConstructor(maker) ? Construct(maker, maker, length) : ArrayCreate(length);
}

/** https://tc39.es/ecma262/#sec-array.of */
function of(this: unknown, ...values: unknown[]): unknown {
  if (this === ArrayConstructor) return values;
  const array = createResult(this, values.length);
  for (let index = 0; index < values.length; index++) defineElement(array, index, values[index]);
  array.length = values.length;
  return array;
}

/** https://tc39.es/ecma262/#sec-array.from */
function from(this: unknown, items: GuestValue, mapper: unknown = undefined, thisArg: unknown = undefined): unknown {
  if (mapper !== undefined) requireCallable(mapper);
  const isCopy = this === ArrayConstructor && mapper === undefined;
  if (isCopy && kernel.iteratesByIndex(items)) return IterableToList(items);
  if (items === undefined || items === null) throw notIterable(items);
  const method = GetMethod(items, Symbols.iterator);
  if (method !== undefined) {
    return isCopy
      ? IteratorToList(GetIteratorFromMethod(items, method))
      : fromIterable(this, items, method, mapper, thisArg);
  }
  const source = ToObject(items);
  const length = LengthOfArrayLike(source);
  const copy = isCopy ? kernel.listOfElements(source, length) : undefined;
  if (copy !== undefined) return copy;
  const array = createResult(this, length);
  for (let index = 0; index < length; index++) {
    const value = source[index];
    defineElement(array, index, mapper === undefined ? value : Call(mapper, thisArg, value, index));
  }
  array.length = length;
  return array;
}

function fromIterable(maker: unknown, items: unknown, method: unknown, mapper: unknown, thisArg: unknown): unknown {
  const array = maker !== ArrayConstructor && IsConstructor(maker) ? Construct(maker, maker) : [];
  let length = 0;
  iterateRecord(GetIteratorFromMethod(items, method), (value, index) => {
    defineElement(array, index, mapper === undefined ? value : Call(mapper, thisArg, value, index));
    length++;
  });
  array.length = length;
  return array;
}

defineConstructor(ArrayConstructor, "Array", ArrayPrototype);
defineReadOnly(ArrayConstructor, "length", 1);
defineMethods(ArrayConstructor, { isArray, from, of });
defineSpecies(ArrayConstructor);
defineGlobal("Array", ArrayConstructor);
kernel.protect(ArrayConstructor, Symbols.species, Protectors.arraySpecies);
kernel.protect(ArrayPrototype, "constructor", Protectors.arraySpecies);
kernel.protect(ArrayPrototype, Symbols.isConcatSpreadable, Protectors.concatSpreadable);
kernel.protect(ObjectPrototype, Symbols.isConcatSpreadable, Protectors.concatSpreadable);
