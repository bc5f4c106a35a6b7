/** https://tc39.es/ecma262/#sec-generator-objects */

import { Cell, JSGenerator, Type } from "@flatplane/layout";
import { GeneratorFunctionPrototype, GeneratorPrototype, runningMark } from "../intrinsics.ts";
import { Call, callee, type GuestValue, getField, hasType, hole, kernel, setField } from "../macros.ts";
import { defineMethods, defineToStringTag } from "../operations/define.ts";
import { incompatibleReceiver, typeError } from "../operations/errors.ts";
import { GetMethod } from "../operations/functions.ts";
import { IteratorClose, requireIteratorResult } from "../operations/iterators.ts";
import { CreateDynamicFunction } from "../runtime/eval.ts";
import { OpenIterator } from "../runtime/iteration.ts";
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

export function CreateGenerator(target: unknown, size: number): object {
  return createGeneratorObject(target, GeneratorPrototype, Type.JSGenerator, size);
}

/** Starts a `yield*`. While `pending` has a generator, or the record of any other iterator, that answers instead. */
export function GeneratorDelegate(generator: object, iterable: unknown): void {
  const iterator = OpenIterator(iterable);
  const next = iterator.next;
  const isGenerator = next === GeneratorNext && hasType(iterator, Type.JSGenerator);
  setField(generator, JSGenerator.pending, isGenerator ? iterator : { iterator, next });
}

export function missingThrowMethod(): GuestValue {
  return typeError("The iterator does not provide a 'throw' method");
}

/** The result of the delegate's method for a mode, or the hole if it has no `return`. */
function forward(delegate: GuestValue, value: unknown, mode: Mode): GuestValue {
  const iterator = hasType(delegate, Type.JSGenerator) ? delegate : delegate.iterator;
  const method = mode === NEXT ? delegate.next : GetMethod(iterator, mode === THROW ? "throw" : "return");
  if (method !== undefined || mode === NEXT) return requireIteratorResult(Call(method, iterator, value));
  if (mode === RETURN) return hole();
  IteratorClose(iterator);
  throw missingThrowMethod();
}

/** https://tc39.es/ecma262/#sec-generatorresume and its abrupt twin. */
function resume(generator: unknown, sent: unknown, how: Mode): unknown {
  if (!hasType(generator, Type.JSGenerator)) {
    const method = how === NEXT ? "next" : how === THROW ? "throw" : "return";
    throw incompatibleReceiver(`[Generator].prototype.${method}`, generator);
  }
  let value = sent;
  let mode = how;
  for (;;) {
    const point = getField(generator, JSGenerator.resumePoint);
    if (point < Point.Start || (mode !== NEXT && point === Point.Start)) {
      if (point === getField(runningMark, Cell.value)) throw typeError("Generator is already running");
      finishActivation(generator);
      if (mode === THROW) throw value;
      return { value: mode === RETURN ? value : undefined, done: true };
    }

    const delegate = getField(generator, JSGenerator.pending);
    if (delegate !== undefined) {
      setField(generator, JSGenerator.state, point);
      setField(generator, JSGenerator.resumePoint, getField(runningMark, Cell.value));
      try {
        const isGenerator = mode === NEXT && hasType(delegate, Type.JSGenerator);
        const result = isGenerator ? resume(delegate, value, NEXT) : forward(delegate, value, mode);
        if (result !== hole()) {
          if (!result.done) return result;
          value = result.value;
        }
        if (mode === THROW) mode = NEXT;
      } catch (error) {
        value = error;
        mode = THROW;
      } finally {
        setField(generator, JSGenerator.resumePoint, point);
      }
      setField(generator, JSGenerator.pending, undefined);
    }

    try {
      value = resumeActivation(generator, value, mode);
    } catch (error) {
      finishActivation(generator);
      throw error;
    }
    const done = getField(generator, JSGenerator.resumePoint) < Point.Start;
    if (done) finishActivation(generator);
    if (getField(generator, JSGenerator.pending) === undefined) return { value, done };
    value = undefined;
    mode = NEXT;
  }
}

function isDelegating(generator: unknown): boolean {
  return hasType(generator, Type.JSGenerator) && getField(generator, JSGenerator.pending) !== undefined;
}

/**
 * `next` that goes straight to the innermost of nested `yield*`s, and comes back up only as far as they end.
 * A stack trace finds them through its receiver.
 */
function resumeInnermost(this: unknown, sent: unknown): unknown {
  if (!isDelegating(this) || getField(this, JSGenerator.resumePoint) < Point.Start) return resume(this, sent, NEXT);
  let generator = kernel.enterDelegates(this);
  let value = sent;
  let mode: Mode = NEXT;
  let result: GuestValue;
  while (generator !== this) {
    try {
      result ??= resume(generator, value, mode);
      if (kernel.isPlainlyUnfinished(result)) {
        kernel.leaveDelegates(this, generator, true);
        return result;
      }
      if (result.done) {
        value = result.value;
        mode = NEXT;
        result = undefined;
      }
    } catch (error) {
      value = error;
      mode = THROW;
      result = undefined;
    }
    generator = kernel.leaveDelegates(this, generator, false);
    if (result === undefined) setField(generator, JSGenerator.pending, undefined);
  }
  return result ?? resume(this, value, mode);
}

/**
 * `next` for a loop: the value, or the hole at the end. It makes no result object unless a `yield*` is running.
 * https://tc39.es/ecma262/#sec-iteratorstepvalue
 */
export function stepGenerator(generator: unknown): unknown {
  const point = kernel.beginStep(generator);
  if (point !== undefined) {
    try {
      const value = Call(getField(generator, JSGenerator.function), hole(), generator, point, undefined, NEXT);
      if (kernel.isAtYield(generator)) return value;
    } catch (error) {
      finishActivation(generator);
      throw error;
    }
    if (getField(generator, JSGenerator.resumePoint) < Point.Start) {
      finishActivation(generator);
      return hole();
    }
  }
  const result: GuestValue = Call(resumeInnermost, generator, undefined);
  return result.done ? hole() : result.value;
}

export function GeneratorNext(this: unknown, value: unknown): unknown {
  return isDelegating(this) ? Call(resumeInnermost, this, value) : resume(this, value, NEXT);
}

function returnValue(this: unknown, value: unknown): unknown {
  return resume(this, value, RETURN);
}

function throwError(this: unknown, error: unknown): unknown {
  return resume(this, error, THROW);
}

function GeneratorFunction(...texts: unknown[]): unknown {
  return CreateDynamicFunction(new.target ?? callee(), "function*", texts);
}

defineFunctionKind(GeneratorFunction, "GeneratorFunction", GeneratorFunctionPrototype, GeneratorPrototype);
defineMethods(GeneratorPrototype, { next: GeneratorNext, return: returnValue, throw: throwError });
defineToStringTag(GeneratorPrototype, "Generator");
