/** The ways out to the host at which objects may move. */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAUSED, Roots, State, type Value } from "@flatplane/layout";
import { loadAt } from "@flatplane/layout/kernel";
import { hostCall, hostMakeRoom, hostSafepoint } from "./host.ts";

/** @inline */
function leave(frame: i32, room: i32): void {
  store32(State.frame, 0, frame);
  store32(State.nativeRoom, 0, room);
  store32(State.lastPaused, 0, 0);
}

/** Lets the host collect, check the limits and pause. Gives zero, EXCEPTION or PAUSED. */
export function safepoint(frame: i32, room: i32): Value {
  leave(frame, room);
  const outcome = hostSafepoint();
  if (outcome === PAUSED) store32(Roots.pausedAccumulator, 0, loadAt(Roots.accumulator));
  return outcome;
}

/** Answers a RETRY. Gives zero, or EXCEPTION. */
export function makeRoom(frame: i32, room: i32): Value {
  leave(frame, room);
  return hostMakeRoom();
}

export function callHost(frame: i32, room: i32, index: i32, values: i32, count: i32): Value {
  leave(frame, room);
  // Realms never move.
  const realm = loadAt(Roots.realm);
  const result = hostCall(index, values, count);
  store32(Roots.realm, 0, realm);
  return result;
}

/** @inline */
export function isBudgetSpent(): boolean {
  return load32(State.budget) <= 0;
}
