/** The getters, iterators and texts of typed arrays. https://tc39.es/ecma262/#sec-properties-of-the-%typedarrayprototype%-object */

import { IterationKind, JSView, Protectors, Symbols } from "@flatplane/layout";
import { typedBufferEntry, typedByteLengthEntry, typedByteOffsetEntry } from "../../kernel/buffers/typed-arrays.ts";
import { CreateArrayIterator } from "../array/iterator.ts";
import { ArrayPrototypeToString, joinElements } from "../array/text.ts";
import { fastEntry, getField, kernel } from "../macros.ts";
import { defineGetters, defineHidden, defineMethods } from "../operations/define.ts";
import {
  elementName,
  elementSize,
  isTypedArray,
  requireTypedArray,
  TypedArrayPrototype,
  ValidateTypedArray,
  visibleLength,
} from "./operations.ts";

function buffer(this: unknown): unknown {
  fastEntry(typedBufferEntry);
  requireTypedArray(this);
  return getField(this, JSView.buffer);
}

function byteLength(this: unknown): number {
  fastEntry(typedByteLengthEntry);
  requireTypedArray(this);
  return visibleLength(this) * elementSize(kernel.typeOf(this));
}

function byteOffset(this: unknown): number {
  fastEntry(typedByteOffsetEntry);
  requireTypedArray(this);
  return kernel.typedLength(this) < 0 ? 0 : getField(this, JSView.byteOffset);
}

function length(this: unknown): number {
  requireTypedArray(this);
  return visibleLength(this);
}

function tag(this: unknown): string | undefined {
  return isTypedArray(this) ? `${elementName(kernel.typeOf(this))}Array` : undefined;
}

function entries(this: object): unknown {
  ValidateTypedArray(this, "%TypedArray%.prototype.entries");
  return CreateArrayIterator(this, IterationKind.Entries);
}

function keys(this: object): unknown {
  ValidateTypedArray(this, "%TypedArray%.prototype.keys");
  return CreateArrayIterator(this, IterationKind.Keys);
}

function values(this: object): unknown {
  ValidateTypedArray(this, "%TypedArray%.prototype.values");
  return CreateArrayIterator(this, IterationKind.Values);
}

function join(this: unknown, separator: unknown): string {
  const count = ValidateTypedArray(this, "%TypedArray%.prototype.join");
  return joinElements(this, count, separator === undefined ? "," : `${separator}`, undefined);
}

function toLocaleText(this: unknown, locales: unknown = undefined, options: unknown = undefined): string {
  return joinElements(this, ValidateTypedArray(this, "%TypedArray%.prototype.toLocaleString"), ",", [locales, options]);
}

defineGetters(TypedArrayPrototype, { buffer, byteLength, byteOffset, length, [Symbols.toStringTag]: tag });
defineMethods(TypedArrayPrototype, { entries, keys, values, join, toLocaleString: toLocaleText });
defineHidden(TypedArrayPrototype, "toString", ArrayPrototypeToString);
defineHidden(TypedArrayPrototype, Symbols.iterator, values);
kernel.protect(TypedArrayPrototype, "length", Protectors.typedArrayLength);
