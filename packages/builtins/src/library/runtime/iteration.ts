/** The steps of `for…of`, `for await`, spread and array patterns, for all but fast arrays. */

import { Symbols } from "@flatplane/layout";
import { appendSpreadEntry, collectRemainingEntry } from "../../kernel/arrays/spread.ts";
import { arrayIteratorAt } from "../array/iterator.ts";
import { CreateAsyncFromSyncIterator } from "../generator/async-from-sync.ts";
import { Call, fastEntry, type GuestValue, hole, host, IsObject, kernel } from "../macros.ts";
import { describeCulprit } from "../operations/calls.ts";
import { shorten, typeError } from "../operations/errors.ts";
import { GetMethod } from "../operations/functions.ts";
import {
  appendRest,
  closeOnThrow,
  GetIteratorDirect,
  GetIteratorFromMethod,
  IteratorClose,
  IteratorSkip,
  notIterable,
  requireIteratorResult,
} from "../operations/iterators.ts";
import { append } from "../operations/lists.ts";

/** GetIterator, but for reading `next`. */
export function OpenIterator(iterable: GuestValue): GuestValue {
  const method = iterable === undefined || iterable === null ? undefined : iterable[Symbols.iterator];
  if (typeof method !== "function") {
    const culprit = host.culpritText();
    throw culprit === undefined ? notIterable(iterable) : typeError(`${shorten(culprit)} is not iterable`);
  }
  const iterator = Call(method, iterable);
  if (!IsObject(iterator)) throw typeError("Result of the Symbol.iterator method is not an object");
  return iterator;
}

export function OpenAsyncIterator(iterable: GuestValue): GuestValue {
  const isNullish = iterable === undefined || iterable === null;
  const asyncMethod = isNullish ? undefined : iterable[Symbols.asyncIterator];
  const isAsync = asyncMethod !== undefined && asyncMethod !== null;
  const method = isAsync || isNullish ? asyncMethod : iterable[Symbols.iterator];
  if (typeof method !== "function") throw typeError(`${describeCulprit(iterable)} is not async iterable`);
  if (!isAsync) {
    const { iterator, next } = GetIteratorFromMethod(iterable, method);
    return CreateAsyncFromSyncIterator(iterator, next);
  }
  const iterator = Call(method, iterable);
  if (!IsObject(iterator)) throw typeError("Result of the Symbol.asyncIterator method is not an object");
  return iterator;
}

/** Generated code keeps a fast array's index in place of the iterator, and the array in place of `next`. */
function iteratorOf(iterator: unknown, next: GuestValue): unknown {
  return typeof iterator === "number" ? arrayIteratorAt(next, iterator) : iterator;
}

export function CloseIteration(iterator: unknown, next: unknown): void {
  IteratorClose(iteratorOf(iterator, next));
}

export function CloseIterationOnThrow(iterator: unknown, next: unknown): void {
  closeOnThrow(iteratorOf(iterator, next), undefined);
}

/** The hole stands for the end. */
export function SkipIteratorValue(iterator: unknown, next: unknown): unknown {
  return IteratorSkip(iterator, next) ? undefined : hole();
}

/** The hole says that the iterator has no such method. */
export function CallIteratorReturn(iterator: unknown): unknown {
  const method = GetMethod(iterator, "return");
  return method === undefined ? hole() : Call(method, iterator);
}

/** The hole stands for the end. */
export function ValueOfIteratorResult(result: GuestValue): unknown {
  return requireIteratorResult(result).done ? hole() : result.value;
}

/** A rest element. For a fast array, `iterator` is an index and `next` is the array. */
export function CollectRemaining(iterator: unknown, next: GuestValue, isDone: boolean): unknown[] {
  fastEntry(collectRemainingEntry);
  const rest: unknown[] = [];
  if (isDone) return rest;
  if (typeof iterator !== "number") appendRest(rest, { iterator, next });
  else for (let index = iterator; index < next.length; index++) append(rest, next[index]);
  return rest;
}

export function AppendSpread(array: unknown[], iterable: unknown): unknown[] {
  fastEntry(appendSpreadEntry);
  if (!kernel.appendIterableArray(array, iterable)) appendRest(array, GetIteratorDirect(OpenIterator(iterable)));
  return array;
}

export function SpreadToArray(iterable: unknown): unknown[] {
  return AppendSpread([], iterable);
}
