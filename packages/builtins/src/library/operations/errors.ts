/** Makes the errors that the library throws, as in `throw typeError("…")`. Messages follow V8's wording. */

import { Executable, ITEMS_PER_FRAME, JSFunction, JSSymbol, SymbolFlag, Type } from "@flatplane/layout";
import { captureStack } from "../error/stack.ts";
import { functionText } from "../function/function.ts";
import {
  ErrorPrototype,
  EvalErrorPrototype,
  RangeErrorPrototype,
  ReferenceErrorPrototype,
  SyntaxErrorPrototype,
  TypeErrorPrototype,
  URIErrorPrototype,
} from "../intrinsics.ts";
import { type GuestValue, getField, hasType, IsObject, kernel } from "../macros.ts";
import { defineHidden } from "./define.ts";
import { peekProperty } from "./peek.ts";

const MAX_DESCRIBED_LENGTH = 128;
const MAX_DESCRIBED_LIMBS = 16;

export function createError(prototype: object, message: string): GuestValue {
  const error = kernel.createObjectOfType(prototype, Type.JSError, 0);
  captureStack(error, undefined);
  defineHidden(error, "message", message);
  return error;
}

export function plainError(message: string): GuestValue {
  return createError(ErrorPrototype, message);
}

export function evalError(message: string): GuestValue {
  return createError(EvalErrorPrototype, message);
}

export function rangeError(message: string): GuestValue {
  return createError(RangeErrorPrototype, message);
}

export function referenceError(message: string): GuestValue {
  return createError(ReferenceErrorPrototype, message);
}

export function syntaxError(message: string): GuestValue {
  return createError(SyntaxErrorPrototype, message);
}

export function typeError(message: string): GuestValue {
  return createError(TypeErrorPrototype, message);
}

export function uriError(message: string): GuestValue {
  return createError(URIErrorPrototype, message);
}

function counterpartFor(callable: unknown, intrinsic: object): GuestValue {
  return kernel.counterpartIn(getField(getField(callable, JSFunction.executable), Executable.realm), intrinsic);
}

/** A TypeError of a function's own realm. */
export function typeErrorOf(callable: unknown, message: string): GuestValue {
  return createError(counterpartFor(callable, TypeErrorPrototype), message);
}

/** For code that runs in no realm of its own, such as a proxy's. It passes over `skipped` visible frames. */
export function callersCounterpart(intrinsic: object, skipped = 0): GuestValue {
  if (!kernel.hasOtherRealms()) return intrinsic;
  const frames = kernel.captureFrames(skipped + 1, undefined);
  const at = skipped * ITEMS_PER_FRAME;
  return at < kernel.lengthOf(frames) ? counterpartFor(kernel.loadItem(frames, at), intrinsic) : intrinsic;
}

export function callersTypeError(message: string, skipped = 0): GuestValue {
  return createError(callersCounterpart(TypeErrorPrototype, skipped), message);
}

/** The error that a LeafError stands for. */
export function createNamedError(name: string, message: string): GuestValue {
  if (name === "TypeError") return typeError(message);
  if (name === "RangeError") return rangeError(message);
  if (name === "SyntaxError") return syntaxError(message);
  if (name === "ReferenceError") return referenceError(message);
  if (name === "EvalError") return evalError(message);
  return name === "URIError" ? uriError(message) : plainError(message);
}

/** `method` is a whole name, such as "Map.prototype.get". */
export function incompatibleReceiver(method: string, receiver: unknown): GuestValue {
  return typeError(`Method ${method} called on incompatible receiver ${describe(receiver)}`);
}

/** Keeps a guest's text from making a message long. */
export function shorten(text: string): string {
  return text.length > MAX_DESCRIBED_LENGTH ? `${kernel.substring(text, 0, MAX_DESCRIBED_LENGTH)}...` : text;
}

/** A short text for any value, found without running guest code. A string is not quoted. */
export function describe(value: unknown): string {
  if (typeof value === "string") return shorten(value);
  if (typeof value === "symbol") {
    const description = shorten(getField<string | undefined>(value, JSSymbol.description) ?? "");
    return kernel.hasSymbolFlag(value, SymbolFlag.PrivateName) ? description : `Symbol(${description})`;
  }
  if (typeof value === "bigint" && kernel.lengthOf(value) > MAX_DESCRIBED_LIMBS) return "a BigInt";
  if (!IsObject(value)) return `${value}`;
  if (typeof value === "function") return shorten(functionText(value));
  if (hasType(value, Type.JSArray)) return "[object Array]";
  if (hasType(value, Type.JSError)) {
    const message = peekText(value, "message");
    return message ? `${peekText(value, "name")}: ${message}` : peekText(value, "name");
  }
  const name = constructorNameOf(value);
  return name ? `#<${name}>` : "[object Object]";
}

/** As `describe`, with a string in double quotes. */
export function describeQuoted(value: unknown): string {
  return typeof value === "string" ? `"${shorten(value)}"` : describe(value);
}

/** Empty when only guest code could tell. */
export function constructorNameOf(object: object): string {
  const maker = peekProperty(object, "constructor");
  return typeof maker === "function" ? peekText(maker, "name") : "";
}

/** A data property that is a string, shortened; otherwise the empty string. */
export function peekText(object: object, key: PropertyKey): string {
  const text = peekProperty(object, key);
  return typeof text === "string" ? shorten(text) : "";
}
