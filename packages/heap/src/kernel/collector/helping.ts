/** How the collector's work is shared with helper threads. Each job runs the code that the main thread runs alone. */

import { atomicAdd, atomicLoad, type i32, isShared, load32, setThreadId } from "@flatplane/kernel-compiler/machine";
import { HeapState, Job, Space, Spaces, Team, Worklists } from "../../state.ts";
import { pagesEnd } from "../spaces/pages.ts";
import { sweepNextPage } from "../spaces/sweeping.ts";
import { arePagesLeft, keepWaiting, offerJob, takeWord, withdrawJob } from "../threads.ts";
import { isMarking, setWord } from "../words.ts";
import { closeList, hasSpareScratch, isPoolEmpty, openList, publish } from "../worklists.ts";
import { evacuateDealtPages, updateDealtPages } from "./compactor.ts";
import { hasEphemeronIndex } from "./ephemeron-index.ts";
import { markSome } from "./marker.ts";
import { recover } from "./recovery.ts";
import { scavengeDealtPages } from "./scavenger.ts";
import { settleTenuredObjects } from "./sites.ts";

const MARKING_SLICE_BYTES = 16 * 1024;
/** A helper that finds nothing to do this many times in a row goes back to sleep. */
const MAX_IDLE_SPINS = 1 << 22;

export function becomeHelper(id: i32): void {
  setThreadId(id);
}

/** @inline */
function hasWork(job: i32): boolean {
  if (job === Job.Mark) return !isPoolEmpty(Worklists.marking) && hasSpareScratch();
  if (job === Job.Sweep) return load32(Spaces.old, Space.sweepCursor) < pagesEnd();
  return arePagesLeft() || (job === Job.Scavenge && !isPoolEmpty(Worklists.copied));
}

/** A helper's whole life: it works until there is nothing more on offer. */
export function help(): void {
  for (let idleSpins = 0; idleSpins < MAX_IDLE_SPINS; idleSpins++) {
    const job = atomicLoad(Team.job);
    if (job === Job.None) return;
    if (hasWork(job)) {
      atomicAdd(Team.activeHelpers, 1);
      if (atomicLoad(Team.job) === job) assist(job);
      atomicAdd(Team.activeHelpers, -1);
      idleSpins = 0;
    } else if (job === Job.Scavenge) askForWork();
    else return;
  }
}

/** @inline */
export function askForWork(): void {
  if (isShared() && load32(Team.hungry) === 0) setWord(Team.hungry, 1);
}

function assist(job: i32): void {
  atomicAdd(HeapState.assists, 1);
  const usesLists = job === Job.Mark || job === Job.Scavenge;
  if (usesLists) for (let list = 0; list < Worklists.traced; list += 4) openList(list);
  if (job === Job.Mark) while (atomicLoad(Team.job) === job && hasSpareScratch() && !markSome(MARKING_SLICE_BYTES));
  else if (job === Job.Sweep) while (atomicLoad(Team.job) === job && sweepNextPage(Spaces.old));
  else perform(job);
  if (usesLists) for (let list = 0; list < Worklists.traced; list += 4) closeList(list);
}

/** Does as much of a job within a pause as this thread can get hold of. */
function perform(job: i32): void {
  if (job === Job.Scavenge) scavengeDealtPages();
  else if (job === Job.Evacuate) evacuateDealtPages();
  else updateDealtPages();
}

/** Works on a job within a pause, beside any helpers that it was offered to, until it is done. */
export function completeJob(job: i32): void {
  perform(job);
  if (!isShared()) return;
  for (let spins = 1; atomicLoad(Team.activeHelpers) !== 0; spins++) {
    if (hasWork(job) && load32(Team.damagedBy) === Job.None) perform(job);
    if (job === Job.Scavenge) askForWork();
    keepWaiting(spins);
  }
  stopHelpers();
  perform(job);
}

/** Every operation that needs the heap to itself starts with this. @inline */
export function stopHelpers(): void {
  withdrawJob();
  if (isShared() && load32(Team.damagedBy) !== Job.None) recover(takeWord(Team.damagedBy));
}

/** Lets the helpers mark or sweep while the guest runs. */
export function resumeInBackground(): void {
  settleTenuredObjects();
  if (hasEphemeronIndex()) return;
  if (isMarking()) publish(Worklists.marking);
  const job = isMarking() ? Job.Mark : Job.Sweep;
  if (atomicLoad(Team.job) !== job || (job === Job.Mark && atomicLoad(Team.activeHelpers) === 0)) offerJob(job);
}
