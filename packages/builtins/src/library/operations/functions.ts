/** Operations on functions and constructors. https://tc39.es/ecma262/#sec-operations-on-objects */

import {
  Executable,
  JSBoundFunction,
  JSFunction,
  JSProxy,
  JSSymbol,
  SymbolFlag,
  Symbols,
  Type,
} from "@flatplane/layout";
import {
  createFromConstructorEntry,
  prototypeFromConstructorEntry,
  requireCallableEntry,
} from "../../kernel/functions.ts";
import { Call, CallWithArray, fastEntry, type GuestValue, getField, hasType, IsObject, kernel } from "../macros.ts";
import { LengthOfArrayLike } from "./conversions.ts";
import { defineReadOnly } from "./define.ts";
import { callersTypeError, describe, rangeError, typeError } from "./errors.ts";
import { GetPrototypeOf } from "./internal-methods.ts";
import { append } from "./lists.ts";

/** More than fit on the stack. */
const MAX_LIST_LENGTH = 16_777_216;

export function IsConstructor(value: unknown): boolean {
  return kernel.isConstructor(value);
}

export function requireCallable(value: unknown): void {
  fastEntry(requireCallableEntry);
  if (typeof value !== "function") throw typeError(`${describe(value)} is not a function`);
}

export function requireConstructor(value: unknown): void {
  if (!kernel.isConstructor(value)) throw typeError(`${describe(value)} is not a constructor`);
}

/** For a constructor to call first, with its `new.target`. */
export function requireNew(newTarget: unknown, name: string): void {
  if (newTarget === undefined) throw typeError(`Constructor ${name} requires 'new'`);
}

/** The linker copies it into each caller, which then has an inline cache of its own. https://tc39.es/ecma262/#sec-getmethod */
export function GetMethod(value: GuestValue, key: PropertyKey): GuestValue {
  return asMethod(value[key]);
}

function asMethod(method: unknown): GuestValue {
  if (method === undefined || method === null) return undefined;
  if (typeof method !== "function") throw typeError(`${describe(method)} is not a function`);
  return method;
}

/** https://tc39.es/ecma262/#sec-invoke */
export function Invoke(value: GuestValue, key: PropertyKey, ...values: unknown[]): GuestValue {
  const method = value[key];
  if (typeof method !== "function") throw typeError(`${describe(value)}.${describe(key)} is not a function`);
  return CallWithArray(method, value, values);
}

/** https://tc39.es/ecma262/#sec-speciesconstructor */
export function SpeciesConstructor(object: GuestValue, fallback: unknown): GuestValue {
  const maker: GuestValue = object.constructor;
  if (maker === undefined) return fallback;
  if (!IsObject(maker)) throw typeError("The .constructor property is not an object");
  const species = (maker as GuestValue)[Symbols.species];
  if (species === undefined || species === null) return fallback;
  if (!kernel.isConstructor(species)) throw typeError("object.constructor[Symbol.species] is not a constructor");
  return species;
}

/** The Realm, which must never reach a guest. https://tc39.es/ecma262/#sec-getfunctionrealm */
export function GetFunctionRealm(callable: unknown): GuestValue {
  let current = callable;
  for (;;) {
    if (hasType(current, Type.JSBoundFunction)) current = getField(current, JSBoundFunction.target);
    else if (!hasType(current, Type.JSProxy))
      return getField(getField(current, JSFunction.executable), Executable.realm);
    else if (IsObject(getField(current, JSProxy.handler))) current = getField(current, JSProxy.target);
    else throw callersTypeError("Cannot get the realm of a proxy that has been revoked");
  }
}

/** `fallback` is the value of a top-level constant. https://tc39.es/ecma262/#sec-getprototypefromconstructor */
export function GetPrototypeFromConstructor(newTarget: GuestValue, fallback: object): GuestValue {
  fastEntry(prototypeFromConstructorEntry);
  const prototype = newTarget.prototype;
  return IsObject(prototype) ? prototype : kernel.counterpartIn(GetFunctionRealm(newTarget), fallback);
}

/** The fields of `type` start as undefined. https://tc39.es/ecma262/#sec-ordinarycreatefromconstructor */
export function OrdinaryCreateFromConstructor(
  newTarget: unknown,
  fallback: object,
  type: number = Type.JSObject,
): GuestValue {
  fastEntry(createFromConstructorEntry);
  return kernel.createObjectOfType(GetPrototypeFromConstructor(newTarget, fallback), type, 0);
}

/** Always a new array, in fast mode. https://tc39.es/ecma262/#sec-createlistfromarraylike */
export function CreateListFromArrayLike(object: GuestValue): GuestValue[] {
  if (!IsObject(object)) throw typeError("CreateListFromArrayLike called on non-object");
  const length = LengthOfArrayLike(object);
  if (length > MAX_LIST_LENGTH) throw rangeError("Invalid array length");
  const packed = kernel.listOfElements(object, length);
  if (packed !== undefined) return packed;
  const list: unknown[] = [];
  for (let index = 0; index < length; index++) append(list, (object as GuestValue)[index]);
  return list;
}

/** The name that a function gets from its property key. */
export function functionNameOf(key: PropertyKey): string {
  if (typeof key !== "symbol") return `${key}`;
  const description = getField<string | undefined>(key, JSSymbol.description);
  if (description === undefined) return "";
  return kernel.hasSymbolFlag(key, SymbolFlag.PrivateName) ? description : `[${description}]`;
}

/** https://tc39.es/ecma262/#sec-setfunctionname */
export function SetFunctionName(target: object, key: PropertyKey, prefix: string | undefined = undefined): void {
  const name = functionNameOf(key);
  defineReadOnly(target, "name", prefix === undefined ? name : `${prefix} ${name}`);
}

/** https://tc39.es/ecma262/#sec-ordinaryhasinstance */
export function OrdinaryHasInstance(maker: GuestValue, value: unknown): boolean {
  if (typeof maker !== "function") return false;
  if (hasType(maker, Type.JSBoundFunction)) return InstanceofOperator(value, getField(maker, JSBoundFunction.target));
  if (!IsObject(value)) return false;
  const prototype = maker.prototype;
  if (!IsObject(prototype)) {
    throw typeError(`Function has non-object prototype '${describe(prototype)}' in instanceof check`);
  }
  for (let link = GetPrototypeOf(value); link !== null; link = GetPrototypeOf(link))
    if (link === prototype) return true;
  return false;
}

/** https://tc39.es/ecma262/#sec-instanceofoperator */
export function InstanceofOperator(value: unknown, target: unknown): boolean {
  if (!IsObject(target)) throw typeError("Right-hand side of 'instanceof' is not an object");
  const test = GetMethod(target, Symbols.hasInstance);
  if (test !== undefined) return !!Call(test, target, value);
  if (typeof target !== "function") throw typeError("Right-hand side of 'instanceof' is not callable");
  return OrdinaryHasInstance(target, value);
}
