import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { requestSafepoint } from "@flatplane/layout/kernel";
import { HeapState } from "../state.ts";

/** @inline */
export function setWord(address: i32, word: i32): void {
  store32(address, 0, word);
}

/** @inline */
export function addToWord(address: i32, amount: i32): void {
  store32(address, 0, load32(address) + amount);
}

/** @inline */
export function isMarking(): boolean {
  return load32(HeapState.marking) !== 0;
}

export function requestCollector(): void {
  setWord(HeapState.requested, 1);
  requestSafepoint();
}
