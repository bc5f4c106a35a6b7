/** https://tc39.es/ecma262/#sec-reflect-object */

import { getOwnPropertyDescriptorEntry, reflectDefinePropertyEntry } from "../../kernel/descriptors.ts";
import { deleteOperatorEntry, getPrototypeOfEntry } from "../../kernel/objects.ts";
import { reflectGetEntry, reflectHasEntry, reflectOwnKeysEntry } from "../../kernel/reflection.ts";
import { argumentCount, CallWithArray, ConstructWithArray, fastEntry, IsObject, kernel } from "../macros.ts";
import { requirePrototype } from "../object/object.ts";
import { defineGlobal, defineMethods, defineToStringTag } from "../operations/define.ts";
import { FromPropertyDescriptor, ToPropertyDescriptor } from "../operations/descriptors.ts";
import { typeError } from "../operations/errors.ts";
import { CreateListFromArrayLike, requireCallable, requireConstructor } from "../operations/functions.ts";
import {
  DefineOwnProperty,
  Delete,
  Get,
  GetOwnProperty,
  GetPrototypeOf,
  IsExtensible,
  OwnPropertyKeys,
  PreventExtensions,
  // biome-ignore lint/suspicious/noShadowRestrictedNames: the specification's name, and the library has no globals.
  Set,
  SetPrototypeOf,
} from "../operations/internal-methods.ts";
import { toKeyOrNumber } from "../operations/slow-access.ts";

function requireTarget(target: unknown, method: string): object {
  if (!IsObject(target)) throw typeError(`Reflect.${method} called on non-object`);
  return target;
}

function apply(target: unknown, receiver: unknown, values: unknown): unknown {
  requireCallable(target);
  return CallWithArray(target, receiver, CreateListFromArrayLike(values));
}

function construct(target: unknown, values: unknown, given: unknown = undefined): unknown {
  const newTarget = argumentCount() > 2 ? given : target;
  requireConstructor(target);
  requireConstructor(newTarget);
  return ConstructWithArray(target, newTarget, CreateListFromArrayLike(values));
}

function defineProperty(target: unknown, key: unknown, attributes: unknown): boolean {
  fastEntry(reflectDefinePropertyEntry);
  return DefineOwnProperty(
    requireTarget(target, "defineProperty"),
    toKeyOrNumber(key),
    ToPropertyDescriptor(attributes),
  );
}

function deleteProperty(target: unknown, key: unknown): boolean {
  fastEntry(deleteOperatorEntry);
  return Delete(requireTarget(target, "deleteProperty"), toKeyOrNumber(key));
}

function get(target: unknown, key: unknown, receiver: unknown = undefined): unknown {
  fastEntry(reflectGetEntry);
  return Get(requireTarget(target, "get"), toKeyOrNumber(key), argumentCount() > 2 ? receiver : target);
}

function getOwnPropertyDescriptor(target: unknown, key: unknown): object | undefined {
  fastEntry(getOwnPropertyDescriptorEntry);
  return FromPropertyDescriptor(GetOwnProperty(requireTarget(target, "getOwnPropertyDescriptor"), toKeyOrNumber(key)));
}

function getPrototypeOf(target: unknown): object | null {
  fastEntry(getPrototypeOfEntry);
  return GetPrototypeOf(requireTarget(target, "getPrototypeOf"));
}

function has(target: unknown, key: unknown): boolean {
  fastEntry(reflectHasEntry);
  const object = requireTarget(target, "has");
  return toKeyOrNumber(key) in object;
}

function isExtensible(target: unknown): boolean {
  return IsExtensible(requireTarget(target, "isExtensible"));
}

function ownKeys(target: unknown): PropertyKey[] {
  fastEntry(reflectOwnKeysEntry);
  return OwnPropertyKeys(requireTarget(target, "ownKeys"));
}

function preventExtensions(target: unknown): boolean {
  return PreventExtensions(requireTarget(target, "preventExtensions"));
}

function set(target: unknown, key: unknown, value: unknown, receiver: unknown = undefined): boolean {
  const self = argumentCount() > 3 ? receiver : target;
  return kernel.trySet(target, key, value, self) || Set(requireTarget(target, "set"), toKeyOrNumber(key), value, self);
}

function setPrototypeOf(target: unknown, prototype: unknown): boolean {
  return SetPrototypeOf(requireTarget(target, "setPrototypeOf"), requirePrototype(prototype));
}

const ReflectObject = {};
defineGlobal("Reflect", ReflectObject);
defineMethods(ReflectObject, {
  defineProperty,
  deleteProperty,
  apply,
  construct,
  get,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  has,
  isExtensible,
  ownKeys,
  preventExtensions,
  set,
  setPrototypeOf,
});
defineToStringTag(ReflectObject, "Reflect");
