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

/** Gives the unused end of the window back to the chunk that it was cut from. @inline */
export function closeOldWindow(): void {
  const top = load32(State.allocationTop);
  if (top === 0) return;
  setWord(ThreadState.oldTop, top);
  setWord(State.allocationTop, 0);
  setWord(State.allocationLimit, 0);
}

/** Returns the address of `bytes` at the new window's start. @inline */
export function openOldWindow(bytes: i32): i32 {
  closeOldWindow();
  const address = allocateIn(Spaces.old, bytes);
  const limit = Math.min(address + bytes + load32(HeapState.windowBytes), load32(ThreadState.oldLimit));
  setWord(ThreadState.oldTop, limit);
  setWord(State.allocationTop, address + bytes);
  setWord(State.allocationLimit, limit);
  return address;
}

/** The young generation must be empty, and there must be no helper threads. */
export function startPretenuring(): void {
  setWord(HeapState.pretenuring, 1);
}

export function stopPretenuring(): void {
  if (!isPretenuring()) return;
  closeOldWindow();
  retireChunk(Spaces.old);
  setWord(HeapState.pretenuring, 0);
  setWord(HeapState.youngBytes, 0);
}
