/** What lets the same code run on one thread or on several. Over an unshared memory all of it folds away. */

import {
  atomicAdd,
  atomicExchange,
  atomicLoad,
  atomicNotify,
  atomicOr,
  atomicStore,
  external,
  type i32,
  isShared,
  lessUnsigned,
  load32,
  threadId,
} from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES } from "@flatplane/layout";
import { Job, Team, THREAD_STATE_BYTES, ThreadState } from "../state.ts";
import { pagesEnd } from "./spaces/pages.ts";
import { addToWord, setWord } from "./words.ts";

/** The host sleeps a moment, and gives the helpers up for dead if `round` grows too large or one has failed. */
const areHelpersLost = external<(round: i32) => boolean>("areHelpersLost");

const SPINS_PER_ROUND = 1 << 14;

/** This thread's copy of a word of ThreadState. @inline */
export function own(address: i32): i32 {
  return address + threadId() * THREAD_STATE_BYTES;
}

/** Sets bits, and says whether they were clear. @inline */
export function claimBits(address: i32, bits: i32): boolean {
  const word = load32(address);
  if ((word & bits) !== 0) return false;
  if (isShared()) return (atomicOr(address, bits) & bits) === 0;
  setWord(address, word | bits);
  return true;
}

/** @inline */
export function setBits(address: i32, bits: i32): void {
  if (isShared()) claimBits(address, bits);
  else setWord(address, load32(address) | bits);
}

/** Zeroes a word, and returns what it was. @inline */
export function takeWord(address: i32): i32 {
  if (isShared()) return atomicExchange(address, 0);
  const word = load32(address);
  setWord(address, 0);
  return word;
}

/** Returns the word as it was. @inline */
export function addShared(address: i32, amount: i32): i32 {
  if (isShared()) return atomicAdd(address, amount);
  const word = load32(address);
  setWord(address, word + amount);
  return word;
}

/** Guards the page tables, the free lists and the pools of segments. A thread may take it more than once. @inline */
export function lock(): void {
  if (isShared()) acquireLock();
}

/** @inline */
export function unlock(): void {
  if (!isShared()) return;
  addToWord(own(ThreadState.lockDepth), -1);
  if (load32(own(ThreadState.lockDepth)) === 0) atomicStore(Team.lock, 0);
}

function acquireLock(): void {
  addToWord(own(ThreadState.lockDepth), 1);
  if (load32(own(ThreadState.lockDepth)) > 1) return;
  for (let spins = 1; atomicLoad(Team.lock) !== 0 || atomicExchange(Team.lock, 1) !== 0; spins++) keepWaiting(spins);
}

/** @inline */
export function keepWaiting(spins: i32): void {
  if ((spins & (SPINS_PER_ROUND - 1)) !== 0 || !areHelpersLost((spins / SPINS_PER_ROUND) | 0)) return;
  setWord(Team.damagedBy, load32(Team.lastJob));
  atomicStore(Team.job, Job.None);
  atomicStore(Team.activeHelpers, 0);
  atomicStore(Team.lock, 0);
}

/** Offers a job to the helpers. None need turn up. */
export function offerJob(job: i32): void {
  if (!isShared() || load32(Team.damagedBy) !== Job.None) return;
  setWord(Team.lastJob, job);
  atomicStore(Team.job, job);
  atomicAdd(Team.bell, 1);
  atomicNotify(Team.bell);
}

/** Returns once no helper is touching the heap. @inline */
export function withdrawJob(): void {
  if (isShared()) waitForHelpers();
}

function waitForHelpers(): void {
  atomicStore(Team.job, Job.None);
  for (let spins = 1; atomicLoad(Team.activeHelpers) !== 0; spins++) keepWaiting(spins);
  setWord(Team.hungry, 0);
}

/** Starts a round in which each page goes to one thread. */
export function dealPages(): void {
  setWord(Team.nextPage, 0);
  setWord(Team.dealtEnd, pagesEnd());
}

/** @inline */
export function arePagesLeft(): boolean {
  return lessUnsigned(load32(Team.nextPage), load32(Team.dealtEnd));
}

/** Visits the pages of the round that no other thread takes first. @inline */
export function takePages(visit: (page: i32) => void): void {
  while (arePagesLeft()) {
    const page = addShared(Team.nextPage, PAGE_BYTES);
    if (lessUnsigned(page, load32(Team.dealtEnd))) visit(page);
  }
}
