/** Structured clone, from a guest to the host. It keeps its own work list, and counts what it makes as the guest's memory. */

import {
  AnyString,
  FIRST_RECEIVER_TYPE,
  FIRST_TYPED_ARRAY_TYPE,
  FixedArray,
  HOLE,
  JSArray,
  JSDate,
  JSSymbol,
  JSView,
  JSWrapper,
  LAST_STRING_TYPE,
  MISS,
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
import { mayUseThis } from "./function-kinds.ts";
import {
  hide,
  hostBuffer,
  hostError,
  hostRegExp,
  hostView,
  type Spend,
  throwOnRead,
  uncloneable,
} from "./host-objects.ts";
import { Identities } from "./identities.ts";
import { promiseOut } from "./promises.ts";

/** These are copied as their own enumerable properties. */
const PLAIN_TYPES = new Set<number>([Type.JSGlobalObject, Type.JSArguments, Type.JSProxy, Type.JSModuleNamespace]);

/** About what the host spends on each. */
const Bytes = { object: 64, item: 8, entry: 48, error: 1024, live: 1024 } as const;
const POLL_BYTES = 32 * 1024;
/** The host takes time over each use of a longer key. */
const LONG_KEY = 1024;
/** An array that is given a length this far past its last element must first be made sparse. */
const MAX_TRAILING_HOLES = 1024;
/** However small the memory limit, the host's collector gets this long to run. */
const MIN_LIVE_COPIES = 100_000;
const NO_HOLDER = -1;

/**
 * "data" leaves out functions and promises, which would tie the copy to the isolate. With "exports", a property that
 * cannot cross throws when it is read, so that a module is not lost for one symbol.
 */
export type CopyMode = "live" | "data" | "exports";

/** The enumerable properties of the objects with one shape. */
interface Fields {
  readonly keys: readonly string[];
  readonly fields: readonly Value[];
}

function setLength(target: unknown[], length: number): void {
  if (length > target.length + MAX_TRAILING_HOLES) {
    target[length - 1] = undefined;
    delete target[length - 1];
  }
  if (target.length !== length) target.length = length;
}

/** Guest objects go by their numbers in `identities`. Objects may move in any method. */
class Exporter {
  private readonly boundary: Boundary;
  private readonly engine: Engine;
  private readonly mode: CopyMode;
  private readonly identities: Identities;
  private readonly copies: unknown[] = [];
  private readonly unfilled: number[] = [];
  /** By the addresses of interned strings and of shapes, which may be used again after a full collection. */
  private readonly names = new Map<Value, string>();
  private readonly shapes = new Map<Value, Fields | null>();
  /** For each function, the object that it was last found on. */
  private methods: Map<number, { holder: number; usesThis?: boolean }> | undefined;
  private collections: number;
  private bytes = 0;
  private nextPoll = POLL_BYTES;

  constructor(boundary: Boundary, mode: CopyMode) {
    this.boundary = boundary;
    this.engine = boundary.engine;
    this.mode = mode;
    this.identities = new Identities(this.engine);
    this.collections = this.engine.heap.majorCollections;
  }

  copy(value: Value): unknown {
    const { handles } = this.engine;
    const mark = handles.mark;
    const root = this.valueFor(value, NO_HOLDER);
    for (let next = this.unfilled.pop(); next !== undefined; next = this.unfilled.pop()) {
      this.fill(next);
      this.engine.checkpoint();
    }
    handles.release(mark);
    return root;
  }

  private readonly spend: Spend = (bytes) => {
    this.bytes += bytes;
    if (this.bytes >= this.nextPoll) this.poll();
  };

  private poll(): void {
    this.nextPoll = this.bytes + POLL_BYTES;
    this.engine.limits.pollFromHost(this.bytes / 2);
  }

  /** These outlast the copy, until the host's collector reports them, so they are counted over the whole call too. */
  private spendOnLiveCopy(): void {
    const { runner, persistents } = this.boundary;
    const task = runner.task!;
    const held = Math.min(++task.liveCopies, persistents.used + task.awaited);
    if (held > MIN_LIVE_COPIES) this.engine.limits.pollFromHost((held * Bytes.live) / 2);
    this.spend(Bytes.live);
  }

  private forgetFreedAddresses(): void {
    const collections = this.engine.heap.majorCollections;
    if (collections === this.collections) return;
    this.collections = collections;
    this.names.clear();
    this.shapes.clear();
  }

  /** `holder` is the object that it is a property of. */
  private valueFor(value: Value, holder: number): unknown {
    if ((value & 1) === 0) return value >> 1;
    const { engine, copies } = this;
    const type = engine.view.typeOf(value);
    if (type <= LAST_STRING_TYPE) return this.stringFor(value, type);
    if (type === Type.Symbol) return this.attemptSymbol(value, holder);
    if (type === Type.BigInt) this.spend(8 * engine.view.load32(value, FixedArray.length));
    if (type < FIRST_RECEIVER_TYPE) return engine.values.read(value);

    const number = this.identities.numberOf(value);
    if (number < copies.length) {
      const known = copies[number];
      const isStale = known === undefined || (typeof known === "function" && this.isOthersMethod(number, holder));
      return isStale ? this.wholeFor(number, type, holder) : known;
    }
    copies.push(undefined);
    this.spend(Bytes.object);
    const empty = this.createEmpty(number, type);
    if (!empty) return this.wholeFor(number, type, holder);
    this.unfilled.push(number);
    copies[number] = empty;
    return empty;
  }

  /** A function that uses `this` becomes a function for each object that has it. */
  private isOthersMethod(number: number, holder: number): boolean {
    const method = this.methods?.get(number);
    if (!method || method.holder === holder) return false;
    method.usesThis ??= mayUseThis(this.engine, this.identities.objectAt(number), this.spend);
    return method.usesThis;
  }

  private attemptSymbol(symbol: Value, holder: number): unknown {
    return this.attempt(holder, () => this.symbolFor(symbol));
  }

  private wholeFor(number: number, type: number, holder: number): unknown {
    return this.attempt(holder, () => {
      this.copies[number] = this.createWhole(number, type, holder);
      return this.copies[number];
    });
  }

  /** Among exports, a property that cannot be copied gives its DataCloneError to `assign`. */
  private attempt(holder: number, copy: () => unknown): unknown {
    try {
      return copy();
    } catch (error) {
      if (this.mode !== "exports" || holder === NO_HOLDER || !(error instanceof DataCloneError)) throw error;
      this.spend(Bytes.error);
      return error;
    }
  }

  private stringFor(string: Value, type: number): string {
    const { engine, names } = this;
    const isInterned = type <= Type.InternedUtf16;
    if (isInterned) {
      this.forgetFreedAddresses();
      const known = names.get(string);
      if (known !== undefined) return known;
    }
    this.spend(engine.view.load32(string, AnyString.length) << (type & 1));
    const isFlat = type <= Type.SliceUtf16;
    const text = engine.values.readString(isFlat ? string : engine.withValue(string, engine.kernel.flatten));
    if (isInterned) names.set(string, text);
    return text;
  }

  private symbolFor(symbol: Value): symbol {
    const { view, kernel } = this.engine;
    const wellKnown = WELL_KNOWN_SYMBOLS.find((name) => Symbols[name] === symbol);
    if (wellKnown) return Symbol[wellKnown];
    const description = this.valueFor(view.load(symbol, JSSymbol.description), NO_HOLDER) as string | undefined;
    // The host never frees a registered symbol, so a guest may not register new ones there.
    const known = kernel.isRegisteredSymbol(symbol) ? this.boundary.sentSymbols.get(description!) : undefined;
    if (!known) throw new DataCloneError(`Symbol(${description?.slice(0, 100) ?? ""})`);
    return known;
  }

  /** The start of a copy whose contents follow; undefined for what is made in one step. */
  private createEmpty(number: number, type: number): object | undefined {
    if (type === Type.JSObject) return {};
    if (type === Type.JSArray) return [];
    if (type === Type.JSMap) return new Map();
    if (type === Type.JSSet) return new Set();
    const { boundary, engine } = this;
    const object = this.identities.objectAt(number);
    if (type === Type.JSError) {
      const [name, message, stack] = this.textsFor(boundary.perform("describeThrown", object));
      this.spend(Bytes.error);
      return hostError(name ?? "Error", message, stack);
    }
    if (!PLAIN_TYPES.has(type) || engine.kernel.isCallable(object)) return undefined;
    return boundary.perform("isArray", object) === TRUE ? [] : {};
  }

  private textsFor(list: Value): (string | undefined)[] {
    const { handles, values } = this.engine;
    const held = values.readArray(list).map((item) => handles.add(item));
    return held.map((handle) => this.valueFor(handles.get(handle), NO_HOLDER) as string | undefined);
  }

  private createWhole(number: number, type: number, holder: number): unknown {
    const { boundary, engine, identities } = this;
    const { view } = engine;
    const object = identities.objectAt(number);
    if (type === Type.JSPromise || engine.kernel.isCallable(object)) {
      if (this.mode === "data") return undefined;
      this.spendOnLiveCopy();
      return type === Type.JSPromise ? promiseOut(boundary, object) : this.createFunction(number, holder);
    }
    if (type === Type.JSDate) return new Date(engine.values.read(view.load(object, JSDate.time)) as number);
    if (type === Type.JSWrapper || type === Type.JSStringWrapper)
      return Object(this.valueFor(view.load(object, JSWrapper.value), NO_HOLDER));
    if (type === Type.JSArrayBuffer || type === Type.JSSharedArrayBuffer) return hostBuffer(engine, object, this.spend);
    if (type >= FIRST_TYPED_ARRAY_TYPE && type <= Type.JSDataView) {
      const buffer = this.valueFor(view.load(object, JSView.buffer), NO_HOLDER) as ArrayBuffer;
      return hostView(engine, identities.objectAt(number), buffer);
    }
    if (type !== Type.JSRegExp) throw uncloneable(type);
    const [source, flags] = this.textsFor(boundary.perform("describeRegExp", object));
    return hostRegExp(source!, flags!, this.spend);
  }

  private createFunction(number: number, holder: number): unknown {
    const { boundary, engine, identities } = this;
    const original = boundary.hostFunctions.unwrap(identities.objectAt(number));
    if (original) return original;
    this.methods ??= new Map();
    this.methods.set(number, { ...this.methods.get(number), holder });
    const callee = identities.objectAt(number);
    const name = nameOfFunction(engine, callee);
    this.spend(name.length);
    return boundary.guestFunctions.wrap(callee, holder === NO_HOLDER ? UNDEFINED : identities.objectAt(holder), name);
  }

  private assign(target: object, key: string, value: unknown): void {
    if (key.length > LONG_KEY) this.poll();
    if (typeof value === "function" && key === "then") this.boundary.guestFunctions.noteThen(value);
    if (this.mode === "exports" && value instanceof DataCloneError) throwOnRead(target, key, value);
    else if (key !== "__proto__") (target as Record<string, unknown>)[key] = value;
    else Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  }

  private fill(number: number): void {
    const { engine } = this;
    const target = this.copies[number] as object;
    const object = this.identities.objectAt(number);
    const type = engine.view.typeOf(object);
    const fields = type === Type.JSObject && !engine.kernel.hasIndices(object) ? this.fieldsOf(object) : null;
    if (fields) this.fillFields(number, target, fields);
    else if (type === Type.JSArray && engine.kernel.isCopyableArray(object))
      this.fillArray(number, target as unknown[]);
    else if (type === Type.JSMap || type === Type.JSSet) this.fillCollection(number, target as Map<unknown, unknown>);
    else this.fillByKeys(number, target);
  }

  /** Null unless all of them are data in fields. Nothing moves. */
  private fieldsOf(object: Value): Fields | null {
    const { view, kernel, values } = this.engine;
    const shape = view.shapeOf(object);
    this.forgetFreedAddresses();
    let known = this.shapes.get(shape);
    if (known === undefined) {
      const list = kernel.listCopyableFields(shape);
      const fields = list === UNDEFINED ? undefined : values.readArray(list);
      const keys = fields?.map((field) => this.valueFor(kernel.fieldKey(field), NO_HOLDER) as string);
      known = fields && keys ? { keys, fields } : null;
      this.shapes.set(shape, known);
    }
    return known;
  }

  private fillFields(number: number, target: object, { keys, fields }: Fields): void {
    const { identities } = this;
    const { view, kernel } = this.engine;
    const shape = view.shapeOf(identities.objectAt(number));
    this.spend(keys.length * Bytes.item);
    for (let index = 0; index < keys.length; index++) {
      const object = identities.objectAt(number);
      // Copying an error or a promise runs guest code, which may have changed the object.
      if (view.shapeOf(object) !== shape) {
        this.fillByKeys(number, target);
        return;
      }
      this.assign(target, keys[index], this.valueFor(kernel.readField(object, fields[index]), number));
    }
  }

  private fillArray(number: number, target: unknown[]): void {
    const { identities, engine } = this;
    const { view, kernel } = engine;
    const length = view.load(identities.objectAt(number), JSArray.length) >> 1;
    for (let index = 0; index < length; index++) {
      const item = kernel.loadFastElement(view.load(identities.objectAt(number), JSArray.elements), index);
      this.spend(Bytes.item);
      if (item !== HOLE && item !== MISS) target[index] = this.valueFor(item, NO_HOLDER);
      if ((index & 0xfff) === 0xfff) engine.checkpoint();
    }
    setLength(target, length);
  }

  private fillCollection(number: number, target: Map<unknown, unknown> | Set<unknown>): void {
    const entries = this.boundary.perform("collectionEntries", this.identities.objectAt(number));
    this.eachPair(entries, NO_HOLDER, (key, value) =>
      target instanceof Map ? target.set(key, value) : target.add(key),
    );
  }

  /** The general way, which runs getters and traps. */
  private fillByKeys(number: number, target: object): void {
    const { boundary, engine, identities } = this;
    if (target instanceof Error) {
      const hidden = boundary.perform("errorEntries", identities.objectAt(number));
      this.eachPair(hidden, NO_HOLDER, (key, value) => hide(target, key as string, value));
    }
    const entries = boundary.perform("objectEntries", identities.objectAt(number));
    const isArray = Array.isArray(target);
    this.eachPair(entries, isArray ? NO_HOLDER : number, (key, value) => {
      if (!isArray || key !== "length") this.assign(target, key as string, value);
    });
    if (isArray)
      setLength(target, engine.values.read(boundary.perform("lengthOf", identities.objectAt(number))) as number);
  }

  /** Goes through a guest array of keys and values. */
  private eachPair(list: Value, holder: number, visit: (key: unknown, value: unknown) => void): void {
    const { view, kernel, handles } = this.engine;
    const length = view.load(list, JSArray.length) >> 1;
    const elements = handles.add(view.load(list, JSArray.elements));
    for (let index = 0; index < length; index += 2) {
      const key = this.valueFor(kernel.loadFastElement(handles.get(elements), index), NO_HOLDER);
      visit(key, this.valueFor(kernel.loadFastElement(handles.get(elements), index + 1), holder));
      this.spend(typeof key === "string" && key.length > LONG_KEY ? POLL_BYTES : Bytes.entry);
    }
    handles.set(elements, UNDEFINED);
  }
}

/** Objects may move, and getters may run. */
export function copyOut(boundary: Boundary, value: Value, mode: CopyMode = "live"): unknown {
  const { view, values } = boundary.engine;
  const type = view.typeOf(value);
  const isShortText = type >= 0 && type <= Type.SliceUtf16 && view.load32(value, AnyString.length) < POLL_BYTES;
  const isSimple = isShortText || type < 0 || (type >= Type.HeapNumber && type < FIRST_RECEIVER_TYPE);
  return isSimple ? values.read(value) : new Exporter(boundary, mode).copy(value);
}
