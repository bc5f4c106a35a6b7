/** Structured clone, from a guest to the host. It keeps its own work list, and counts what it makes as the guest's memory. */

import {
  AnyString,
  FIRST_RECEIVER_TYPE,
  FIRST_TYPED_ARRAY_TYPE,
  FixedArray,
  HOLE,
  JSArray,
  JSArrayBuffer,
  JSDate,
  JSSymbol,
  JSView,
  JSWrapper,
  LAST_STRING_TYPE,
  MISS,
  SymbolFlag,
  Symbols,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
  WELL_KNOWN_SYMBOLS,
} from "@flatplane/layout";
import { DataCloneError } from "../api/errors.ts";
import type { Engine } from "../engine/engine.ts";
import { nameOfFunction } from "../exits/stack.ts";
import type { Boundary } from "./boundary.ts";
import { promiseOut } from "./promises.ts";

const TYPE_NAMES = Object.keys(Type);
const ERROR_NAMES = new Set(["EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"]);
/** These are copied as their own enumerable properties. */
const PLAIN_TYPES = new Set<number>([
  Type.JSObject,
  Type.JSGlobalObject,
  Type.JSArguments,
  Type.JSProxy,
  Type.JSModuleNamespace,
]);

/** What the host spends on an object, and on one of its properties. */
const OBJECT_BYTES = 64;
const PROPERTY_BYTES = 8;
const POLL_BYTES = 128 * 1024;

/** "data" leaves out functions and promises, which would tie the copy to the isolate. */
export type CopyMode = "live" | "data";

interface Copy {
  readonly handle: number;
  readonly target: unknown;
  /** Another object with the same identity hash. */
  readonly rival: Copy | undefined;
}

function assign(target: object, key: string, value: unknown): void {
  if (key === "__proto__")
    Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  else (target as Record<string, unknown>)[key] = value;
}

function hide(target: object, key: string, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, enumerable: false, configurable: true });
}

class Exporter {
  private readonly boundary: Boundary;
  private readonly engine: Engine;
  private readonly mode: CopyMode;
  private readonly seen = new Map<number, Copy>();
  private readonly unfilled: Copy[] = [];
  /** Interned strings, by address. An address may be used again after a full collection. */
  private readonly names = new Map<Value, string>();
  private namesCollection = 0;
  private bytes = 0;
  private nextPoll = POLL_BYTES;

  constructor(boundary: Boundary, mode: CopyMode) {
    this.boundary = boundary;
    this.engine = boundary.engine;
    this.mode = mode;
  }

  copy(value: Value): unknown {
    const { handles } = this.engine;
    const mark = handles.mark;
    const root = this.valueFor(value, -1);
    for (let next = this.unfilled.pop(); next; next = this.unfilled.pop()) {
      this.fill(next);
      this.engine.checkpoint();
    }
    handles.release(mark);
    return root;
  }

  private spend(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes < this.nextPoll) return;
    this.nextPoll = this.bytes + POLL_BYTES;
    this.engine.limits.pollFromHost(this.bytes / 2);
  }

  /** Objects may move. `holder` is the handle of the object that it is a property of, or -1. */
  private valueFor(value: Value, holder: number): unknown {
    if ((value & 1) === 0) return value >> 1;
    const { engine } = this;
    const type = engine.view.typeOf(value);
    if (type <= LAST_STRING_TYPE) return this.stringFor(value, type);
    if (type === Type.Symbol) return this.symbolFor(value);
    if (type === Type.BigInt) this.spend(8 * engine.view.load32(value, FixedArray.length));
    if (type < FIRST_RECEIVER_TYPE) return engine.values.read(value);

    const hash = engine.kernel.identityHash(value);
    const rival = this.seen.get(hash);
    for (let known = rival; known; known = known.rival)
      if (engine.handles.get(known.handle) === value) return known.target;
    const handle = engine.handles.add(value);
    this.spend(OBJECT_BYTES);
    const empty = this.createEmpty(handle, type);
    const copy = { handle, target: empty ?? this.createWhole(handle, type, holder), rival: this.seen.get(hash) };
    this.seen.set(hash, copy);
    if (empty) this.unfilled.push(copy);
    return copy.target;
  }

  private stringFor(string: Value, type: number): string {
    const { engine, names } = this;
    const isInterned = type <= Type.InternedUtf16;
    if (isInterned) {
      if (this.namesCollection !== engine.heap.majorCollections) names.clear();
      this.namesCollection = engine.heap.majorCollections;
      const known = names.get(string);
      if (known !== undefined) return known;
    }
    this.spend(engine.view.load32(string, AnyString.length) << (type & 1));
    const text = engine.values.readString(engine.withValue(string, engine.kernel.flatten));
    if (isInterned) names.set(string, text);
    return text;
  }

  private symbolFor(symbol: Value): symbol {
    const { view, values } = this.engine;
    const wellKnown = WELL_KNOWN_SYMBOLS.find((name) => Symbols[name] === symbol);
    if (wellKnown) return Symbol[wellKnown];
    const description = values.read(view.load(symbol, JSSymbol.description)) as string | undefined;
    if (view.load32(symbol, JSSymbol.flags) & SymbolFlag.Registered) return Symbol.for(description!);
    throw new DataCloneError(`Symbol(${description ?? ""})`);
  }

  /** The start of a copy whose contents follow; undefined for what is made in one step. */
  private createEmpty(handle: number, type: number): object | undefined {
    const { boundary, engine } = this;
    if (type === Type.JSObject) return {};
    if (type === Type.JSArray) return [];
    if (type === Type.JSMap) return new Map();
    if (type === Type.JSSet) return new Set();
    if (type === Type.JSError) return this.createError(handle);
    if (!PLAIN_TYPES.has(type) || engine.kernel.isCallable(engine.handles.get(handle))) return undefined;
    return boundary.perform("isArray", engine.handles.get(handle)) === TRUE ? [] : {};
  }

  private createError(handle: number): Error {
    const described = this.boundary.perform("describeThrown", this.engine.handles.get(handle));
    const [name = "Error", message, stack] = this.engine.values.read(described) as (string | undefined)[];
    this.spend(2 * (name.length + (message?.length ?? 0) + (stack?.length ?? 0)));
    const Constructor: ErrorConstructor = ERROR_NAMES.has(name) ? Reflect.get(globalThis, name) : Error;
    const error = name === "AggregateError" ? new AggregateError([], message) : new Constructor(message);
    if (error.name !== name) hide(error, "name", name);
    hide(error, "stack", stack);
    return error;
  }

  private createWhole(handle: number, type: number, holder: number): unknown {
    const { boundary, engine } = this;
    const { view } = engine;
    const object = engine.handles.get(handle);
    if (engine.kernel.isCallable(object)) return this.mode === "data" ? undefined : this.createFunction(handle, holder);
    if (type === Type.JSPromise) return this.mode === "data" ? undefined : promiseOut(boundary, object);
    if (type === Type.JSDate) return new Date(engine.values.read(view.load(object, JSDate.time)) as number);
    if (type === Type.JSWrapper || type === Type.JSStringWrapper)
      return Object(this.valueFor(view.load(object, JSWrapper.value), -1));
    if (type === Type.JSArrayBuffer || type === Type.JSSharedArrayBuffer) return this.createBuffer(object);
    if (type >= FIRST_TYPED_ARRAY_TYPE && type <= Type.JSDataView) return this.createView(handle, type);
    if (type !== Type.JSRegExp) throw new DataCloneError(`A ${TYPE_NAMES[type].replace(/^JS/, "")}`);
    // Making one compiles nothing and matches nothing.
    const [source, flags] = engine.values.read(boundary.perform("describeRegExp", object)) as string[];
    this.spend(2 * source.length);
    return new RegExp(source, flags);
  }

  private createFunction(handle: number, holder: number): unknown {
    const { boundary, engine } = this;
    const { handles } = engine;
    this.spend(8 * OBJECT_BYTES);
    const original = boundary.hostFunctions.unwrap(handles.get(handle));
    if (original) return original;
    const callee = handles.get(handle);
    return boundary.guestFunctions.wrap(
      callee,
      holder < 0 ? UNDEFINED : handles.get(holder),
      nameOfFunction(engine, callee),
    );
  }

  private createBuffer(buffer: Value): ArrayBuffer {
    const { view, values } = this.engine;
    const byteLength = view.load(buffer, JSArrayBuffer.byteLength) >> 1;
    if (byteLength < 0) throw new DataCloneError("A detached ArrayBuffer");
    this.spend(byteLength);
    const maxByteLength = values.read(view.load(buffer, JSArrayBuffer.maxByteLength));
    const isResizable = typeof maxByteLength === "number" && maxByteLength >= byteLength;
    const copy = new ArrayBuffer(byteLength, isResizable ? { maxByteLength } : undefined);
    new Uint8Array(copy).set(values.readBytes(view.load(buffer, JSArrayBuffer.data)).subarray(0, byteLength));
    return copy;
  }

  private createView(handle: number, type: number): unknown {
    const { view, handles } = this.engine;
    const name = TYPE_NAMES[type].replace(/^JS/, "");
    const Constructor = Reflect.get(globalThis, name);
    if (!Constructor) throw new DataCloneError(`On this host, a ${name}`);
    const buffer = this.valueFor(view.load(handles.get(handle), JSView.buffer), -1) as ArrayBuffer;
    const source = handles.get(handle);
    if (view.load(source, JSView.byteEnd) >> 1 > buffer.byteLength) throw new DataCloneError("An out-of-bounds view");
    const length = view.load(source, JSView.tracksLength) === TRUE ? undefined : view.load(source, JSView.length) >> 1;
    return new Constructor(buffer, view.load(source, JSView.byteOffset) >> 1, length);
  }

  private fill({ handle, target }: Copy): void {
    const { boundary, engine } = this;
    const object = engine.handles.get(handle);
    if (target instanceof Map || target instanceof Set) {
      const add = (key: unknown, value: unknown) => (target instanceof Map ? target.set(key, value) : target.add(key));
      this.eachPair(boundary.perform("collectionEntries", object), -1, add);
      return;
    }
    const filled = target as object;
    if (Array.isArray(target) && engine.kernel.isCopyableArray(object)) {
      this.fillArray(handle, target);
      return;
    }
    if (target instanceof Error) {
      this.eachPair(boundary.perform("errorEntries", object), -1, (key, value) => hide(filled, key as string, value));
    }
    let entries = engine.withValue(engine.handles.get(handle), engine.kernel.plainEntries);
    if (entries === UNDEFINED) entries = boundary.perform("objectEntries", engine.handles.get(handle));
    this.eachPair(entries, Array.isArray(target) ? -1 : handle, (key, value) => assign(filled, key as string, value));
    if (Array.isArray(target)) {
      const length = boundary.perform("get", engine.handles.get(handle), engine.values.name("length"));
      target.length = Number(engine.values.read(length)) >>> 0;
    }
  }

  private fillArray(handle: number, target: unknown[]): void {
    const { view, kernel, handles } = this.engine;
    const length = view.load(handles.get(handle), JSArray.length) >> 1;
    this.spend(length * PROPERTY_BYTES);
    for (let index = 0; index < length; index++) {
      const item = kernel.loadFastElement(view.load(handles.get(handle), JSArray.elements), index);
      if (item !== HOLE && item !== MISS) target[index] = this.valueFor(item, -1);
    }
    target.length = length;
  }

  /** Goes through a guest array of keys and values. */
  private eachPair(list: Value, holder: number, visit: (key: unknown, value: unknown) => void): void {
    const { view, kernel, handles } = this.engine;
    const length = view.load(list, JSArray.length) >> 1;
    const elements = handles.add(view.load(list, JSArray.elements));
    this.spend(length * PROPERTY_BYTES);
    for (let index = 0; index < length; index += 2) {
      const key = this.valueFor(kernel.loadFastElement(handles.get(elements), index), -1);
      visit(key, this.valueFor(kernel.loadFastElement(handles.get(elements), index + 1), holder));
    }
    handles.set(elements, UNDEFINED);
  }
}

/** Objects may move, and getters may run. */
export function copyOut(boundary: Boundary, value: Value, mode: CopyMode = "live"): unknown {
  const type = boundary.engine.view.typeOf(value);
  const isSimple = type < 0 || (type >= Type.HeapNumber && type < FIRST_RECEIVER_TYPE);
  return isSimple ? boundary.engine.values.read(value) : new Exporter(boundary, mode).copy(value);
}
