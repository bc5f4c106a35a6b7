/** The methods that copy, fill or reorder. Converting an argument may shrink the array, so they measure it again. */

import { JSView } from "@flatplane/layout";
import { typedSliceEntry, typedSubarrayEntry } from "../../kernel/buffers/creation.ts";
import { typedCopyWithinEntry, typedFillEntry, typedSetEntry } from "../../kernel/buffers/typed-arrays.ts";
import { mergeSort } from "../array/merge-sort.ts";
import { absoluteIndex } from "../array/operations.ts";
import { requireComparator } from "../array/sort.ts";
import { Construct, fastEntry, type GuestValue, getField, kernel } from "../macros.ts";
import {
  LengthOfArrayLike,
  relativeEnd,
  relativeIndex,
  ToIntegerOrInfinity,
  ToObject,
} from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { rangeError } from "../operations/errors.ts";
import { append } from "../operations/lists.ts";
import { InitializeTypedArrayFromArrayBuffer } from "./constructors.ts";
import {
  copyTypedArray,
  createBareView,
  createTypedArray,
  elementSize,
  isTypedArray,
  lesser,
  requireSameContent,
  requireTypedArray,
  setFromArrayLike,
  speciesOf,
  TypedArrayPrototype,
  TypedArraySpeciesCreate,
  toElement,
  ValidateTypedArray,
  visibleLength,
} from "./operations.ts";

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill */
function fill(this: GuestValue, value: unknown, from: unknown = undefined, to: unknown = undefined): unknown {
  fastEntry(typedFillEntry);
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.fill");
  const numeric = toElement(kernel.typeOf(this), value);
  const start = relativeIndex(from, length);
  const end = relativeEnd(to, length);
  kernel.fillTyped(this, numeric, start, lesser(end, ValidateTypedArray(this, "%TypedArray%.prototype.fill")));
  return this;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin */
function copyWithin(this: GuestValue, target: unknown, from: unknown, to: unknown = undefined): unknown {
  fastEntry(typedCopyWithinEntry);
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.copyWithin");
  const destination = relativeIndex(target, length);
  const start = relativeIndex(from, length);
  const count = lesser(relativeEnd(to, length) - start, length - destination);
  if (count <= 0) return this;
  const current = ValidateTypedArray(this, "%TypedArray%.prototype.copyWithin");
  kernel.copyTyped(this, destination, this, start, lesser(count, lesser(current - start, current - destination)));
  return this;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.set */
function set(this: unknown, source: unknown, position: unknown = undefined): void {
  fastEntry(typedSetEntry);
  requireTypedArray(this);
  const offset = ToIntegerOrInfinity(position);
  if (offset < 0) throw rangeError("offset is out of bounds");
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.set");
  const values = ToObject(source);
  const isTyped = isTypedArray(values);
  const count = isTyped ? ValidateTypedArray(values, "%TypedArray%.prototype.set") : LengthOfArrayLike(values);
  if (isTyped) requireSameContent(this, values);
  if (offset + count > length) throw rangeError("offset is out of bounds");
  if (isTyped) kernel.copyTyped(this, offset, values, 0, count);
  else setFromArrayLike(this, offset, values, count);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice */
function slice(this: GuestValue, from: unknown, to: unknown): unknown {
  fastEntry(typedSliceEntry);
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.slice");
  const start = relativeIndex(from, length);
  const end = relativeEnd(to, length);
  const result = TypedArraySpeciesCreate(this, end > start ? end - start : 0);
  if (end <= start) return result;
  const count = lesser(
    lesser(end, ValidateTypedArray(this, "%TypedArray%.prototype.slice")) - start,
    visibleLength(result),
  );
  // A species that shares the buffer sees each element as it is copied.
  if (getField(result, JSView.buffer) !== getField(this, JSView.buffer))
    kernel.copyTyped(result, 0, this, start, count);
  else for (let index = 0; index < count; index++) kernel.copyTyped(result, index, this, start + index, 1);
  return result;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray */
function subarray(this: unknown, from: unknown, to: unknown): unknown {
  fastEntry(typedSubarrayEntry);
  requireTypedArray(this);
  const type = kernel.typeOf(this);
  const length = visibleLength(this);
  const start = relativeIndex(from, length);
  const end = relativeEnd(to, length);
  const buffer = getField(this, JSView.buffer);
  const offset = getField<number>(this, JSView.byteOffset) + start * elementSize(type);
  const tracks = to === undefined && getField<boolean>(this, JSView.tracksLength);
  const count = end > start ? end - start : 0;
  const species = speciesOf(this);
  if (species === undefined) {
    return InitializeTypedArrayFromArrayBuffer(createBareView(type), buffer, offset, tracks ? undefined : count);
  }
  const result = tracks
    ? Construct(species, species, buffer, offset)
    : Construct(species, species, buffer, offset, count);
  ValidateTypedArray(result, "%TypedArray%.prototype.subarray");
  requireSameContent(this, result);
  return result;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse */
function reverse(this: GuestValue): unknown {
  ValidateTypedArray(this, "%TypedArray%.prototype.reverse");
  kernel.reverseTyped(this);
  return this;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.toreversed */
function toReversed(this: GuestValue): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.toReversed");
  const result = copyTypedArray(this, length);
  kernel.reverseTyped(result);
  return result;
}

function sortInPlace(view: GuestValue, length: number, compare: unknown): unknown {
  if (compare === undefined) {
    kernel.sortTyped(view);
  } else {
    const list: unknown[] = kernel.listOfElements(view, length) ?? [];
    for (let index = list.length; index < length; index++) append(list, view[index]);
    setFromArrayLike(view, 0, mergeSort(list, compare), length);
  }
  return view;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort */
function sort(this: GuestValue, compare: unknown): unknown {
  requireComparator(compare);
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.sort");
  return sortInPlace(this, length, compare);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.tosorted */
function toSorted(this: GuestValue, compare: unknown): unknown {
  requireComparator(compare);
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.toSorted");
  return sortInPlace(copyTypedArray(this, length), length, compare);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.with */
function withElement(this: GuestValue, position: unknown, value: unknown): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.with");
  const index = absoluteIndex(position, length);
  const numeric = toElement(kernel.typeOf(this), value);
  if (index < 0 || index >= visibleLength(this)) throw rangeError("Invalid typed array index");
  const result = createTypedArray(kernel.typeOf(this), length);
  const kept = lesser(length, visibleLength(this));
  kernel.copyTyped(result, 0, this, 0, kept);
  for (let lost = kept; lost < length; lost++) result[lost] = undefined;
  result[index] = numeric;
  return result;
}

defineMethods(TypedArrayPrototype, {
  fill,
  copyWithin,
  set,
  slice,
  subarray,
  reverse,
  toReversed,
  sort,
  toSorted,
  with: withElement,
});
