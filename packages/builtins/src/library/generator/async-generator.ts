/**
 * https://tc39.es/ecma262/#sec-asyncgenerator-objects
 * The body suspends at each `await`, `yield` and `yield*`, having arranged for one of the continuations here to run.
 */

import { Cell, JSGenerator, Type } from "@flatplane/layout";
import { AsyncGeneratorFunctionPrototype, AsyncGeneratorPrototype, runningMark } from "../intrinsics.ts";
import { Call, callee, type GuestValue, getField, hasType, IsObject, setField } from "../macros.ts";
import { defineMethods, defineToStringTag } from "../operations/define.ts";
import { describe, typeError } from "../operations/errors.ts";
import { GetMethod } from "../operations/functions.ts";
import {
  GetIteratorDirect,
  type IteratorRecord,
  notIteratorResult,
  requireIteratorResult,
} from "../operations/iterators.ts";
import { append, removeFirst } from "../operations/lists.ts";
import { awaitValue, NewPromise, RejectPromise, ResolvePromise } from "../promise/operations.ts";
import { CreateDynamicFunction } from "../runtime/eval.ts";
import { OpenAsyncIterator } from "../runtime/iteration.ts";
import {
  createGeneratorObject,
  defineFunctionKind,
  finishActivation,
  type Mode,
  NEXT,
  Point,
  RETURN,
  resumeActivation,
  THROW,
} from "./activation.ts";
import { missingThrowMethod } from "./generator.ts";

interface Request {
  readonly mode: Mode;
  readonly value: unknown;
  readonly promise: object;
}

interface Driver {
  readonly generator: object;
  /** The first is being answered. */
  readonly queue: Request[];
  /** It is running or awaiting, so a new request must wait. */
  isBusy: boolean;
  /** The iterator of a `yield*`. */
  delegate: IteratorRecord | undefined;
  /** How the body goes on when the delegate is done. */
  afterDelegate: Mode;
}

export function CreateAsyncGenerator(target: unknown, size: number): object {
  const generator = createGeneratorObject(target, AsyncGeneratorPrototype, Type.JSAsyncGenerator, size);
  const driver: Driver = { generator, queue: [], isBusy: false, delegate: undefined, afterDelegate: NEXT };
  setField(generator, JSGenerator.pending, driver);
  return generator;
}

function resume(driver: Driver, value: unknown, mode: Mode): void {
  const { generator } = driver;
  let result: unknown;
  driver.delegate = undefined;
  try {
    result = resumeActivation(generator, value, mode);
  } catch (error) {
    finishActivation(generator);
    failRequest(driver, error);
    return;
  }
  if (getField(generator, JSGenerator.resumePoint) >= Point.Start) return;
  finishActivation(generator);
  finishRequest(driver, result);
}

function resumeWithValue(driver: Driver, value: unknown): void {
  resume(driver, value, NEXT);
}

function resumeWithError(driver: Driver, error: unknown): void {
  resume(driver, error, THROW);
}

function resumeWithReturn(driver: Driver, value: unknown): void {
  resume(driver, value, RETURN);
}

function yieldToRequest(driver: Driver, value: unknown): void {
  ResolvePromise(removeFirst(driver.queue).promise, { value, done: false });
  serve(driver);
}

function finishRequest(driver: Driver, value: unknown): void {
  ResolvePromise(removeFirst(driver.queue).promise, { value, done: true });
  serve(driver);
}

function failRequest(driver: Driver, error: unknown): void {
  RejectPromise(removeFirst(driver.queue).promise, error);
  serve(driver);
}

/** Starts on the first request, if there is one. Those of a finished generator are answered here. */
function serve(driver: Driver): void {
  const { generator, queue } = driver;
  while (queue.length > 0) {
    const { mode, value, promise } = queue[0];
    driver.isBusy = true;
    const point = getField(generator, JSGenerator.resumePoint);
    if (point !== Point.Finished && (point !== Point.Start || mode === NEXT)) {
      deliver(driver, value, mode);
      return;
    }
    finishActivation(generator);
    try {
      if (mode === THROW) throw value;
      if (mode === RETURN) {
        awaitValue(value, finishRequest, failRequest, driver);
        return;
      }
      ResolvePromise(promise, { value: undefined, done: true });
    } catch (error) {
      RejectPromise(promise, error);
    }
    removeFirst(queue);
  }
  driver.isBusy = false;
}

/** https://tc39.es/ecma262/#sec-asyncgeneratorunwrapyieldresumption */
function deliver(driver: Driver, value: unknown, mode: Mode): void {
  if (mode !== RETURN) {
    receive(driver, value, mode);
    return;
  }
  try {
    awaitValue(value, receiveReturn, receiveError, driver);
  } catch (error) {
    receiveError(driver, error);
  }
}

function receiveReturn(driver: Driver, value: unknown): void {
  receive(driver, value, RETURN);
}

function receiveError(driver: Driver, error: unknown): void {
  receive(driver, error, THROW);
}

function receive(driver: Driver, value: unknown, mode: Mode): void {
  if (driver.delegate === undefined) {
    resume(driver, value, mode);
    return;
  }
  try {
    askDelegate(driver, driver.delegate, value, mode);
  } catch (error) {
    resumeWithError(driver, error);
  }
}

/** One round of `yield*`. What it throws belongs to the body. */
function askDelegate(driver: Driver, { iterator, next }: IteratorRecord, value: unknown, mode: Mode): void {
  const method = mode === NEXT ? next : GetMethod(iterator, mode === THROW ? "throw" : "return");
  driver.afterDelegate = mode === RETURN ? RETURN : NEXT;
  if (method !== undefined || mode === NEXT)
    awaitValue(Call(method, iterator, value), hearDelegate, resumeWithError, driver);
  else if (mode === RETURN) awaitValue(value, resumeWithReturn, resumeWithError, driver);
  else {
    const close = GetMethod(iterator, "return");
    if (close === undefined) throw missingThrowMethod();
    awaitValue(Call(close, iterator), failAfterClosing, resumeWithError, driver);
  }
}

function failAfterClosing(driver: Driver, result: unknown): void {
  resumeWithError(driver, IsObject(result) ? missingThrowMethod() : notIteratorResult(result));
}

function hearDelegate(driver: Driver, result: GuestValue): void {
  let done: unknown;
  let value: unknown;
  try {
    done = requireIteratorResult(result).done;
    value = result.value;
  } catch (error) {
    resumeWithError(driver, error);
    return;
  }
  if (done) resume(driver, value, driver.afterDelegate);
  else yieldToRequest(driver, value);
}

export function AsyncGeneratorAwait(generator: object, value: unknown): void {
  awaitValue(value, resumeWithValue, resumeWithError, getField(generator, JSGenerator.pending));
}

export function AsyncGeneratorYield(generator: object, value: unknown): void {
  awaitValue(value, yieldToRequest, resumeWithError, getField(generator, JSGenerator.pending));
}

export function AsyncGeneratorDelegate(generator: object, iterable: unknown): void {
  const driver = getField<Driver>(generator, JSGenerator.pending);
  const delegate = GetIteratorDirect(OpenAsyncIterator(iterable));
  askDelegate(driver, delegate, undefined, NEXT);
  driver.delegate = delegate;
}

/** https://tc39.es/ecma262/#sec-asyncgeneratorenqueue */
function enqueue(generator: unknown, value: unknown, mode: Mode, method: string): object {
  const promise = NewPromise();
  if (!hasType(generator, Type.JSAsyncGenerator)) {
    RejectPromise(promise, typeError(`${method} method called on incompatible receiver ${describe(generator)}`));
    return promise;
  }
  const driver = getField<Driver>(generator, JSGenerator.pending);
  const point = getField(generator, JSGenerator.resumePoint);
  if (point < Point.Finished && point !== getField(runningMark, Cell.value)) {
    // It was terminated as it ran.
    finishActivation(generator);
    driver.queue.length = 0;
    driver.isBusy = false;
  }
  append(driver.queue, { mode, value, promise });
  if (!driver.isBusy) serve(driver);
  return promise;
}

function AsyncGeneratorFunction(...texts: unknown[]): unknown {
  return CreateDynamicFunction(new.target ?? callee(), "async function*", texts);
}

defineFunctionKind(
  AsyncGeneratorFunction,
  "AsyncGeneratorFunction",
  AsyncGeneratorFunctionPrototype,
  AsyncGeneratorPrototype,
);
defineMethods(AsyncGeneratorPrototype, {
  next(this: unknown, value: unknown): object {
    return enqueue(this, value, NEXT, "next");
  },
  return(this: unknown, value: unknown): object {
    return enqueue(this, value, RETURN, "return");
  },
  throw(this: unknown, error: unknown): object {
    return enqueue(this, error, THROW, "throw");
  },
});
defineToStringTag(AsyncGeneratorPrototype, "AsyncGenerator");
