/** https://tc39.es/ecma262/#sec-error-objects */

import { Attribute, Type } from "@flatplane/layout";
import {
  AggregateErrorPrototype,
  ErrorPrototype,
  EvalErrorPrototype,
  RangeErrorPrototype,
  ReferenceErrorPrototype,
  SuppressedErrorPrototype,
  SyntaxErrorPrototype,
  TypeErrorPrototype,
  URIErrorPrototype,
} from "../intrinsics.ts";
import { callee, type GuestValue, hasType, IsObject, kernel } from "../macros.ts";
import { defineConstructor, defineGlobal, defineHidden, defineMethods } from "../operations/define.ts";
import { createError, incompatibleReceiver } from "../operations/errors.ts";
import { OrdinaryCreateFromConstructor } from "../operations/functions.ts";
import { IterableToList } from "../operations/iterators.ts";
import { captureStack, captureStackTrace } from "./stack.ts";

const DEFAULT_STACK_TRACE_LIMIT = 10;

/** The steps that every error's constructor shares. The trace leaves out the constructors that are running. */
function constructError(maker: unknown, prototype: object, message: unknown, options: GuestValue): GuestValue {
  const error = OrdinaryCreateFromConstructor(maker, prototype, Type.JSError);
  captureStack(error, maker);
  if (message !== undefined) defineHidden(error, "message", `${message}`);
  if (IsObject(options) && "cause" in options) defineHidden(error, "cause", options.cause);
  return error;
}

export function ErrorConstructor(message: unknown, options: unknown = undefined): unknown {
  return constructError(new.target ?? callee(), ErrorPrototype, message, options);
}

function AggregateErrorConstructor(errors: unknown, message: unknown, options: unknown = undefined): unknown {
  const error = constructError(new.target ?? callee(), AggregateErrorPrototype, message, options);
  defineHidden(error, "errors", IterableToList(errors));
  return error;
}

export function createAggregateError(errors: unknown[], message: string): GuestValue {
  const error = createError(AggregateErrorPrototype, message);
  defineHidden(error, "errors", errors);
  return error;
}

function SuppressedError(latest: unknown, suppressed: unknown, message: unknown): unknown {
  const error = constructError(new.target ?? callee(), SuppressedErrorPrototype, message, undefined);
  defineHidden(error, "error", latest);
  defineHidden(error, "suppressed", suppressed);
  return error;
}

/** For when disposing throws `latest` while `suppressed` is already being thrown. */
export function createSuppressedError(latest: unknown, suppressed: unknown): GuestValue {
  return SuppressedError(latest, suppressed, "An error was suppressed during disposal");
}

function nativeError(prototype: object): object {
  return function (this: unknown, message: unknown, options: unknown = undefined): unknown {
    return constructError(new.target ?? callee(), prototype, message, options);
  };
}

function isError(value: unknown): boolean {
  return hasType(value, Type.JSError);
}

/** https://tc39.es/ecma262/#sec-error.prototype.tostring */
export function errorText(error: GuestValue): string {
  const givenName = error.name;
  const name = givenName === undefined ? "Error" : `${givenName}`;
  const givenMessage = error.message;
  const message = givenMessage === undefined ? "" : `${givenMessage}`;
  return name === "" ? message : message === "" ? name : `${name}: ${message}`;
}

function errorToString(this: unknown): string {
  if (!IsObject(this)) throw incompatibleReceiver("Error.prototype.toString", this);
  return errorText(this);
}

function defineError(maker: object, name: string, prototype: object): void {
  if (maker !== ErrorConstructor) kernel.changePrototype(maker, ErrorConstructor);
  defineConstructor(maker, name, prototype);
  defineHidden(prototype, "name", name);
  defineHidden(prototype, "message", "");
  defineGlobal(name, maker);
}

defineError(ErrorConstructor, "Error", ErrorPrototype);
defineMethods(ErrorConstructor, { captureStackTrace, isError });
kernel.defineOwn(ErrorConstructor, "stackTraceLimit", DEFAULT_STACK_TRACE_LIMIT, Attribute.Default);
defineMethods(ErrorPrototype, { toString: errorToString });

defineError(AggregateErrorConstructor, "AggregateError", AggregateErrorPrototype);
defineError(nativeError(EvalErrorPrototype), "EvalError", EvalErrorPrototype);
defineError(nativeError(RangeErrorPrototype), "RangeError", RangeErrorPrototype);
defineError(nativeError(ReferenceErrorPrototype), "ReferenceError", ReferenceErrorPrototype);
defineError(SuppressedError, "SuppressedError", SuppressedErrorPrototype);
defineError(nativeError(SyntaxErrorPrototype), "SyntaxError", SyntaxErrorPrototype);
defineError(nativeError(TypeErrorPrototype), "TypeError", TypeErrorPrototype);
defineError(nativeError(URIErrorPrototype), "URIError", URIErrorPrototype);
