/** The functions of Iterator that make one iterator of several. */

import { Attribute, Symbols } from "@flatplane/layout";
import { OrdinaryObjectCreate } from "../intrinsics.ts";
import { type GuestValue, hole, IsObject } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { describeQuoted, typeError } from "../operations/errors.ts";
import { GetMethod } from "../operations/functions.ts";
import { GetOwnProperty, OwnPropertyKeys } from "../operations/internal-methods.ts";
import {
  closeAllOnThrow,
  closeOnThrow,
  GetIterator,
  GetIteratorFromMethod,
  IteratorClose,
  IteratorCloseAll,
  type IteratorRecord,
  IteratorSkip,
  IteratorStepValue,
} from "../operations/iterators.ts";
import { append } from "../operations/lists.ts";
import { optionOf } from "../operations/options.ts";
import { createHelper } from "./helper.ts";
import { GetIteratorFlattenable, IteratorConstructor } from "./iterator.ts";
import { fillGroup } from "./lazy.ts";

/** An iterator that has ended or failed leaves undefined in its place. */
type OpenIterators = (IteratorRecord | undefined)[];

/** https://tc39.es/ecma262/#sec-iterator.concat */
function concat(...items: unknown[]): unknown {
  const methods: unknown[] = [];
  for (let index = 0; index < items.length; index++) {
    const method = IsObject(items[index]) ? GetMethod(items[index], Symbols.iterator) : undefined;
    if (method === undefined) throw typeError(`${describeQuoted(items[index])} is not an iterable object`);
    append(methods, method);
  }
  let position = 0;
  let current: IteratorRecord | undefined;
  const step = (): unknown => {
    for (; position < items.length; position++) {
      current ??= GetIteratorFromMethod(items[position], methods[position]);
      const value = IteratorStepValue(current.iterator, current.next);
      if (value !== hole()) return value;
      current = undefined;
    }
    return hole();
  };
  return createHelper(step, () => IteratorCloseAll([current]));
}

interface ZipOptions {
  readonly mode: "shortest" | "longest" | "strict";
  readonly padding: GuestValue;
}

function readZipOptions(iterables: unknown, options: GuestValue): ZipOptions {
  if (!IsObject(iterables)) throw typeError(`Cannot zip ${describeQuoted(iterables)}, which is not an object`);
  const given = optionOf(options, "mode");
  const mode = given === undefined ? "shortest" : given;
  if (mode !== "shortest" && mode !== "longest" && mode !== "strict")
    throw typeError(`Invalid mode: ${describeQuoted(mode)}`);
  const padding = mode === "longest" ? options.padding : undefined;
  if (padding !== undefined && !IsObject(padding)) throw typeError("The padding must be an object");
  return { mode, padding };
}

/** Checks that the iterators after the first end with it. */
function requireAllEnded(open: OpenIterators): void {
  for (let index = 1; index < open.length; index++) {
    const record = open[index]!;
    open[index] = undefined;
    if (!IteratorSkip(record.iterator, record.next)) continue;
    open[index] = record;
    throw unequalLengths();
  }
}

function unequalLengths(): unknown {
  return typeError("The iterators of a strict zip have different lengths");
}

/** https://tc39.es/proposal-joint-iteration/#sec-IteratorZip */
function IteratorZip(
  open: OpenIterators,
  mode: ZipOptions["mode"],
  padding: unknown[],
  finish: (row: unknown[]) => unknown,
): unknown {
  let openCount = open.length;
  const readRow = (): unknown[] | undefined => {
    const row: unknown[] = [];
    for (let index = 0; index < open.length; index++) {
      const record = open[index];
      open[index] = undefined;
      const value = record === undefined ? hole() : IteratorStepValue(record.iterator, record.next);
      if (value !== hole()) {
        open[index] = record;
        append(row, value);
      } else if (mode === "longest") {
        if (record !== undefined && --openCount === 0) return undefined;
        append(row, index < padding.length ? padding[index] : undefined);
      } else {
        if (mode === "strict" && index > 0) throw unequalLengths();
        if (mode === "strict") requireAllEnded(open);
        return undefined;
      }
    }
    return openCount === 0 ? undefined : row;
  };
  const step = (): unknown => {
    const row = closingAllOnThrow(open, readRow);
    if (row !== undefined) return finish(row);
    IteratorCloseAll(open);
    return hole();
  };
  return createHelper(step, () => IteratorCloseAll(open));
}

function closingAllOnThrow<Result>(open: OpenIterators, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw closeAllOnThrow(open, open.length, error);
  }
}

/** At most `count` values. */
function readPadding(iterable: unknown, count: number): unknown[] {
  const padding: unknown[] = [];
  if (iterable === undefined) return padding;
  const record = GetIterator(iterable);
  if (fillGroup(padding, count, record)) IteratorClose(record.iterator);
  return padding;
}

/** https://tc39.es/proposal-joint-iteration/#sec-iterator.zip */
function zip(iterables: unknown, options: unknown = undefined): unknown {
  const { mode, padding } = readZipOptions(iterables, options);
  const open: OpenIterators = [];
  const input = GetIterator(iterables);
  for (;;) {
    const iterable = closingAllOnThrow(open, () => IteratorStepValue(input.iterator, input.next));
    if (iterable === hole()) break;
    try {
      append(open, GetIteratorFlattenable(iterable, false));
    } catch (error) {
      throw closeOnThrow(input.iterator, closeAllOnThrow(open, open.length, error));
    }
  }
  return IteratorZip(
    open,
    mode,
    closingAllOnThrow(open, () => readPadding(padding, open.length)),
    (row) => row,
  );
}

/** https://tc39.es/proposal-joint-iteration/#sec-iterator.zipkeyed */
function zipKeyed(iterables: GuestValue, options: unknown = undefined): unknown {
  const { mode, padding } = readZipOptions(iterables, options);
  const open: OpenIterators = [];
  const keys: PropertyKey[] = [];
  const pads: unknown[] = [];
  closingAllOnThrow(open, () => {
    const allKeys = OwnPropertyKeys(iterables);
    for (let index = 0; index < allKeys.length; index++) {
      const descriptor = GetOwnProperty(iterables, allKeys[index]);
      if (descriptor === undefined || (descriptor.attributes & Attribute.Enumerable) === 0) continue;
      const iterable = iterables[allKeys[index]];
      if (iterable === undefined) continue;
      append(keys, allKeys[index]);
      append(open, GetIteratorFlattenable(iterable, false));
    }
    if (padding !== undefined) for (let index = 0; index < keys.length; index++) append(pads, padding[keys[index]]);
  });
  return IteratorZip(open, mode, pads, (row) => {
    const result = OrdinaryObjectCreate(null);
    for (let index = 0; index < keys.length; index++) result[keys[index]] = row[index];
    return result;
  });
}

defineMethods(IteratorConstructor, { concat, zip, zipKeyed });
