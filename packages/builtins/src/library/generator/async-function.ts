/** https://tc39.es/ecma262/#sec-async-function-objects Each step gives the function's promise, for it to return. */

import { JSGenerator, Type } from "@flatplane/layout";
import { AsyncFunctionPrototype } from "../intrinsics.ts";
import { Call, callee, getField, hole, kernel, setField } from "../macros.ts";
import { awaitValue, NewPromise, RejectPromise, ResolvePromise } from "../promise/operations.ts";
import { CreateDynamicFunction } from "../runtime/eval.ts";
import { defineFunctionKind, resumeActivation, THROW } from "./activation.ts";

export function CreateAsyncActivation(target: unknown, size: number): object {
  const activation = kernel.createActivation(null, Type.JSAsyncActivation, target, size);
  setField(activation, JSGenerator.pending, kernel.createPromise());
  return activation;
}

function continueWithValue(activation: unknown, value: unknown): void {
  Call(
    getField(activation, JSGenerator.function),
    hole(),
    activation,
    getField(activation, JSGenerator.resumePoint),
    value,
  );
}

function continueWithError(activation: unknown, error: unknown): void {
  resumeActivation(activation, error, THROW);
}

export function AsyncFunctionAwait(activation: unknown, value: unknown): object {
  awaitValue(value, continueWithValue, continueWithError, activation);
  return getField(activation, JSGenerator.pending);
}

export function AsyncFunctionResolve(activation: unknown, value: unknown): object {
  const promise = getField(activation, JSGenerator.pending);
  ResolvePromise(promise, value);
  return promise;
}

export function AsyncFunctionReject(activation: unknown, error: unknown): object {
  const promise = getField(activation, JSGenerator.pending);
  RejectPromise(promise, error);
  return promise;
}

/** For a function that never awaits, and so has no activation. */
export function AsyncFunctionResult(value: unknown): object {
  const promise = kernel.createPromise();
  ResolvePromise(promise, value);
  return promise;
}

export function AsyncFunctionFailure(error: unknown): object {
  const promise = NewPromise();
  RejectPromise(promise, error);
  return promise;
}

function AsyncFunction(...texts: unknown[]): unknown {
  return CreateDynamicFunction(new.target ?? callee(), "async function", texts);
}

defineFunctionKind(AsyncFunction, "AsyncFunction", AsyncFunctionPrototype, undefined);
