import { Symbols } from "@flatplane/layout";
import { CreateAsyncFromSyncIterator } from "../generator/async-from-sync.ts";
import { Call, Construct, type GuestValue } from "../macros.ts";
import { LengthOfArrayLike, ToObject } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { GetMethod, IsConstructor, requireCallable } from "../operations/functions.ts";
import { GetIteratorFromMethod, requireIteratorResult } from "../operations/iterators.ts";
import { ArrayConstructor, createResult } from "./constructor.ts";
import { defineElement } from "./operations.ts";

/** https://tc39.es/ecma262/#sec-array.fromasync */
function fromAsync(
  this: unknown,
  items: GuestValue,
  mapper: unknown = undefined,
  thisArg: unknown = undefined,
): unknown {
  const collect = async (): Promise<unknown> => {
    if (mapper !== undefined) requireCallable(mapper);
    const asyncMethod = GetMethod(items, Symbols.asyncIterator);
    const method = asyncMethod ?? GetMethod(items, Symbols.iterator);
    if (method === undefined) {
      const source = ToObject(items);
      const length = LengthOfArrayLike(source);
      const array = createResult(this, length);
      for (let index = 0; index < length; index++) {
        const value = await source[index];
        defineElement(array, index, mapper === undefined ? value : await Call(mapper, thisArg, value, index));
      }
      array.length = length;
      return array;
    }
    const record = GetIteratorFromMethod(items, method);
    const iterator =
      asyncMethod === undefined ? CreateAsyncFromSyncIterator(record.iterator, record.next) : record.iterator;
    const next = asyncMethod === undefined ? iterator.next : record.next;
    const array = IsConstructor(this) ? Construct(this, this) : [];
    for (let index = 0; ; index++) {
      const result = requireIteratorResult(await Call(next, iterator));
      if (result.done) {
        array.length = index;
        return array;
      }
      const value = result.value;
      try {
        defineElement(array, index, mapper === undefined ? value : await Call(mapper, thisArg, value, index));
      } catch (error) {
        try {
          const close = GetMethod(iterator, "return");
          if (close !== undefined) await Call(close, iterator);
        } catch {
          // The first error wins.
        }
        throw error;
      }
    }
  };
  return collect();
}

defineMethods(ArrayConstructor, { fromAsync });
