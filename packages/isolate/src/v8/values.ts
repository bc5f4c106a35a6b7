/** Typed handles. Wherever one is an argument, host data will do as well, and is copied in. */

import type { HostOperation } from "@flatplane/builtins";
import {
  Attribute,
  FALSE,
  FIRST_RECEIVER_TYPE,
  JSPromise,
  JSSymbol,
  LAST_STRING_TYPE,
  NULL,
  PromiseState,
  type Value as RawValue,
  TRUE,
  Type,
  UNDEFINED,
} from "@flatplane/layout";
import type { Context } from "../api/context.ts";
import type { Boundary } from "../boundary/boundary.ts";
import { copyAllIn, copyIn } from "../boundary/copy-in.ts";
import { copyOut } from "../boundary/copy-out.ts";
import type { GuestCall } from "../boundary/job.ts";
import { innermostScope, Local } from "./handle-scope.ts";

export interface PropertyAttributes {
  readonly writable?: boolean;
  readonly enumerable?: boolean;
  readonly configurable?: boolean;
}

export function attributeBits({ writable = true, enumerable = true, configurable = true }: PropertyAttributes): number {
  return (
    (writable ? Attribute.Writable : 0) |
    (enumerable ? Attribute.Enumerable : 0) |
    (configurable ? Attribute.Configurable : 0)
  );
}

/** Any guest value. Undefined and null are instances of this class alone. */
export class Value extends Local {
  /** A copy of host data, made in a context. */
  static from(context: Context, data: unknown): Value {
    const { boundary } = context;
    return boundary.runner.with(context.realm, () => localFor(boundary, copyIn(boundary, data)));
  }

  isUndefined(): boolean {
    return this.raw === UNDEFINED;
  }

  isNull(): boolean {
    return this.raw === NULL;
  }

  isBoolean(): this is BooleanValue {
    return this instanceof BooleanValue;
  }

  isNumber(): this is NumberValue {
    return this instanceof NumberValue;
  }

  isBigInt(): this is BigIntValue {
    return this instanceof BigIntValue;
  }

  isString(): this is StringValue {
    return this instanceof StringValue;
  }

  isSymbol(): this is SymbolValue {
    return this instanceof SymbolValue;
  }

  isObject(): this is ObjectValue {
    return this instanceof ObjectValue;
  }

  isArray(): this is ArrayValue {
    return this instanceof ArrayValue;
  }

  isFunction(): this is FunctionValue {
    return this instanceof FunctionValue;
  }

  isPromise(): this is PromiseValue {
    return this instanceof PromiseValue;
  }

  /** A structured clone of it. */
  copy(): unknown {
    const { boundary, realm } = this.held;
    return boundary.runner.with(realm, () => copyOut(boundary, this.raw));
  }

  toBoolean(): boolean {
    return this.held.boundary.engine.kernel.toBoolean(this.raw) !== 0;
  }

  toNumber(): number {
    return this.ask("toNumber") as number;
  }

  /** What the guest's `String(value)` gives. */
  toString(): string {
    return this.ask("toText") as string;
  }

  strictEquals(other: unknown): boolean {
    return this.ask("strictEquals", other) as boolean;
  }

  instanceOf(target: Value): boolean {
    return this.ask("instanceOf", target) as boolean;
  }

  /** @internal Runs an operation on it, and copies the result. */
  ask(name: HostOperation, ...values: unknown[]): unknown {
    return runForCopy(this.held.boundary, this.held.realm, () => this.#operation(name, values));
  }

  /** @internal Runs an operation on it, and gives a handle to the result. */
  derive(name: HostOperation, ...values: unknown[]): Value {
    return runForLocal(this.held.boundary, this.held.realm, () => this.#operation(name, values));
  }

  #operation(name: HostOperation, values: unknown[]): GuestCall {
    const { boundary } = this.held;
    const copies = copyAllIn(boundary, [this, ...values]);
    return { callee: boundary.operation(name), receiver: UNDEFINED, values: copies };
  }
}

class PrimitiveValue<Data> extends Value {
  get value(): Data {
    return this.copy() as Data;
  }
}

export class BooleanValue extends PrimitiveValue<boolean> {}
export class NumberValue extends PrimitiveValue<number> {}
export class BigIntValue extends PrimitiveValue<bigint> {}
export class StringValue extends PrimitiveValue<string> {}

export class SymbolValue extends Value {
  get description(): string | undefined {
    const { boundary, realm } = this.held;
    const read = () => boundary.engine.view.load(this.raw, JSSymbol.description);
    return runForCopy(boundary, realm, read) as string | undefined;
  }
}

export type Key = PropertyKey | StringValue | SymbolValue;

/** The host's side of an object that a template made. */
export interface Instance {
  /** Its template, after those that it inherits from. */
  readonly lineage: readonly object[];
  readonly fields: unknown[];
}

export class ObjectValue extends Value {
  /** A context's global object. */
  static global(context: Context): ObjectValue {
    return runForLocal(context.boundary, context.realm, () => context.globalObject) as ObjectValue;
  }

  get(key: Key): Value {
    return this.derive("get", key);
  }

  set(key: Key, value: unknown): void {
    this.ask("set", key, value);
  }

  define(key: Key, value: unknown, attributes: PropertyAttributes = {}): void {
    this.ask("defineValue", key, value, attributeBits(attributes));
  }

  has(key: Key): boolean {
    return this.ask("has", key) as boolean;
  }

  delete(key: Key): boolean {
    return this.ask("deleteProperty", key) as boolean;
  }

  /** Its own enumerable string keys. */
  keys(): string[] {
    return this.ask("objectKeys") as string[];
  }

  getPrototype(): Value {
    return this.derive("getPrototypeOf");
  }

  setPrototype(prototype: ObjectValue | null): void {
    this.derive("setPrototypeOf", prototype);
  }

  get internalFieldCount(): number {
    return this.instance?.fields.length ?? 0;
  }

  /** An internal field holds any host value, which the guest cannot reach. */
  getInternalField(index: number): unknown {
    return this.#fieldsWith(index)[index];
  }

  setInternalField(index: number, data: unknown): void {
    this.#fieldsWith(index)[index] = data;
  }

  /** @internal */
  get instance(): Instance | undefined {
    const id = this.ask("getHostId") as number | undefined;
    const attachment = id === undefined ? undefined : this.held.boundary.attachments.get(id);
    return attachment && "fields" in attachment ? (attachment as Instance) : undefined;
  }

  #fieldsWith(index: number): unknown[] {
    const fields = this.instance?.fields ?? [];
    if (!(index in fields)) throw new RangeError(`This object has no internal field ${index}`);
    return fields;
  }
}

export class ArrayValue extends ObjectValue {
  get length(): number {
    return this.ask("get", "length") as number;
  }
}

export class FunctionValue extends ObjectValue {
  call(receiver: unknown, ...values: unknown[]): Value {
    return runForLocal(this.held.boundary, this.held.realm, () => {
      const [callee, thisValue, ...rest] = copyAllIn(this.held.boundary, [this, receiver, ...values]);
      return { callee, receiver: thisValue, values: rest };
    });
  }

  construct(...values: unknown[]): ObjectValue {
    return runForLocal(this.held.boundary, this.held.realm, () => {
      const [callee, ...rest] = copyAllIn(this.held.boundary, [this, ...values]);
      return { callee, receiver: UNDEFINED, values: rest, newTarget: callee };
    }) as ObjectValue;
  }
}

export class PromiseValue extends ObjectValue {
  get state(): "pending" | "fulfilled" | "rejected" {
    const state = this.held.boundary.engine.view.load(this.raw, JSPromise.state) >> 1;
    return state === PromiseState.Fulfilled ? "fulfilled" : state === PromiseState.Rejected ? "rejected" : "pending";
  }

  get result(): Value {
    if (this.state === "pending") throw new Error("The promise is still pending");
    const { boundary, realm } = this.held;
    return runForLocal(boundary, realm, () => boundary.engine.view.load(this.raw, JSPromise.result));
  }
}

function classOf({ engine }: Boundary, raw: RawValue): typeof Value {
  const type = engine.view.typeOf(raw);
  if (type < 0 || type === Type.HeapNumber) return NumberValue;
  if (type <= LAST_STRING_TYPE) return StringValue;
  if (raw === TRUE || raw === FALSE) return BooleanValue;
  if (type === Type.BigInt) return BigIntValue;
  if (type === Type.Symbol) return SymbolValue;
  if (type < FIRST_RECEIVER_TYPE) return Value;
  if (type === Type.JSArray) return ArrayValue;
  if (type === Type.JSPromise) return PromiseValue;
  return engine.kernel.isCallable(raw) ? FunctionValue : ObjectValue;
}

/** A Local of the right kind, in the innermost scope. */
export function localFor(boundary: Boundary, raw: RawValue): Value {
  return new (classOf(boundary, raw))(boundary, raw);
}

export function runForLocal(boundary: Boundary, realm: RawValue, prepare: () => GuestCall | RawValue): Value {
  // Before the guest runs, rather than after it has had its effects.
  innermostScope(boundary);
  return boundary.runner.run({ realm, prepare, finish: (raw) => localFor(boundary, raw) });
}

export function runForCopy(boundary: Boundary, realm: RawValue, prepare: () => GuestCall | RawValue): unknown {
  return boundary.runner.run({ realm, prepare, finish: (raw) => copyOut(boundary, raw) });
}
