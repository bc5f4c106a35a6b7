/** The parts of literals and object patterns that have no opcode. */

import { MemberKind } from "@flatplane/bytecode";
import { Attribute } from "@flatplane/layout";
import { appendChunkEntry } from "../../kernel/arrays/spread.ts";
import { fastEntry, type GuestValue, host, IsObject, kernel } from "../macros.ts";
import { ToPropertyKey } from "../operations/conversions.ts";
import { defineConstant } from "../operations/define.ts";
import { Has, partialDescriptor } from "../operations/descriptors.ts";
import { describe, shorten, typeError } from "../operations/errors.ts";
import { SetFunctionName } from "../operations/functions.ts";
import { DefinePropertyOrThrow } from "../operations/internal-methods.ts";
import { append } from "../operations/lists.ts";
import { CopyDataProperties, SetIntegrityLevel } from "../operations/objects.ts";

/** Joins a piece of a long array literal to the rest, holes and all. */
export function AppendChunk(array: unknown[], chunk: unknown[]): unknown[] {
  fastEntry(appendChunkEntry);
  for (let index = 0; index < chunk.length; index++) {
    if (kernel.ownAttributes(chunk, index) >= 0) append(array, chunk[index]);
    else array.length++;
  }
  return array;
}

export function RestProperties(source: unknown, excluded: unknown[]): object {
  const rest = {};
  CopyDataProperties(rest, source, excluded);
  return rest;
}

export function SetLiteralPrototype(object: object, prototype: unknown): void {
  if (prototype === null || IsObject(prototype)) kernel.changePrototype(object, prototype);
}

export function DefineGetterOrSetter(
  target: object,
  key: unknown,
  half: unknown,
  kind: number,
  isEnumerable: boolean,
): void {
  const attributes = Attribute.Accessor | Attribute.Configurable | (isEnumerable ? Attribute.Enumerable : 0);
  const name = ToPropertyKey(key);
  if (kernel.ownAttributes(target, name) < 0) {
    const isGetter = kind === MemberKind.Getter;
    kernel.defineOwnAccessor(target, name, isGetter ? half : undefined, isGetter ? undefined : half, attributes);
    return;
  }
  const present = Has.Enumerable | Has.Configurable;
  const descriptor =
    kind === MemberKind.Getter
      ? partialDescriptor(present | Has.Get, attributes, undefined, half)
      : partialDescriptor(present | Has.Set, attributes, undefined, undefined, half);
  DefinePropertyOrThrow(target, name, descriptor);
}

/** For a function whose key is computed. */
export function NameFunction(target: object, key: PropertyKey, kind: number | undefined): object {
  SetFunctionName(target, key, kind === MemberKind.Getter ? "get" : kind === MemberKind.Setter ? "set" : undefined);
  return target;
}

/** https://tc39.es/ecma262/#sec-gettemplateobject */
export function GetTemplateObject(cooked: unknown[], raw: string[]): unknown[] {
  SetIntegrityLevel(raw, "frozen");
  defineConstant(cooked, "raw", raw);
  SetIntegrityLevel(cooked, "frozen");
  return cooked;
}

export function ThrowNotDestructurable(value: GuestValue, firstName: string | undefined): never {
  const subject = shorten(host.culpritText() ?? `${value}`);
  const property = firstName === undefined ? "" : `property '${describe(firstName)}' of `;
  throw typeError(`Cannot destructure ${property}'${subject}' as it is ${value}.`);
}
