/** Follows every pointer from the roots, and reports the first that breaks one of the heap's rules. */

import { external, type i32, load32 } from "@flatplane/kernel-compiler/machine";
import { Shapes, STATIC_END, STATIC_OBJECTS_START, type Value } from "@flatplane/layout";
import { loadAt, shapeOf } from "@flatplane/layout/kernel";
import { Fault } from "../../faults.ts";
import { HeapState, MARKS_OFFSET, PageEntry, PageKind, UNSWEPT } from "../../state.ts";
import { addressOf, firstValueOffset, referent, sizeOf } from "../extent.ts";
import { hasMarkBit, isRemembered } from "../spaces/bitmaps.ts";
import { areaStart, flagsAt, kindAt, pageOf, pagesEnd } from "../spaces/pages.ts";
import { addToWord, isMarking, setWord } from "../words.ts";
import { releaseScratch } from "../worklists.ts";
import { stopHelpers } from "./helping.ts";
import { settleTenuredObjects } from "./sites.ts";
import { follow, leadsToObject, NO_HOLDER, traceHeap } from "./tracing.ts";

/** Throws. `holder` is 0 for a root. */
const reportFault = external<(fault: i32, holder: Value, slot: i32) => never>("reportFault");

/** @inline */
function isObjectPage(kind: i32): boolean {
  return kind <= PageKind.Large || kind >= PageKind.Nursery;
}

/** @inline */
function isLost(object: Value): boolean {
  return object >= STATIC_END && (flagsAt(object) & UNSWEPT) !== 0 && !hasMarkBit(object);
}

function faultOf(object: Value): i32 {
  if (object < STATIC_OBJECTS_START - 1 || object >= pagesEnd() || !isObjectPage(kindAt(object))) return Fault.Wild;
  const shape = shapeOf(object);
  if ((shape & 3) !== 3 || shape < 0 || shape >= pagesEnd() || kindAt(shape) !== PageKind.Fixed) return Fault.BadShape;
  if (shapeOf(shape) !== Shapes.Shape) return Fault.BadShape;
  const kind = kindAt(object);
  const bytes = sizeOf(object, shape);
  if (bytes < 4) return Fault.BadSize;
  if (kind !== PageKind.Large && kind !== PageKind.YoungLarge && object >= STATIC_END) {
    const page = pageOf(object);
    if (addressOf(object) < areaStart(page) || bytes > page + MARKS_OFFSET - addressOf(object)) return Fault.BadSize;
  }
  return isLost(object) ? Fault.Unmarked : Fault.None;
}

function verifySlot(holder: Value, slot: i32): void {
  const value = loadAt(slot);
  if (!leadsToObject(holder, value)) return;
  const object = referent(value);
  const fault = faultOf(object);
  if (fault !== Fault.None) reportFault(fault, holder, slot);
  if (object !== value && shapeOf(object) !== Shapes.HeapNumber) reportFault(Fault.BadBox, holder, slot);
  if (kindAt(slot) <= PageKind.Large && slot >= STATIC_OBJECTS_START && kindAt(object) >= PageKind.Nursery) {
    if (!isRemembered(slot, PageEntry.youngChunks)) reportFault(Fault.Unremembered, holder, slot);
  }
  follow(slot);
}

function verifyRoots(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot += 4) verifySlot(NO_HOLDER, slot);
}

function verifyObject(object: Value): void {
  const first = firstValueOffset(shapeOf(object));
  const bytes = sizeOf(object, shapeOf(object));
  addToWord(HeapState.verifiedBytes, bytes);
  verifySlot(object, addressOf(object));
  if (first !== 0) for (let offset = first; offset < bytes; offset += 4) verifySlot(object, addressOf(object) + offset);
}

/** Returns the bytes that can be reached, weakly or not. */
export function verify(): i32 {
  stopHelpers();
  settleTenuredObjects();
  setWord(HeapState.verifiedBytes, 0);
  traceHeap(verifyRoots, verifyObject);
  if (!isMarking()) releaseScratch();
  return load32(HeapState.verifiedBytes);
}
