/** Shading marks an old object and lists it to be scanned. The barrier and the marker both do it. */

import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import { STATIC_END, type Value } from "@flatplane/layout";
import { isPointer } from "@flatplane/layout/kernel";
import { LargeHeader, PageEntry, PageKind, Worklists } from "../state.ts";
import { referent } from "./extent.ts";
import { claimMarkBit, hasMarkBit, rememberSlot } from "./spaces/bitmaps.ts";
import { runOf } from "./spaces/large-objects.ts";
import { kindAt } from "./spaces/pages.ts";
import { claimBits } from "./threads.ts";
import { pushAt, setTop, topOf } from "./worklists.ts";

/** For a Value that is in no heap object, or that cannot move. */
export const NO_SLOT = 0;

/** Whether it points to something that can die. @inline */
function isMortal(value: Value): boolean {
  return isPointer(value) && value >= STATIC_END;
}

function claimLarge(object: Value): boolean {
  return claimBits(runOf(object) + LargeHeader.marked, 1);
}

export function rememberCandidateSlot(slot: i32): void {
  rememberSlot(slot, PageEntry.candidateChunks);
}

/**
 * Shades what `slot` holds, given the marking list's top, and returns the new top. A young object is left alone: the
 * scavenger shades it when it promotes it. @inline
 */
export function shadeAt(top: i32, slot: i32, value: Value): i32 {
  if (!isMortal(value)) return top;
  const object = referent(value);
  const kind = kindAt(object);
  if (kind === PageKind.Candidate && slot !== NO_SLOT) rememberCandidateSlot(slot);
  const isNew = kind <= PageKind.Candidate ? claimMarkBit(object) : kind === PageKind.Large && claimLarge(object);
  return isNew ? pushAt(Worklists.marking, top, object) : top;
}

export function shade(slot: i32, value: Value): void {
  setTop(Worklists.marking, shadeAt(topOf(Worklists.marking), slot, value));
}

/** Whether marking has yet to reach it. Young objects count as reached. @inline */
export function isUnmarked(value: Value): boolean {
  if (!isMortal(value)) return false;
  const kind = kindAt(value);
  if (kind <= PageKind.Candidate) return !hasMarkBit(referent(value));
  return kind === PageKind.Large && load32(runOf(value), LargeHeader.marked) === 0;
}
