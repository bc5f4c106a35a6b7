/** The abstract operations that Array's methods share. */

import { Symbols } from "@flatplane/layout";
import { arraySpeciesCreateEntry } from "../../kernel/arrays/copies.ts";
import { defineElementEntry } from "../../kernel/arrays/ends.ts";
import { Construct, fastEntry, type GuestValue, IsObject, kernel } from "../macros.ts";
import { MAX_SAFE_INTEGER, ToIntegerOrInfinity } from "../operations/conversions.ts";
import { typeError } from "../operations/errors.ts";
import { GetFunctionRealm, IsConstructor } from "../operations/functions.ts";
import { CreateDataPropertyOrThrow, IsArray } from "../operations/internal-methods.ts";
import { ArrayCreate } from "../operations/lists.ts";
import { ArrayConstructor } from "./constructor.ts";

/** https://tc39.es/ecma262/#sec-arrayspeciescreate */
export function ArraySpeciesCreate(original: GuestValue, length: number): GuestValue {
  fastEntry(arraySpeciesCreateEntry);
  if (!IsArray(original)) return ArrayCreate(length);
  let maker: GuestValue = original.constructor;
  if (IsConstructor(maker as unknown) && maker === kernel.counterpartIn(GetFunctionRealm(maker), ArrayConstructor)) {
    if (maker !== ArrayConstructor) maker = undefined;
  }
  if (IsObject(maker as unknown)) maker = maker[Symbols.species] ?? undefined;
  if (maker === undefined) return ArrayCreate(length);
  if (!IsConstructor(maker)) throw typeError("object.constructor[Symbol.species] is not a constructor");
  return Construct(maker, maker, length);
}

/** CreateDataPropertyOrThrow for an index. */
export function defineElement(object: object, index: number, value: unknown): void {
  fastEntry(defineElementEntry);
  CreateDataPropertyOrThrow(object, index, value);
}

/** Copies a property, or its absence, to another index. */
export function moveElement(object: GuestValue, from: number, to: number): void {
  if (from in object) object[to] = object[from];
  else delete object[to];
}

export function requireSafeLength(length: number): void {
  if (length > MAX_SAFE_INTEGER) throw typeError("Invalid array length");
}

/** The index that `at` and `with` mean, which may be out of bounds. */
export function absoluteIndex(index: unknown, length: number): number {
  const relative = ToIntegerOrInfinity(index);
  return relative < 0 ? length + relative : relative;
}

/** Where `lastIndexOf` starts, given a second argument. */
export function lastSearchStart(from: unknown, length: number): number {
  const start = absoluteIndex(from, length);
  return start < length ? start : length - 1;
}
