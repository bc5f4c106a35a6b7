/** Reads the record of the site at which an optimized frame stands. The format is in layout's `sites.ts`. */

import { allocate } from "@flatplane/heap/kernel";
import { copyBytes, type i32, load32, loadF64, store32, storeF64 } from "@flatplane/kernel-compiler/machine";
import {
  ByteArray,
  FieldForm,
  Frame,
  HeapNumber,
  MAX_PLACE_INDEX,
  OptimizedCode,
  PLACE_INDEX_SHIFT,
  Place,
  POINTER_BIAS,
  Shapes,
  SITE_BITMAP_SHIFT,
  SiteFrame,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { booleanValue, hasShape, load, loadAt, loadItem, smiValue } from "@flatplane/layout/kernel";
import { numberValue, ownBox, toF64Value, toI32Value, toU32Value } from "@flatplane/objects/kernel";

/** @inline */
export function siteOf(frame: i32): i32 {
  return load(loadAt(frame, Frame.unit), OptimizedCode.sites) + ByteArray.TAIL + load32(frame, Frame.pc);
}

/** @inline */
function objectsOf(site: i32): i32 {
  return site + 4 + ((load32(site) >> SITE_BITMAP_SHIFT) << 2);
}

/** The address of the count of a site's frames. The first of them follows it. */
export function framesOfSite(site: i32): i32 {
  let at = objectsOf(site) + 4;
  for (let left = load32(objectsOf(site)); left > 0; left--) at += 8 + (load32(at, 4) << 2);
  return at;
}

/** @inline */
export function nextSiteFrame(record: i32): i32 {
  return record + SiteFrame.SIZE + (load32(record, SiteFrame.valueCount) << 2);
}

/** `copy` is from `copyOptimizedFrame`. */
export function valueInPlace(copy: i32, place: i32): Value {
  const index = (place >> PLACE_INDEX_SHIFT) & MAX_PLACE_INDEX;
  const code = loadAt(copy, Frame.unit);
  const slot = copy + Frame.registers + (index << 2);
  switch (place & ((1 << PLACE_INDEX_SHIFT) - 1)) {
    case Place.Pool:
      return loadItem(code, index, OptimizedCode.TAIL);
    case Place.Tagged:
      return loadAt(slot);
    case Place.Int32:
      return toI32Value(load32(slot));
    case Place.Uint32:
      return toU32Value(load32(slot));
    case Place.Float64:
      return toF64Value(loadF64(slot));
    case Place.Bit:
      return booleanValue(load32(slot) !== 0);
    default:
      return loadAt(copy + load32(code, OptimizedCode.frameBytes) + (index << 2));
  }
}

function makeObject(copy: i32, record: i32): Value {
  const object = allocate(valueInPlace(copy, load32(record, 8)), load32(record));
  let to = object + POINTER_BIAS + 4;
  for (let index = 1; index < load32(record, 4); index++) {
    const place = load32(record + (index << 2), 8);
    const form = place >> 16;
    const value = valueInPlace(copy, place);
    if (form === FieldForm.Double) storeF64(to, 0, numberValue(value));
    else if (form === FieldForm.Word) store32(to, 0, smiValue(value));
    else store32(to, 0, form === FieldForm.OwnBox && hasShape(value, Shapes.HeapNumber) ? ownBox(value) : value);
    to += form === FieldForm.Double ? HeapNumber.SIZE - 4 : 4;
  }
  return object;
}

/** Copies the frame to the heap, followed by the objects that its site must make. The copy is good until a safepoint. */
export function copyOptimizedFrame(frame: i32): i32 {
  const frameBytes = load32(loadAt(frame, Frame.unit), OptimizedCode.frameBytes);
  const objects = objectsOf(siteOf(frame));
  const bytes = frameBytes + (load32(objects) << 2);
  const holder = allocate(Shapes.ByteArray, ByteArray.SIZE + bytes);
  store32(holder, ByteArray.length, bytes);
  const copy = holder + ByteArray.TAIL;
  copyBytes(copy, frame, frameBytes);
  let record = objects + 4;
  for (let at = frameBytes; at < bytes; at += 4) {
    store32(copy + at, 0, makeObject(copy, record));
    record += 8 + (load32(record, 4) << 2);
  }
  return copy;
}

/** What one register of one of a site's frames holds. */
export function registerAtSite(copy: i32, record: i32, register: i32): Value {
  for (let at = record + SiteFrame.SIZE; at < nextSiteFrame(record); at += 4) {
    if (load32(at) >> 16 === register) return valueInPlace(copy, load32(at));
  }
  return UNDEFINED;
}
