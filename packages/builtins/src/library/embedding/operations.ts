/** What the embedding API does inside the guest. It runs last, and keeps the built-ins as no guest has yet seen them. */

import { Realm, Type } from "@flatplane/layout";
import { DetachArrayBuffer } from "../buffers/array-buffer.ts";
import {
  Call,
  Construct,
  ConstructWithArray,
  type GuestValue,
  getField,
  hasType,
  host,
  IsObject,
  kernel,
} from "../macros.ts";
import { Evaluate } from "../module/evaluate.ts";
import { importModule } from "../module/import.ts";
import { Link } from "../module/link.ts";
import { compileModule } from "../module/load.ts";
import { GetModuleNamespace } from "../module/namespace.ts";
import { constructorNameOf, describe } from "../operations/errors.ts";
import { append } from "../operations/lists.ts";
import { createInternals } from "./internals.ts";
import { moduleOf, moduleRequests, moduleResolve, moduleStatus } from "./module-records.ts";
import { setModules } from "./modules.ts";

const globals = getField(kernel.currentRealm(), Realm.globalObject);
const reflect = globals.Reflect;
const defineProperty = globals.Object.defineProperty;
const getPrototypeOf = reflect.getPrototypeOf;
const ownKeys = reflect.ownKeys;
const objectKeys = globals.Object.keys;
const hasOwn = globals.Object.hasOwn;
const promiseThen = globals.Promise.prototype.then;
const mapSet = globals.Map.prototype.set;
const mapForEach = globals.Map.prototype.forEach;
const setAdd = globals.Set.prototype.add;
const setForEach = globals.Set.prototype.forEach;
const StringConstructor = globals.String;

const CONSTRUCTOR_NAMES = [
  "Object",
  "Date",
  "RegExp",
  "Map",
  "Set",
  "Promise",
  "Proxy",
  "ArrayBuffer",
  "DataView",
  "Int8Array",
  "Uint8Array",
  "Uint8ClampedArray",
  "Int16Array",
  "Uint16Array",
  "Int32Array",
  "Uint32Array",
  "Float16Array",
  "Float32Array",
  "Float64Array",
  "BigInt64Array",
  "BigUint64Array",
  "Error",
  "EvalError",
  "RangeError",
  "ReferenceError",
  "SyntaxError",
  "TypeError",
  "URIError",
  "AggregateError",
];

const constructors: GuestValue = { __proto__: null };
for (let index = 0; index < CONSTRUCTOR_NAMES.length; index++) {
  constructors[CONSTRUCTOR_NAMES[index]] = globals[CONSTRUCTOR_NAMES[index]];
}

/** Where an object keeps the id of what the host attached to it. */
const HOST_ID = kernel.createPrivateSymbol("host id");

function create(name: string, ...values: unknown[]): unknown {
  return ConstructWithArray(constructors[name], constructors[name], values);
}

function defineHiddenValue(object: unknown, key: unknown, value: unknown, writable: boolean): void {
  defineProperty(object, key, { __proto__: null, value, writable, enumerable: false, configurable: true });
}

function createHostFunction(id: number, name: string, length: number, constructs: boolean): unknown {
  const hostFunction = function (this: unknown, ...values: unknown[]): unknown {
    return host.callHostFunction(id, this, values, new.target);
  };
  if (constructs) kernel.makeConstructor(hostFunction);
  defineHiddenValue(hostFunction, "length", length, false);
  defineHiddenValue(hostFunction, "name", name, false);
  setHostId(hostFunction, id);
  return hostFunction;
}

function setHostId(object: GuestValue, id: number): void {
  object[HOST_ID] = id;
}

function getHostId(object: GuestValue): unknown {
  return object[HOST_ID];
}

function createError(name: string, message: string): unknown {
  if (name === "AggregateError") return create(name, [], message);
  const isStandard =
    name === "Error" || (name in constructors && constructors.Error === getPrototypeOf(constructors[name]));
  const error = create(isStandard ? name : "Error", message);
  if (!isStandard) defineHiddenValue(error, "name", name, true);
  return error;
}

function createBuffer(byteLength: number, maxByteLength: unknown): unknown {
  return create("ArrayBuffer", byteLength, { __proto__: null, maxByteLength });
}

/** The promise, then its two resolving functions. */
function createPromise(): unknown[] {
  const parts: unknown[] = [undefined, undefined, undefined];
  parts[0] = Construct(constructors.Promise, constructors.Promise, (resolve: unknown, reject: unknown) => {
    parts[1] = resolve;
    parts[2] = reject;
  });
  return parts;
}

/** `listener` is called with whether the promise was fulfilled, and its result. */
function watchPromise(promise: unknown, listener: (fulfilled: boolean, result: unknown) => void): void {
  const onFulfilled = (value: unknown): void => listener(true, value);
  Call(promiseThen, promise, onFulfilled, (reason: unknown): void => listener(false, reason));
}

function addEntries(collection: unknown, items: unknown[]): void {
  if (hasType(collection, Type.JSSet)) {
    for (let index = 0; index < items.length; index++) Call(setAdd, collection, items[index]);
  } else {
    for (let index = 0; index < items.length; index += 2) Call(mapSet, collection, items[index], items[index + 1]);
  }
}

/** Keys and values, in turn. A Set gives each value twice. */
function collectionEntries(collection: unknown): unknown[] {
  const items: unknown[] = [];
  Call(hasType(collection, Type.JSSet) ? setForEach : mapForEach, collection, (value: unknown, key: unknown) => {
    append(items, key);
    append(items, value);
  });
  return items;
}

/** The keys and values of its own enumerable properties, in turn. */
function objectEntries(object: GuestValue): unknown[] {
  const keys = objectKeys(object);
  const items: unknown[] = [];
  for (let index = 0; index < keys.length; index++) {
    append(items, keys[index]);
    append(items, object[keys[index]]);
  }
  return items;
}

/** What an error keeps in properties that are not enumerable, as `objectEntries`. */
function errorEntries(error: GuestValue): unknown[] {
  const items: unknown[] = [];
  for (let index = 0; index < 2; index++) {
    const key = index === 0 ? "cause" : "errors";
    if (!hasOwn(error, key)) continue;
    append(items, key);
    append(items, error[key]);
  }
  return items;
}

function textOfProperty(object: GuestValue, key: string): string | undefined {
  try {
    const value = object[key];
    return value === undefined || IsObject(value) ? undefined : StringConstructor(value);
  } catch {
    return undefined;
  }
}

/** The name, message and stack of whatever was thrown, each a string or undefined. */
function describeThrown(thrown: unknown): unknown[] {
  if (!IsObject(thrown)) return [undefined, StringConstructor(thrown), undefined];
  const message = textOfProperty(thrown, "message") ?? describe(thrown);
  return [
    textOfProperty(thrown, "name") ?? (constructorNameOf(thrown) || undefined),
    message,
    textOfProperty(thrown, "stack"),
  ];
}

function describeRegExp(pattern: RegExp): unknown[] {
  return [`${pattern.source}`, `${pattern.flags}`];
}

/** `attributes` has a bit each for writable, enumerable and configurable. */
function defineValue(object: unknown, key: unknown, value: unknown, attributes: number): void {
  const writable = attributes & 1;
  defineProperty(object, key, {
    __proto__: null,
    value,
    writable,
    enumerable: attributes & 2,
    configurable: attributes & 4,
  });
}

function defineAccessor(object: unknown, key: unknown, get: unknown, set: unknown, attributes: number): void {
  defineProperty(object, key, { __proto__: null, get, set, enumerable: attributes & 2, configurable: attributes & 4 });
}

function ownKeysAnd(object: object, others: string[]): unknown[] {
  const keys = ownKeys(object);
  for (let index = 0; index < others.length; index++) if (!hasOwn(object, others[index])) append(keys, others[index]);
  return keys;
}

function assignGlobals(target: unknown, source: GuestValue): void {
  const keys = objectKeys(source);
  for (let index = 0; index < keys.length; index++) defineValue(target, keys[index], source[keys[index]], 7);
}

export const HostOperations = {
  addEntries,
  assignGlobals,
  collectionEntries,
  create,
  createBuffer,
  createError,
  createHostFunction,
  createInternals,
  createObject: globals.Object.create,
  createPromise,
  defineAccessor,
  defineValue,
  deleteProperty: reflect.deleteProperty,
  describeRegExp,
  describeThrown,
  detachBuffer: DetachArrayBuffer,
  errorEntries,
  get: (object: GuestValue, key: GuestValue): unknown => object[key],
  getHostId,
  getOwnPropertyDescriptor: reflect.getOwnPropertyDescriptor,
  getPrototypeOf,
  has: reflect.has,
  importModule,
  instanceOf: (value: GuestValue, target: GuestValue): boolean => value instanceof target,
  isArray: globals.Array.isArray,
  lengthOf: (list: GuestValue): number => list.length >>> 0,
  moduleCompile: compileModule,
  moduleEvaluate: Evaluate,
  moduleLink: Link,
  moduleNamespace: GetModuleNamespace,
  moduleOf,
  moduleRequests,
  moduleResolve,
  moduleStatus,
  objectEntries,
  objectKeys,
  ownKeysAnd,
  reflectGet: reflect.get,
  reflectSet: reflect.set,
  set: (object: GuestValue, key: GuestValue, value: unknown): void => {
    object[key] = value;
  },
  setHostId,
  setModules,
  setPrototypeOf: globals.Object.setPrototypeOf,
  strictEquals: (left: unknown, right: unknown): boolean => left === right,
  symbolFor: globals.Symbol.for,
  toNumber: (value: GuestValue): number => +value,
  toObject: globals.Object,
  toText: StringConstructor,
  watchPromise,
};

export type HostOperation = keyof typeof HostOperations;
