import { FIRST_TYPED_ARRAY_TYPE, JSView, LAST_TYPED_ARRAY_TYPE, Type } from "@flatplane/layout";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { getField, hasType, hole, kernel } from "../macros.ts";
import { MAX_SAFE_INTEGER, ToIndex, ToIntegerOrInfinity } from "../operations/conversions.ts";
import { defineClass, defineGetters, defineMethods } from "../operations/define.ts";
import { incompatibleReceiver, rangeError, typeError } from "../operations/errors.ts";
import { OrdinaryCreateFromConstructor, requireNew } from "../operations/functions.ts";
import { elementName, elementSize, toElement } from "../typed-array/operations.ts";
import { bufferLength, bufferMaximum, detachedError, isBuffer } from "./array-buffer.ts";

import "../typed-array/constructors.ts";

const DataViewPrototype = OrdinaryObjectCreate(ObjectPrototype);

/** Checks a range of a buffer, whose length guest code may have changed. */
function requireRange(buffer: unknown, offset: number, length: number): number {
  const available = bufferLength(buffer);
  if (available < 0) throw detachedError("DataView");
  if (offset > available) throw rangeError(`Start offset ${offset} is outside the bounds of the buffer`);
  if (offset + length > available) throw rangeError(`Invalid DataView length ${length}`);
  return available;
}

/** https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength */
function DataViewConstructor(buffer: unknown, start: unknown = undefined, size: unknown = undefined): unknown {
  requireNew(new.target, "DataView");
  if (!isBuffer(buffer)) throw typeError("First argument to DataView constructor must be an ArrayBuffer");
  const offset = ToIndex(start, "Invalid DataView offset");
  const available = requireRange(buffer, offset, 0) - offset;
  let length = bufferMaximum(buffer) === undefined ? available : -1;
  if (size !== undefined) length = ToIndex(size, "Invalid DataView length");
  if (length > available) throw rangeError(`Invalid DataView length ${length}`);
  const view = OrdinaryCreateFromConstructor(new.target, DataViewPrototype, Type.JSDataView);
  requireRange(buffer, offset, length);
  return kernel.initializeView(view, buffer, offset, length);
}

function requireDataView(value: unknown, method: string): void {
  if (!hasType(value, Type.JSDataView)) throw incompatibleReceiver(`DataView.prototype.${method}`, value);
}

function lengthInBounds(view: unknown, method: string): number {
  requireDataView(view, method);
  const length = kernel.typedLength(view);
  if (length < 0) throw detachedError(`DataView.prototype.${method}`);
  return length;
}

function requireElement(view: unknown, method: string, index: number, type: number): void {
  if (index + elementSize(type) > lengthInBounds(view, method)) throw outsideView();
}

function outsideView(): unknown {
  return rangeError("Offset is outside the bounds of the DataView");
}

function toViewIndex(view: unknown, method: string, offset: unknown): number {
  requireDataView(view, method);
  const index = ToIntegerOrInfinity(offset);
  if (index < 0 || index > MAX_SAFE_INTEGER) throw outsideView();
  return index;
}

/** https://tc39.es/ecma262/#sec-getviewvalue */
function GetViewValue(view: unknown, method: string, offset: unknown, littleEndian: unknown, type: number): unknown {
  const index = toViewIndex(view, method, offset);
  requireElement(view, method, index, type);
  return kernel.loadFromView(view, index, littleEndian, type);
}

/** https://tc39.es/ecma262/#sec-setviewvalue */
function SetViewValue(
  view: unknown,
  method: string,
  offset: unknown,
  value: unknown,
  littleEndian: unknown,
  type: number,
): void {
  const index = toViewIndex(view, method, offset);
  const numeric = toElement(type, value);
  requireElement(view, method, index, type);
  kernel.storeInView(view, index, numeric, littleEndian, type);
}

function defineElementAccess(name: string, type: number): void {
  const getter = `get${name}`;
  const setter = `set${name}`;
  defineMethods(DataViewPrototype, {
    [getter](this: unknown, offset: unknown, littleEndian: unknown = undefined): unknown {
      const value = kernel.loadFromView(this, offset, littleEndian, type);
      return value === hole() ? GetViewValue(this, getter, offset, littleEndian, type) : value;
    },
    [setter](this: unknown, offset: unknown, value: unknown, littleEndian: unknown = undefined): void {
      if (kernel.storeInView(this, offset, value, littleEndian, type)) return;
      SetViewValue(this, setter, offset, value, littleEndian, type);
    },
  });
}

function buffer(this: unknown): unknown {
  requireDataView(this, "buffer");
  return getField(this, JSView.buffer);
}

function byteLength(this: unknown): number {
  return lengthInBounds(this, "byteLength");
}

function byteOffset(this: unknown): number {
  lengthInBounds(this, "byteOffset");
  return getField(this, JSView.byteOffset);
}

defineClass(DataViewConstructor, "DataView", DataViewPrototype);
defineGetters(DataViewPrototype, { buffer, byteLength, byteOffset });
for (let type = FIRST_TYPED_ARRAY_TYPE; type <= LAST_TYPED_ARRAY_TYPE; type++) {
  if (type !== Type.Uint8ClampedArray) defineElementAccess(elementName(type), type);
}
