/** https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation */

import { MemberKind } from "@flatplane/bytecode";
import { Attribute } from "@flatplane/layout";
import { type GuestValue, hole, IsObject, kernel } from "../macros.ts";
import { ToPropertyKey } from "../operations/conversions.ts";
import { callersTypeError, describe, referenceError, typeError } from "../operations/errors.ts";
// biome-ignore lint/suspicious/noShadowRestrictedNames: the specification's name, and the library has no globals.
import { Get, Set } from "../operations/internal-methods.ts";
import { setRefusal } from "../operations/refusals.ts";

/** Links a new class to the one that it extends, or to none for the hole. Returns its prototype. */
export function DefineClass(maker: object, parent: GuestValue): object {
  const prototype = kernel.functionPrototypeOf(maker);
  if (parent === hole()) return prototype;
  if (parent !== null && !kernel.isConstructor(parent)) {
    throw typeError(`Class extends value ${describe(parent)} is not a constructor or null`);
  }
  const inherited = parent === null ? null : parent.prototype;
  if (inherited !== null && !IsObject(inherited)) {
    throw typeError(`Class extends value does not have valid prototype property ${describe(inherited)}`);
  }
  kernel.changePrototype(prototype, inherited);
  if (parent !== null) kernel.changePrototype(maker, parent);
  return prototype;
}

export function DefineClassMethod(target: object, key: unknown, method: unknown): void {
  if (key === "prototype" && typeof target === "function") {
    throw typeError("Classes may not have a static property named 'prototype'");
  }
  kernel.defineOwn(
    target,
    typeof key === "bigint" ? `${key}` : key,
    method,
    Attribute.Writable | Attribute.Configurable,
  );
}

export function CreatePrivateName(description: string): symbol {
  return kernel.createPrivateName(description);
}

export function GetSuperProperty(base: object | null, key: unknown, receiver: unknown): unknown {
  if (base === null) throw typeError(`Cannot read properties of null (reading '${describe(key)}')`);
  return Get(base, ToPropertyKey(key), receiver);
}

export function SetSuperProperty(
  base: object | null,
  operand: unknown,
  value: unknown,
  receiver: unknown,
  strict: number,
): void {
  if (base === null) throw typeError(`Cannot set properties of null (setting '${describe(operand)}')`);
  const key = ToPropertyKey(operand);
  if (!Set(base, key, value, receiver) && strict) throw setRefusal(base, key, receiver);
}

/** `kind` is the half of an accessor that is missing, or says that a method was assigned to. */
export function ThrowPrivateAccess(name: string, kind: number): never {
  if (kind === MemberKind.Method) throw typeError(`Private method '${describe(name)}' is not writable`);
  throw typeError(`'${describe(name)}' was defined without a ${kind === MemberKind.Getter ? "getter" : "setter"}`);
}

export function ThrowDerivedReturn(): never {
  throw callersTypeError("Derived constructors may only return object or undefined", 1);
}

export function ThrowSuperCalledTwice(): never {
  throw referenceError("Super constructor may only be called once");
}

export function ThrowSuperDelete(): never {
  throw referenceError("Unsupported reference to 'super'");
}
