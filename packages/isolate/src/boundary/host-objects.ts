/** The host's versions of the guest objects that have internal state. */

import { JSArrayBuffer, JSView, TRUE, Type, type Value } from "@flatplane/layout";
import { DataCloneError } from "../api/errors.ts";
import type { Engine } from "../engine/engine.ts";

const TYPE_NAMES = Object.keys(Type).map((name) => name.replace(/^JS/, ""));
const ERROR_NAMES = new Set(["EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"]);
/** The host expands each `\p{…}` as it parses, and cannot be interrupted meanwhile. */
const MAX_PROPERTY_ESCAPES = 256;
/** A property of strings takes as long as this many others. */
const STRING_PROPERTY_WEIGHT = 64;
const BYTES_PER_PROPERTY_ESCAPE = 16 * 1024;
/** A resizable buffer takes address space, not memory, for what it may grow to. */
const RESERVED_SHARE = 1 / 64;

/** Counts the bytes that the host is about to take. */
export type Spend = (bytes: number) => void;

export function uncloneable(type: number): DataCloneError {
  return new DataCloneError(`A ${TYPE_NAMES[type]}`);
}

export function hide(target: object, key: string, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, enumerable: false, configurable: true });
}

export function throwOnRead(target: object, key: string, error: Error): void {
  const get = (): never => {
    throw error;
  };
  Object.defineProperty(target, key, { get, configurable: true });
}

export function hostError(name: string, message: string | undefined, stack: string | undefined): Error {
  const Constructor: ErrorConstructor = ERROR_NAMES.has(name) ? Reflect.get(globalThis, name) : Error;
  const error = name === "AggregateError" ? new AggregateError([], message) : new Constructor(message);
  if (error.name !== name) hide(error, "name", name);
  hide(error, "stack", stack);
  return error;
}

/** Making one compiles nothing and matches nothing. */
export function hostRegExp(source: string, flags: string, spend: Spend): RegExp {
  let escapes = 0;
  if (/[uv]/.test(flags)) {
    for (const [, ofStrings] of source.matchAll(/\\[pP]\{(RGI_|Basic_|Emoji_K)?/g))
      escapes += ofStrings ? STRING_PROPERTY_WEIGHT : 1;
  }
  if (escapes > MAX_PROPERTY_ESCAPES) throw new DataCloneError("A RegExp with so many Unicode properties");
  spend(16 * source.length + escapes * BYTES_PER_PROPERTY_ESCAPE);
  try {
    return new RegExp(source, flags);
  } catch {
    throw new DataCloneError("A RegExp whose syntax this host does not know");
  }
}

export function hostBuffer({ view, values }: Engine, buffer: Value, spend: Spend): ArrayBuffer {
  const byteLength = view.load(buffer, JSArrayBuffer.byteLength) >> 1;
  if (byteLength < 0) throw new DataCloneError("A detached ArrayBuffer");
  const maxByteLength = values.read(view.load(buffer, JSArrayBuffer.maxByteLength));
  const isResizable = typeof maxByteLength === "number" && maxByteLength >= byteLength;
  spend(byteLength + (isResizable ? maxByteLength * RESERVED_SHARE : 0));
  const copy = new ArrayBuffer(byteLength, isResizable ? { maxByteLength } : undefined);
  new Uint8Array(copy).set(values.readBytes(view.load(buffer, JSArrayBuffer.data)).subarray(0, byteLength));
  return copy;
}

export function hostView({ view }: Engine, source: Value, buffer: ArrayBuffer): ArrayBufferView {
  const name = TYPE_NAMES[view.typeOf(source)];
  const Constructor = Reflect.get(globalThis, name);
  if (!Constructor) throw new DataCloneError(`On this host, a ${name}`);
  const offset = view.load(source, JSView.byteOffset) >> 1;
  if (Math.max(offset, view.load(source, JSView.byteEnd) >> 1) > buffer.byteLength)
    throw new DataCloneError("An out-of-bounds view");
  const length = view.load(source, JSView.tracksLength) === TRUE ? undefined : view.load(source, JSView.length) >> 1;
  return new Constructor(buffer, offset, length);
}
