import { dispatch, type i32, load32, loadU8, store32 } from "@flatplane/kernel-compiler/machine";
import { Feedback, Frame, Roots, State, type Value } from "@flatplane/layout";
import { load, loadAt } from "@flatplane/layout/kernel";
import { HANDLER_ORDER } from "./handler-order.ts";
import * as handlers from "./handlers/index.ts";
import type { Machine } from "./machine.ts";

/**
 * Runs bytecode from a frame's pc, through calls and returns, until something needs the driver. Leaving for anything
 * slow keeps this function small, and lets the host swap in its optimized code for it.
 */
export function execute(frame: i32, boundary: i32, accumulator: Value, room: i32): Value {
  const feedback = loadAt(frame, Frame.unit);
  store32(Roots.realm, 0, load(feedback, Feedback.realm));
  const vm: Machine = {
    pc: load32(frame, Frame.pc),
    frame,
    accumulator,
    feedback,
    boundary,
    room,
    signal: accumulator,
  };
  while (dispatch(HANDLER_ORDER, handlers, loadU8(vm.pc), vm));
  store32(State.stoppedFrame, 0, vm.frame);
  store32(State.stoppedPc, 0, vm.pc);
  store32(Roots.accumulator, 0, vm.accumulator);
  return vm.signal;
}
