/** How built-ins are put in place, with the attributes of https://tc39.es/ecma262/#sec-ecmascript-standard-built-in-objects */

import { Attribute, KeyFilter, Symbols } from "@flatplane/layout";
import { globalObject } from "../intrinsics.ts";
import { type GuestValue, kernel } from "../macros.ts";
import { functionNameOf } from "./functions.ts";

type Members = Record<PropertyKey, unknown>;

/** Writable and configurable, but not enumerable. Also gives a method a second key, without renaming it. */
export function defineHidden(target: object, key: PropertyKey, value: unknown): void {
  kernel.defineOwn(target, key, value, Attribute.Writable | Attribute.Configurable);
}

/** Only configurable, as a function's `name` and `length` are. */
export function defineReadOnly(target: object, key: PropertyKey, value: unknown): void {
  kernel.defineOwn(target, key, value, Attribute.Configurable);
}

export function defineConstant(target: object, key: PropertyKey, value: unknown): void {
  kernel.defineOwn(target, key, value, 0);
}

/** Names a library function, and lets it show in stack traces. */
export function nameFunction(method: unknown, name: string): void {
  kernel.exposeFunction(method, name);
  if (kernel.ownValue(method, "name") !== name) defineReadOnly(method as object, "name", name);
}

function forEachMember(members: Members, visit: (key: PropertyKey, value: GuestValue) => void): void {
  const keys = kernel.ownKeys(members, KeyFilter.Strings | KeyFilter.Symbols);
  for (let index = 0; index < keys.length; index++) visit(keys[index], members[keys[index]]);
}

/** Names each function after its key, as in `defineMethods(MapPrototype, { get, delete: remove })`. */
export function defineMethods(target: object, methods: Members): void {
  forEachMember(methods, (key, method) => {
    nameFunction(method, functionNameOf(key));
    defineHidden(target, key, method);
  });
}

export function defineConstants(target: object, constants: Members): void {
  forEachMember(constants, (key, value) => defineConstant(target, key, value));
}

/** Names the two functions after the key. Either may be undefined. */
export function defineAccessor(target: object, key: PropertyKey, getter: unknown, setter: unknown = undefined): void {
  if (getter !== undefined) nameFunction(getter, `get ${functionNameOf(key)}`);
  if (setter !== undefined) nameFunction(setter, `set ${functionNameOf(key)}`);
  kernel.defineOwnAccessor(target, key, getter, setter, Attribute.Configurable);
}

export function defineGetters(target: object, getters: Members): void {
  forEachMember(getters, (key, getter) => defineAccessor(target, key, getter));
}

/** Names it, lets `new` call it, and links it both ways with its prototype, if it has one. */
export function defineConstructor(maker: object, name: string, prototype: object | undefined): void {
  nameFunction(maker, name);
  kernel.makeConstructor(maker);
  if (prototype === undefined) return;
  defineConstant(maker, "prototype", prototype);
  defineHidden(prototype, "constructor", maker);
}

export function defineGlobal(name: string, value: unknown): void {
  defineHidden(globalObject, name, value);
}

export function defineToStringTag(target: object, tag: string): void {
  defineReadOnly(target, Symbols.toStringTag, tag);
}

export function defineSpecies(maker: object): void {
  defineAccessor(maker, Symbols.species, function (this: unknown): unknown {
    return this;
  });
}

/** A global constructor whose instances are tagged with its name. */
export function defineClass(maker: object, name: string, prototype: object): void {
  defineConstructor(maker, name, prototype);
  defineToStringTag(prototype, name);
  defineGlobal(name, maker);
}
