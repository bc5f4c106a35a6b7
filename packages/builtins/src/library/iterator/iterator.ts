/** https://tc39.es/ecma262/#sec-iterator-objects */

import { JSRecordHolder, Symbols, Type } from "@flatplane/layout";
import { receiverEntry } from "../../kernel/iterators.ts";
import { IteratorPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, fastEntry, type GuestValue, getField, hasType, IsObject, kernel, setField } from "../macros.ts";
import { defineAccessor, defineConstructor, defineGlobal, defineMethods } from "../operations/define.ts";
import { describe, describeQuoted, incompatibleReceiver, typeError } from "../operations/errors.ts";
import { GetMethod, OrdinaryCreateFromConstructor, OrdinaryHasInstance, requireNew } from "../operations/functions.ts";
import { CreateDataPropertyOrThrow, HasOwnProperty } from "../operations/internal-methods.ts";
import { CreateIteratorResultObject, GetIteratorDirect, type IteratorRecord } from "../operations/iterators.ts";

const WrapperPrototype = OrdinaryObjectCreate(IteratorPrototype);

/** https://tc39.es/ecma262/#sec-iterator */
export function IteratorConstructor(): unknown {
  const target: unknown = new.target;
  requireNew(target, "Iterator");
  if (target === IteratorConstructor) throw typeError("Abstract class Iterator not directly constructable");
  return OrdinaryCreateFromConstructor(target, IteratorPrototype);
}

/** https://tc39.es/ecma262/#sec-getiteratorflattenable */
export function GetIteratorFlattenable(value: GuestValue, allowsString: boolean): IteratorRecord {
  if (!IsObject(value as unknown) && !(allowsString && typeof value === "string")) {
    throw typeError(`${describeQuoted(value)} is not an iterator or an iterable object`);
  }
  const method = GetMethod(value, Symbols.iterator);
  const iterator = method === undefined ? value : Call(method, value);
  if (!IsObject(iterator)) throw typeError(`${describeQuoted(iterator)} is not an iterator`);
  return GetIteratorDirect(iterator);
}

/** https://tc39.es/ecma262/#sec-iterator.from */
function from(value: unknown): unknown {
  const record = GetIteratorFlattenable(value, true);
  if (OrdinaryHasInstance(IteratorConstructor, record.iterator)) return record.iterator;
  const wrapper = kernel.createObjectOfType(WrapperPrototype, Type.JSIteratorWrapper, 0);
  setField(wrapper, JSRecordHolder.record, record);
  return wrapper;
}

function wrappedBy(wrapper: unknown, method: string): IteratorRecord {
  if (hasType(wrapper, Type.JSIteratorWrapper)) return getField(wrapper, JSRecordHolder.record);
  throw incompatibleReceiver(`%WrapForValidIteratorPrototype%.${method}`, wrapper);
}

/** https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%.next */
function next(this: unknown): unknown {
  const record = wrappedBy(this, "next");
  return Call(record.next, record.iterator);
}

/** https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%.return */
function close(this: unknown): unknown {
  const { iterator } = wrappedBy(this, "return");
  const method = GetMethod(iterator, "return");
  return method === undefined ? CreateIteratorResultObject(undefined, true) : Call(method, iterator);
}

/** https://tc39.es/ecma262/#sec-%iteratorprototype%-%symbol.iterator% */
function itself(this: unknown): unknown {
  fastEntry(receiverEntry);
  return this;
}

/** https://tc39.es/ecma262/#sec-%iteratorprototype%-%symbol.dispose% */
function dispose(this: unknown): void {
  const method = GetMethod(this, "return");
  if (method !== undefined) Call(method, this);
}

/** https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties */
function defineOverridable(key: PropertyKey, inherited: unknown): void {
  defineAccessor(
    IteratorPrototype,
    key,
    () => inherited,
    function (this: GuestValue, value: unknown): void {
      if (!IsObject(this as unknown) || this === IteratorPrototype) {
        throw typeError(`Cannot assign to read only property '${describe(key)}' of ${describe(this)}`);
      }
      if (HasOwnProperty(this, key)) this[key] = value;
      else CreateDataPropertyOrThrow(this, key, value);
    },
  );
}

defineConstructor(IteratorConstructor, "Iterator", IteratorPrototype);
defineGlobal("Iterator", IteratorConstructor);
defineMethods(IteratorConstructor, { from });
defineOverridable("constructor", IteratorConstructor);
defineOverridable(Symbols.toStringTag, "Iterator");
defineMethods(IteratorPrototype, { [Symbols.iterator]: itself, [Symbols.dispose]: dispose });
defineMethods(WrapperPrototype, { next, return: close });
