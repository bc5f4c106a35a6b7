/** Structured clone, from the host into a guest. It keeps its own work list, so any depth will do. */

import { Attribute, JSArrayBuffer, Symbols, UNDEFINED, type Value, WELL_KNOWN_SYMBOLS } from "@flatplane/layout";
import { DataCloneError, GuestError } from "../api/errors.ts";
import type { Engine } from "../engine/engine.ts";
import type { LeafValue } from "../engine/values.ts";
import { type Boundary, heldValues } from "./boundary.ts";
import type { HostFunction } from "./host-functions.ts";
import { promiseIn } from "./promises.ts";

const HIDDEN = Attribute.Writable | Attribute.Configurable;
const UNCLONEABLE = new Set(["WeakMap", "WeakSet", "WeakRef", "FinalizationRegistry", "Generator", "AsyncGenerator"]);
const WRAPPERS = new Set(["Boolean", "Number", "String", "BigInt"]);

const tagOf = (value: object): string => Object.prototype.toString.call(value).slice(8, -1);
const isPlainPrimitive = (value: unknown): value is LeafValue =>
  value === null || (typeof value !== "object" && typeof value !== "function" && typeof value !== "symbol");

/** An object that is made, and waits for its contents. */
interface Unfilled {
  readonly source: object;
  readonly handle: number;
  readonly kind: "object" | "array" | "collection" | "error";
  readonly parent: Unfilled | undefined;
  readonly key: string | undefined;
}

class Importer {
  private readonly boundary: Boundary;
  private readonly engine: Engine;
  private readonly namesFunctions: boolean;
  private readonly seen = new Map<unknown, number>();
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
    if (isPlainPrimitive(value)) return engine.write(value);
    const known = this.seen.get(value);
    if (known !== undefined) return engine.handles.get(known);
    const source = value as object;
    const isPlain = Object.getPrototypeOf(source) === Object.prototype;
    const kind = isPlain ? "object" : Array.isArray(source) ? "array" : this.kindOf(source);
    const made = kind ? this.createEmpty(source, kind) : this.createWhole(source, parent, key);
    const handle = engine.handles.add(made);
    this.seen.set(value, handle);
    if (kind) this.unfilled.push({ source, handle, kind, parent, key });
    return made;
  }

  /** How its contents follow, or undefined for what is made in one step. */
  private kindOf(source: object): Unfilled["kind"] | undefined {
    if (typeof source !== "object" || heldValues.has(source) || ArrayBuffer.isView(source)) return undefined;
    const tag = tagOf(source);
    if (tag === "Map" || tag === "Set") return "collection";
    if (tag === "Error" || source instanceof Error) return "error";
    if (UNCLONEABLE.has(tag)) throw new DataCloneError(`A ${tag}`);
    const isWhole = WRAPPERS.has(tag) || /^(Date|RegExp|Promise|(Shared)?ArrayBuffer|Symbol)$/.test(tag);
    return isWhole ? undefined : "object";
  }

  private createEmpty(source: object, kind: Unfilled["kind"]): Value {
    const { kernel } = this.engine;
    if (kind === "object") return kernel.createPlainObject(INITIAL_ROOM);
    if (kind === "array") return kernel.createArray(0);
    if (kind === "collection") return this.create(tagOf(source));
    const { name, message } = source as Error;
    const guestName = source instanceof GuestError ? source.guestName : name;
    return this.boundary.perform("createError", ...this.copyNow(`${guestName}`, `${message}`));
  }

  private createWhole(source: object, parent: Unfilled | undefined, key: string | undefined): Value {
    const { boundary } = this;
    if (typeof source === "symbol") return this.createSymbol(source);
    const held = heldValues.get(source);
    if (held && (held.boundary === boundary || typeof source !== "function")) return boundary.valueOf(held);
    if (typeof source === "function") {
      const holder = parent?.kind === "object" ? parent.source : undefined;
      return boundary.hostFunctions.wrap(source as HostFunction, holder, key ?? "", this.pathTo(parent, key));
    }
    if (ArrayBuffer.isView(source)) return this.createView(source);
    const tag = tagOf(source);
    if (tag === "Date") return this.create(tag, (source as Date).getTime());
    if (tag === "RegExp") return this.create(tag, (source as RegExp).source, (source as RegExp).flags);
    if (tag === "Promise") return promiseIn(boundary, source as Promise<unknown>);
    if (tag.endsWith("ArrayBuffer")) return this.createBuffer(source as ArrayBuffer);
    return boundary.perform("toObject", ...this.copyNow(source.valueOf()));
  }

  private createSymbol(symbol: symbol): Value {
    const wellKnown = WELL_KNOWN_SYMBOLS.find((name) => Symbol[name] === symbol);
    if (wellKnown) return Symbols[wellKnown];
    const key = Symbol.keyFor(symbol);
    if (key === undefined) throw new DataCloneError(symbol.toString());
    return this.boundary.perform("symbolFor", this.engine.write(key));
  }

  private createBuffer(source: ArrayBuffer): Value {
    const { view, values } = this.engine;
    const sizes = this.copyNow(source.byteLength, source.resizable ? source.maxByteLength : undefined);
    const buffer = this.boundary.perform("createBuffer", ...sizes);
    if (source.byteLength > 0) values.readBytes(view.load(buffer, JSArrayBuffer.data)).set(new Uint8Array(source));
    return buffer;
  }

  private createView(source: ArrayBufferView): Value {
    const tag = tagOf(source);
    const { buffer, byteOffset, byteLength } = source;
    const length = tag === "DataView" ? byteLength : (source as Uint8Array).length;
    // A subclass such as Node's Buffer may be cut from a pool that holds other people's data.
    if (source.constructor.name === tag) return this.create(tag, buffer, byteOffset, length);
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

  private pathTo(parent: Unfilled | undefined, key: string | undefined): string[] | undefined {
    if (!this.namesFunctions || key === undefined) return undefined;
    const path = [key];
    for (let at = parent; at?.key !== undefined; at = at.parent) path.unshift(at.key);
    return path;
  }

  private fill(object: Unfilled): void {
    const { source, kind } = object;
    if (kind === "array") this.fillArray(object, source as unknown[]);
    else if (kind === "collection") this.fillCollection(object);
    else if (kind === "error") this.fillError(object);
    else for (const key of Object.keys(source)) this.define(object, key, Attribute.Default);
  }

  private fillArray(array: Unfilled, source: unknown[]): void {
    const { engine } = this;
    const { length } = source;
    let dense = 0;
    for (; dense < length && dense in source; dense++) {
      const item = this.valueFor(source[dense], array, this.namesFunctions ? `${dense}` : undefined);
      engine.withValue(item, (value) => engine.kernel.append(engine.handles.get(array.handle), value));
      if ((dense & 0xfff) === 0xfff) engine.checkpoint();
    }
    // Listing the keys of a long array costs more than copying it, so only short or sparse ones keep named properties.
    if (dense < length || length <= MAX_ARRAY_WITH_NAMES) {
      for (const key of Object.keys(source).slice(dense)) this.define(array, key, Attribute.Default);
    }
    if (dense < length) this.boundary.perform("set", ...this.copyNow(source, "length", length));
  }

  private fillCollection(collection: Unfilled): void {
    const { engine } = this;
    const source = collection.source as Map<unknown, unknown>;
    const items = tagOf(source) === "Map" ? [...source].flat() : [...source];
    const made = items.map((item) => engine.handles.add(this.valueFor(item, undefined, undefined)));
    const list = engine.withRoom(() => engine.values.array(made.map((handle) => engine.handles.get(handle))));
    this.boundary.perform("addEntries", engine.handles.get(collection.handle), list);
  }

  /** Its stack never crosses, and nor do its other properties, which often hold the host's paths and settings. */
  private fillError(error: Unfilled): void {
    for (const key of ["cause", "errors"]) if (Object.hasOwn(error.source, key)) this.define(error, key, HIDDEN);
    if (Object.hasOwn(error.source, "code")) this.define(error, "code", Attribute.Default);
  }

  private define(object: Unfilled, name: string, attributes: number): void {
    const { engine } = this;
    const key = this.keyFor(name);
    const item = this.valueFor(Reflect.get(object.source, name), object, name);
    engine.withValue(item, (value) => {
      const index = key === UNDEFINED ? engine.values.number(Number(name)) : key;
      return engine.kernel.defineOwn(engine.handles.get(object.handle), index, value, attributes);
    });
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

const INITIAL_ROOM = 6;
const MAX_ARRAY_WITH_NAMES = 1024;

/** Objects may move. The copies share what the originals share. */
export function copyAllIn(boundary: Boundary, values: readonly unknown[], namesFunctions = false): Value[] {
  if (values.every(isImmediate)) return values.map((value) => boundary.engine.values.write(value as LeafValue));
  return new Importer(boundary, namesFunctions).copy(values);
}

/** Whether making it can never need a collection. */
const isImmediate = (value: unknown): boolean =>
  value === undefined || value === null || typeof value === "number" || typeof value === "boolean";

export function copyIn(boundary: Boundary, value: unknown): Value {
  return isPlainPrimitive(value) ? boundary.engine.write(value) : copyAllIn(boundary, [value])[0];
}
