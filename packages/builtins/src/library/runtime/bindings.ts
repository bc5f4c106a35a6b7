/** Bindings that live in objects, for `with` and sloppy eval; and what else references need. */

import { Attribute, Symbols } from "@flatplane/layout";
import { deleteOperatorEntry } from "../../kernel/objects.ts";
import { fastEntry, type GuestValue, IsObject, kernel } from "../macros.ts";
import { ToObject } from "../operations/conversions.ts";
import { referenceError, typeError } from "../operations/errors.ts";
import { Delete } from "../operations/internal-methods.ts";
import { deleteRefusal } from "../operations/refusals.ts";
import { notDefined, SetSlow, toKeyOrNumber } from "../operations/slow-access.ts";

export function EnterWith(subject: unknown): object {
  return ToObject(subject);
}

/** https://tc39.es/ecma262/#sec-object-environment-records-hasbinding-n */
export function HasWithBinding(object: GuestValue, name: string): boolean {
  if (!(name in object)) return false;
  const unscopables = object[Symbols.unscopables];
  return !IsObject(unscopables as unknown) || !unscopables[name];
}

/** https://tc39.es/ecma262/#sec-object-environment-records-getbindingvalue-n-s */
export function GetObjectBinding(object: GuestValue, name: string, strict: number): unknown {
  if (name in object) return object[name];
  if (strict) throw notDefined(name);
  return undefined;
}

/** https://tc39.es/ecma262/#sec-object-environment-records-setmutablebinding-n-v-s */
export function SetObjectBinding(object: object, name: string, value: unknown, strict: number): void {
  if (!(name in object) && strict) throw notDefined(name);
  SetSlow(object, name, value, strict !== 0);
}

export function DeclareEvalVariable(variables: object, name: string): void {
  if (!(name in variables)) kernel.defineOwn(variables, name, undefined, Attribute.Default);
}

/** `slots` has the environment's slot for each parameter, or -1. */
export function MapArguments(object: object, environment: unknown, slots: number[]): object {
  for (let index = 0; index < slots.length; index++) {
    if (slots[index] >= 0) kernel.mapArgument(object, index, environment, slots[index]);
  }
  return object;
}

/** https://tc39.es/ecma262/#sec-delete-operator-runtime-semantics-evaluation */
export function DeleteOperator(subject: unknown, operand: unknown, strict: number | undefined): boolean {
  fastEntry(deleteOperatorEntry);
  const object = ToObject(subject);
  const key = toKeyOrNumber(operand);
  if (Delete(object, key)) return true;
  if (strict) throw deleteRefusal(object, key);
  return false;
}

export function ThrowConstAssignment(): never {
  throw typeError("Assignment to constant variable.");
}

export function ThrowInvalidAssignment(): never {
  throw referenceError("Invalid left-hand side in assignment");
}
