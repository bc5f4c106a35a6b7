/** The methods of Iterator.prototype that give another iterator. */

import { IteratorPrototype } from "../intrinsics.ts";
import { Call, hole } from "../macros.ts";
import { IsIntegralNumber, MAX_SAFE_INTEGER, ToIntegerOrInfinity } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { describeQuoted, rangeError, typeError } from "../operations/errors.ts";
import {
  closeOnThrow,
  IteratorClose,
  IteratorCloseAll,
  type IteratorRecord,
  IteratorSkip,
  IteratorStepValue,
} from "../operations/iterators.ts";
import { append, sliceList } from "../operations/lists.ts";
import { createHelper, openReceiver, openWithCallback, type Step, stepperOf } from "./helper.ts";
import { GetIteratorFlattenable } from "./iterator.ts";

const MAX_GROUP_SIZE = 4294967295;

function helperOver(iterator: unknown, step: Step): unknown {
  return createHelper(step, () => IteratorClose(iterator));
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.map */
function map(this: unknown, mapper: unknown): unknown {
  const { iterator, next } = openWithCallback(this, "map", mapper);
  const step = stepperOf(iterator, next);
  let index = 0;
  return helperOver(iterator, () => {
    const value = step(iterator, next);
    if (value === hole()) return value;
    try {
      return Call(mapper, undefined, value, index++);
    } catch (error) {
      throw closeOnThrow(iterator, error);
    }
  });
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.filter */
function filter(this: unknown, predicate: unknown): unknown {
  const { iterator, next } = openWithCallback(this, "filter", predicate);
  const step = stepperOf(iterator, next);
  let index = 0;
  return helperOver(iterator, () => {
    for (;;) {
      const value = step(iterator, next);
      try {
        if (value === hole() || Call(predicate, undefined, value, index++)) return value;
      } catch (error) {
        throw closeOnThrow(iterator, error);
      }
    }
  });
}

function toLimit(limit: unknown): number {
  const number = +(limit as number);
  if (!(number > -1)) throw rangeError(`${number} must be positive`);
  if (number > MAX_SAFE_INTEGER && number !== Infinity) throw rangeError(`${number} is too large a count`);
  return ToIntegerOrInfinity(number);
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.take */
function take(this: unknown, limit: unknown): unknown {
  let remaining = 0;
  const { iterator, next } = openReceiver(this, "take", () => {
    remaining = toLimit(limit);
  });
  const step = stepperOf(iterator, next);
  return helperOver(iterator, () => {
    if (--remaining >= 0) return step(iterator, next);
    IteratorClose(iterator);
    return hole();
  });
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.drop */
function drop(this: unknown, limit: unknown): unknown {
  let remaining = 0;
  const { iterator, next } = openReceiver(this, "drop", () => {
    remaining = toLimit(limit);
  });
  const step = stepperOf(iterator, next);
  return helperOver(iterator, () => {
    for (; remaining; remaining--) if (!IteratorSkip(iterator, next)) return hole();
    return step(iterator, next);
  });
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.flatmap */
function flatMap(this: unknown, mapper: unknown): unknown {
  const outer = openWithCallback(this, "flatMap", mapper);
  let inner: IteratorRecord | undefined;
  let index = 0;
  const step = (): unknown => {
    for (;;) {
      const source = inner === undefined ? IteratorStepValue(outer.iterator, outer.next) : undefined;
      if (source === hole()) return source;
      try {
        inner ??= GetIteratorFlattenable(Call(mapper, undefined, source, index++), false);
        const value = IteratorStepValue(inner.iterator, inner.next);
        if (value !== hole()) return value;
      } catch (error) {
        throw closeOnThrow(outer.iterator, error);
      }
      inner = undefined;
    }
  };
  return createHelper(step, () => IteratorCloseAll([outer, inner]));
}

function requireGroupSize(size: unknown): void {
  if (!IsIntegralNumber(size)) throw typeError(`The size ${describeQuoted(size)} is not an integer`);
  if (size < 1 || size > MAX_GROUP_SIZE) throw rangeError(`The size ${size} is out of range`);
}

/** Fills a list up to `size`, and says whether the iterator had enough. */
export function fillGroup(group: unknown[], size: number, record: IteratorRecord): boolean {
  while (group.length < size) {
    const value = IteratorStepValue(record.iterator, record.next);
    if (value === hole()) return false;
    append(group, value);
  }
  return true;
}

/** A helper that may give one last, short group after its source has ended, and then has nothing to close. */
function groupsOver(record: IteratorRecord, size: number, overlaps: boolean, allowsShort: boolean): unknown {
  let previous: unknown[] = [];
  let exhausted = false;
  const step = (): unknown => {
    if (exhausted) return hole();
    const isFirst = previous.length === 0;
    const group = isFirst ? [] : sliceList(previous, 1);
    exhausted = !fillGroup(group, size, record);
    if (exhausted) return allowsShort && isFirst && group.length > 0 ? group : hole();
    if (!overlaps) return group;
    previous = group;
    return sliceList(group);
  };
  return createHelper(step, () => {
    if (!exhausted) IteratorClose(record.iterator);
  });
}

/** https://tc39.es/proposal-iterator-chunking/#sec-iterator.prototype.chunks */
function chunks(this: unknown, size: number): unknown {
  return groupsOver(
    openReceiver(this, "chunks", () => requireGroupSize(size)),
    size,
    false,
    true,
  );
}

/** https://tc39.es/proposal-iterator-chunking/#sec-iterator.prototype.windows */
function windows(this: unknown, size: number, undersized: unknown = "only-full"): unknown {
  const record = openReceiver(this, "windows", () => {
    requireGroupSize(size);
    if (undersized !== "only-full" && undersized !== "allow-partial") {
      throw typeError(`${describeQuoted(undersized)} is neither "only-full" nor "allow-partial"`);
    }
  });
  return groupsOver(record, size, true, undersized === "allow-partial");
}

defineMethods(IteratorPrototype, { map, filter, take, drop, flatMap, chunks, windows });
