/**
 * While nearly everything survives, allocation windows are cut from the old space. New objects still need no barrier:
 * nothing is young meanwhile, and the marker cannot scan one before the next safepoint.
 */

import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import { State } from "@flatplane/layout";
import { HeapState, Spaces, ThreadState } from "../state.ts";
import { allocateIn, retireChunk } from "./spaces/old-spaces.ts";
import { setWord } from "./words.ts";

/** @inline */
export function isPretenuring(): boolean {
  return load32(HeapState.pretenuring) !== 0;
}

/** Gives the unused end of a window back to its chunk. `window` is the address of its top. @inline */
export function closeOldWindow(window: i32): void {
  const top = load32(window);
  if (top === 0) return;
  setWord(ThreadState.oldTop, top);
  setWord(window, 0);
  setWord(window + 4, 0);
}

/** Returns the address of `bytes` at the new window's start. Only one can be open at a time. @inline */
export function openOldWindow(window: i32, bytes: i32, spareBytes: i32): i32 {
  const address = allocateIn(Spaces.old, bytes);
  const limit = Math.min(
    address + bytes + Math.min(spareBytes, load32(HeapState.stepBytes)),
    load32(ThreadState.oldLimit),
  );
  setWord(ThreadState.oldTop, limit);
  setWord(window, address + bytes);
  setWord(window + 4, limit);
  return address;
}

/** The young generation must be empty, and no helper may be marking. */
export function startPretenuring(): void {
  setWord(HeapState.pretenuring, 1);
}

export function stopPretenuring(): void {
  if (!isPretenuring()) return;
  closeOldWindow(State.allocationTop);
  retireChunk(Spaces.old);
  setWord(HeapState.pretenuring, 0);
  setWord(HeapState.youngBytes, 0);
}
