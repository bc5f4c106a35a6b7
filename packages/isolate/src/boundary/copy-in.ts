/** Structured clone, from the host into a guest. It keeps its own work list, so any depth will do. */

import {
  Attribute,
  JSArrayBuffer,
  MAX_BIGINT_BITS,
  Symbols,
  UNDEFINED,
  type Value,
  WELL_KNOWN_SYMBOLS,
} from "@flatplane/layout";
import { DataCloneError, GuestError } from "../api/errors.ts";
import type { Engine } from "../engine/engine.ts";
import { isSentinel, type LeafValue } from "../engine/values.ts";
import { type Boundary, heldValues } from "./boundary.ts";
import { classOf, describeClass, type HostClass, isMap, tagOf } from "./host-classes.ts";
import type { HostFunction } from "./host-functions.ts";
import { promiseIn } from "./promises.ts";

const CHECK_INTERVAL = 1024;
const HIDDEN = Attribute.Writable | Attribute.Configurable;

const isPlainObject = (value: object): boolean =>
  typeof value === "object" && Object.getPrototypeOf(value) === Object.prototype && !heldValues.has(value);
const isPlainPrimitive = (value: unknown): value is LeafValue =>
  value === null || (typeof value !== "object" && typeof value !== "function" && typeof value !== "symbol");

/** An object that is made, and waits for its contents. */
interface Unfilled {
  readonly source: object;
  readonly handle: number;
  readonly kind: "object" | "array" | "collection" | "error";
  /** Of an object. */
  readonly names: readonly string[] | undefined;
  readonly parent: Unfilled | undefined;
  readonly key: string | undefined;
}

const mayUseThis = (target: object): boolean => /this|\[native code]/.test(Function.prototype.toString.call(target));

function kindOf(source: object): HostClass {
  return typeof source !== "object" || heldValues.has(source) || ArrayBuffer.isView(source) ? "whole" : classOf(source);
}

function pathTo(parent: Unfilled | undefined, key: string | undefined): string[] | undefined {
  if (key === undefined) return undefined;
  const path = [key];
  for (let at = parent; at?.key !== undefined; at = at.parent) path.unshift(at.key);
  return path;
}

function uncloneable(what: string, parent: Unfilled | undefined, key: string | undefined): DataCloneError {
  const path = pathTo(parent, key);
  return new DataCloneError(path ? `${what}, at ${path.join(".")},` : what);
}

class Importer {
  private readonly boundary: Boundary;
  private readonly engine: Engine;
  private readonly namesFunctions: boolean;
  private readonly seen = new Map<unknown, number>();
  /** The object that each function was last found on. */
  private holders: Map<HostFunction, object | undefined> | undefined;
  /** Interned strings never move, and handles keep these alive. */
  private readonly keys = new Map<string, Value>();
  private readonly unfilled: Unfilled[] = [];

  constructor(boundary: Boundary, namesFunctions: boolean) {
    this.boundary = boundary;
    this.engine = boundary.engine;
    this.namesFunctions = namesFunctions;
  }

  copy(values: readonly unknown[]): Value[] {
    const { handles } = this.engine;
    const mark = handles.mark;
    const roots = values.map((value) => handles.add(this.valueFor(value, undefined, undefined)));
    for (let next = this.unfilled.pop(); next; next = this.unfilled.pop()) {
      this.fill(next);
      this.engine.checkpoint();
    }
    const copies = roots.map((root) => handles.get(root));
    handles.release(mark);
    return copies;
  }

  /** Objects may move. */
  private valueFor(value: unknown, parent: Unfilled | undefined, key: string | undefined): Value {
    const { engine } = this;
    if (isPlainPrimitive(value)) return this.primitiveFor(value);
    if (typeof value === "function" && heldValues.get(value)?.boundary !== this.boundary)
      return this.functionFor(value as HostFunction, parent, key);
    const known = this.seen.get(value);
    if (known !== undefined) return engine.handles.get(known);
    const source = value as object;
    const kind = Array.isArray(source) ? "array" : isPlainObject(source) ? "object" : kindOf(source);
    if (kind === "uncloneable") throw uncloneable(describeClass(source), parent, key);
    // As in a browser, a timer is its number. An immediate has none.
    if (kind === "timer") return this.primitiveFor(Symbol.toPrimitive in source ? Number(source) : undefined);
    const names = kind === "object" ? Object.keys(source) : undefined;
    let made: Value;
    if (names) made = engine.kernel.createPlainObject(names.length);
    else if (kind === "promise") made = promiseIn(this.boundary, source as PromiseLike<unknown>);
    else made = kind === "whole" ? this.createWhole(source, parent, key) : this.createEmpty(source, kind);
    const handle = engine.handles.add(made);
    this.seen.set(value, handle);
    if (kind !== "whole" && kind !== "promise") this.unfilled.push({ source, handle, kind, names, parent, key });
    return made;
  }

  private primitiveFor(value: LeafValue): Value {
    this.engine.kernel.charge(typeof value === "string" ? 1 + (value.length >> 4) : 1);
    return this.engine.write(requireSize(value));
  }

  /** One that uses `this` becomes a function for each object that has it. Any other stays one function. */
  private functionFor(target: HostFunction, parent: Unfilled | undefined, key: string | undefined): Value {
    this.holders ??= new Map();
    const found = parent?.kind === "object" ? parent.source : undefined;
    const holder = this.holders.has(target) && !mayUseThis(target) ? this.holders.get(target) : found;
    this.holders.set(target, holder);
    const path = this.namesFunctions ? pathTo(parent, key) : undefined;
    return this.boundary.hostFunctions.wrap(target, holder, key ?? "", path);
  }

  private createEmpty(source: object, kind: Unfilled["kind"]): Value {
    if (kind === "array") return this.engine.kernel.createArray(0);
    if (kind === "collection") return this.create(isMap(source) ? "Map" : "Set");
    const { name, message } = source as Error;
    const guestName = source instanceof GuestError ? source.guestName : name;
    return this.boundary.perform("createError", ...this.copyNow(`${guestName}`, `${message}`));
  }

  private createWhole(source: object, parent: Unfilled | undefined, key: string | undefined): Value {
    const { boundary } = this;
    if (typeof source === "symbol") return this.createSymbol(source, parent, key);
    const held = heldValues.get(source);
    if (held) return boundary.valueOf(held);
    if (ArrayBuffer.isView(source)) return this.createView(source);
    const tag = tagOf(source);
    if (tag === "Date") return this.create(tag, (source as Date).getTime());
    if (tag === "RegExp") return this.create(tag, (source as RegExp).source, (source as RegExp).flags);
    if (tag.endsWith("ArrayBuffer")) return this.createBuffer(source as ArrayBuffer);
    return boundary.perform("toObject", ...this.copyNow(source.valueOf()));
  }

  private createSymbol(symbol: symbol, parent: Unfilled | undefined, property: string | undefined): Value {
    const wellKnown = WELL_KNOWN_SYMBOLS.find((name) => Symbol[name] === symbol);
    if (wellKnown) return Symbols[wellKnown];
    const key = Symbol.keyFor(symbol);
    if (key === undefined) throw uncloneable(symbol.toString(), parent, property);
    this.boundary.sentSymbols.set(key, symbol);
    return this.boundary.perform("symbolFor", this.engine.write(key));
  }

  private createBuffer(source: ArrayBuffer): Value {
    const { view, values } = this.engine;
    const bytes = bytesOf(source);
    const sizes = this.copyNow(source.byteLength, source.resizable ? source.maxByteLength : undefined);
    const buffer = this.boundary.perform("createBuffer", ...sizes);
    if (source.byteLength > 0) values.readBytes(view.load(buffer, JSArrayBuffer.data)).set(bytes);
    return buffer;
  }

  private createView(source: ArrayBufferView): Value {
    const tag = tagOf(source);
    const { buffer, byteOffset, byteLength } = source;
    const length = tag === "DataView" ? byteLength : (source as Uint8Array).length;
    // A subclass such as Node's Buffer may be cut from a pool that holds other people's data.
    if (source.constructor.name === tag)
      return this.create(tag, buffer, byteOffset, tracksLength(source) ? undefined : length);
    return this.create(tag, buffer.slice(byteOffset, byteOffset + byteLength), 0, length);
  }

  private create(name: string, ...values: unknown[]): Value {
    return this.boundary.perform("create", ...this.copyNow(name, ...values));
  }

  /** For values that are made in one step. */
  private copyNow(...values: unknown[]): Value[] {
    const { handles } = this.engine;
    const made = values.map((value) => handles.add(this.valueFor(value, undefined, undefined)));
    return made.map((handle) => handles.get(handle));
  }

  private fill(object: Unfilled): void {
    const { source, kind, names } = object;
    if (names) this.defineAll(object, names);
    else if (kind === "array") this.fillArray(object, source as unknown[]);
    else if (kind === "collection") this.fillCollection(object);
    else this.fillError(object);
  }

  private defineAll(object: Unfilled, names: readonly string[]): void {
    for (let index = 0; index < names.length; index++) {
      this.define(object, names[index], Attribute.Default);
      if (index % CHECK_INTERVAL === CHECK_INTERVAL - 1) this.engine.checkpoint();
    }
  }

  private fillArray(array: Unfilled, source: unknown[]): void {
    const { engine } = this;
    const { length } = source;
    let dense = 0;
    for (; dense < length; dense++) {
      const value = source[dense];
      if (value === undefined && !(dense in source)) break;
      this.append(array.handle, this.valueFor(value, array, this.namesFunctions ? `${dense}` : undefined));
      if (dense % CHECK_INTERVAL === CHECK_INTERVAL - 1) engine.checkpoint();
    }
    // Counting the values is the quick way to learn of named properties: listing the keys spells out every index.
    if (dense < length || Object.values(source).length > length)
      this.defineAll(array, Object.keys(source).slice(dense));
    if (dense < length) this.boundary.perform("set", ...this.copyNow(source, "length", length));
  }

  private append(array: number, item: Value): void {
    const { engine } = this;
    const result = engine.kernel.append(engine.handles.get(array), item);
    if (isSentinel(result)) this.append(array, engine.afterRefusal(result, item));
  }

  private fillCollection(collection: Unfilled): void {
    const { engine } = this;
    const source = collection.source as Map<unknown, unknown>;
    const hasKeys = isMap(source);
    const list = engine.handles.add(engine.kernel.createArray(0));
    let count = 0;
    source.forEach((value, key) => {
      if (hasKeys) this.append(list, this.valueFor(key, undefined, undefined));
      this.append(list, this.valueFor(value, undefined, undefined));
      if (++count % CHECK_INTERVAL === 0) engine.checkpoint();
    });
    this.boundary.perform("addEntries", engine.handles.get(collection.handle), engine.handles.get(list));
    engine.handles.set(list, UNDEFINED);
  }

  /** Its stack never crosses, and nor do its other properties, which often hold the host's paths and settings. */
  private fillError(error: Unfilled): void {
    for (const key of ["cause", "errors"]) if (Object.hasOwn(error.source, key)) this.define(error, key, HIDDEN);
    if (Object.hasOwn(error.source, "code")) this.define(error, "code", Attribute.Default);
  }

  private define(object: Unfilled, name: string, attributes: number): void {
    const { engine } = this;
    const key = this.keyFor(name);
    let item = this.valueFor((object.source as Record<string, unknown>)[name], object, name);
    for (;;) {
      const nameOrIndex = key === UNDEFINED ? engine.values.number(Number(name)) : key;
      const result = engine.kernel.defineOwn(engine.handles.get(object.handle), nameOrIndex, item, attributes);
      if (!isSentinel(result)) return;
      item = engine.afterRefusal(result, item);
    }
  }

  /** Undefined for an array index. */
  private keyFor(name: string): Value {
    const known = this.keys.get(name);
    if (known !== undefined) return known;
    const index = Number(name) >>> 0;
    if (`${index}` === name && index !== 0xffffffff) return UNDEFINED;
    const key = this.engine.withRoom(() => this.engine.values.name(name));
    this.engine.handles.add(key);
    this.keys.set(name, key);
    return key;
  }
}

function bytesOf(buffer: ArrayBuffer): Uint8Array {
  try {
    return new Uint8Array(buffer);
  } catch {
    throw new DataCloneError("A detached ArrayBuffer");
  }
}

/** Whether it grows with its buffer. No property says so, but a copy can be tried. */
function tracksLength(view: ArrayBufferView): boolean {
  if (!(view.buffer as ArrayBuffer).resizable) return false;
  const { byteOffset, byteLength } = view;
  const copy = structuredClone(view) as ArrayBufferView<ArrayBuffer>;
  const { buffer } = copy;
  const grown = byteOffset + byteLength + Float64Array.BYTES_PER_ELEMENT;
  buffer.resize(grown <= buffer.maxByteLength ? grown : byteOffset);
  try {
    // Making a copy of a view that is out of bounds throws.
    return structuredClone(copy).byteLength !== byteLength;
  } catch {
    return false;
  }
}

function requireSize(value: LeafValue): LeafValue {
  const isTooLarge = typeof value === "bigint" && BigInt.asIntN(MAX_BIGINT_BITS, value) !== value;
  if (isTooLarge) throw new DataCloneError(`A BigInt of more than ${MAX_BIGINT_BITS} bits`);
  return value;
}

/** Objects may move. The copies share what the originals share. */
export function copyAllIn(boundary: Boundary, values: readonly unknown[], namesFunctions = false): Value[] {
  if (values.every(isImmediate)) return values.map((value) => boundary.engine.values.write(value as LeafValue));
  return new Importer(boundary, namesFunctions).copy(values);
}

/** Whether making it can never need a collection. */
const isImmediate = (value: unknown): boolean =>
  value === undefined || value === null || typeof value === "number" || typeof value === "boolean";

export function copyIn(boundary: Boundary, value: unknown): Value {
  return isPlainPrimitive(value) ? boundary.engine.write(requireSize(value)) : copyAllIn(boundary, [value])[0];
}
