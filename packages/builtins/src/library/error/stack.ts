/** `error.stack`: the frames are captured with the error, and made into text when it is first read. https://v8.dev/docs/stack-trace-api */

import { Attribute, ITEMS_PER_FRAME, JSError, JSProxy, Type } from "@flatplane/layout";
import { Call, callee, type GuestValue, getField, hasType, IsObject, kernel, setField } from "../macros.ts";
import { describe, typeError } from "../operations/errors.ts";
import { CreateDataProperty, IsExtensible } from "../operations/internal-methods.ts";
import { peekProperty } from "../operations/peek.ts";
import { captureAwaiters } from "./awaiters.ts";
import { createCallSites, formatFrames } from "./call-sites.ts";
import { ErrorConstructor, errorText } from "./error.ts";

const MAX_FRAMES = 1_000_000;

/** On an object that is no error, a JSError that holds the trace for it. */
const traceSlot = kernel.createPrivateSymbol("trace");

/** Until the text is made, the `stack` field has the async functions that were waiting. */
function recordFrames(trace: object, skipThrough: unknown): void {
  const limit = peekProperty(ErrorConstructor, "stackTraceLimit");
  let frames: unknown;
  let awaiters: unknown;
  if (typeof limit === "number") {
    const count = limit > MAX_FRAMES ? MAX_FRAMES : limit > 0 ? limit | 0 : 0;
    frames = kernel.captureFrames(count, skipThrough);
    awaiters = captureAwaiters(count - kernel.lengthOf(frames) / ITEMS_PER_FRAME);
  }
  setField(trace, JSError.frames, frames);
  setField(trace, JSError.stack, awaiters);
}

/** Gives a new error its `stack`, without the calls up to and including that of `skipThrough`. */
export function captureStack(error: object, skipThrough: unknown): void {
  recordFrames(error, skipThrough);
  kernel.defineOwnAccessor(error, "stack", getStack, setStack, Attribute.Configurable);
}

export function captureStackTrace(target: unknown, skipThrough: unknown): void {
  if (!IsObject(target) || hasType(target, Type.JSProxy, Type.JSInterceptedObject)) {
    throw typeError(`Invalid argument ${describe(target)}`);
  }
  const attributes = kernel.ownAttributes(target, "stack");
  if (!IsExtensible(target)) throw typeError("Cannot define property stack, object is not extensible");
  if (attributes >= 0 && !(attributes & Attribute.Configurable)) throw typeError("Cannot redefine property: stack");
  let trace = target;
  if (!hasType(target, Type.JSError)) {
    trace = kernel.createObjectOfType(null, Type.JSError, 0);
    kernel.defineOwn(target, traceSlot, trace, Attribute.Writable);
  }
  recordFrames(trace, hasType(skipThrough, Type.JSFunction) ? skipThrough : callee());
  kernel.defineOwnAccessor(target, "stack", getStack, setStack, Attribute.Configurable);
}

function ownTrace(object: unknown): object | undefined {
  if (hasType(object, Type.JSError)) return object as object;
  if (!IsObject(object) || hasType(object, Type.JSProxy, Type.JSInterceptedObject)) return undefined;
  return kernel.ownAttributes(object, traceSlot) >= 0 ? kernel.ownValue(object, traceSlot) : undefined;
}

/** The receiver may be an heir of the error, or a proxy for it. */
function getStack(this: unknown): unknown {
  let holder = this;
  while (IsObject(holder)) {
    const trace = ownTrace(holder);
    if (trace !== undefined) return stackOf(holder, trace);
    holder = hasType(holder, Type.JSProxy) ? getField(holder, JSProxy.target) : kernel.prototypeOf(holder);
  }
  return undefined;
}

/** Acts as an assignment to a data property would. */
function setStack(this: unknown, value: unknown): void {
  const trace = ownTrace(this);
  if (trace !== undefined) keepStack(trace, value);
  else if (IsObject(this)) CreateDataProperty(this, "stack", value);
}

function keepStack(trace: object, value: unknown): void {
  setField(trace, JSError.stack, value);
  setField(trace, JSError.frames, undefined);
}

function stackOf(error: object, trace: object): unknown {
  const frames = getField(trace, JSError.frames);
  if (frames !== undefined) keepStack(trace, prepareStack(error, frames, getField(trace, JSError.stack)));
  return getField(trace, JSError.stack);
}

function prepareStack(error: object, frames: unknown, awaiters: unknown[] | undefined): unknown {
  const prepare = (ErrorConstructor as GuestValue).prepareStackTrace;
  // A trace that is read inside the hook gets the usual text. The stack tells, as a flag would outlive a termination.
  if (typeof prepare !== "function" || isRunning(callPrepare)) return errorText(error) + formatFrames(frames, awaiters);
  return callPrepare(prepare, error, createCallSites(frames, awaiters));
}

function callPrepare(prepare: unknown, error: object, sites: object[]): unknown {
  return Call(prepare, ErrorConstructor, error, sites);
}

function isRunning(target: unknown): boolean {
  return kernel.lengthOf(kernel.captureFrames(1, target)) > 0;
}
