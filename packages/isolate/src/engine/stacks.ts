/** A guest uses two stacks: its own, in the wasm memory, and the host's, on which compiled code calls. */

import { FIRST_STACK_BYTES, type Heap } from "@flatplane/heap";
import { BOTTOM_UNIT, Frame, STACK_SLACK, State } from "@flatplane/layout";

/** What compiled code may use of the host's stack, which has about 1 MB. */
export const NATIVE_STACK_BYTES = 350_000;
/** Calls from the host back into the guest may use this much more. */
export const REENTRY_STACK_BYTES = 150_000;
export const BYTES_PER_REENTRY = 2500;
const BYTES_PER_FRAME = 256;
const MAX_STACK_BYTES = 64 * 2 ** 20;
const MAX_FRAMES = 2 ** 30;

/** Room for this many frames of a usual size, and for the optimized frames that are on the host's stack too. */
export function stackBytesFor(stackDepth: number): number {
  return Math.min(stackDepth * BYTES_PER_FRAME + 2 * NATIVE_STACK_BYTES, MAX_STACK_BYTES);
}

/** Writes the frame that is below all calls. */
export function setUpStack({ view, stackStart, stackEnd }: Heap, stackDepth: number): void {
  view.store32(stackStart, Frame.caller, 0);
  view.store32(stackStart, Frame.argumentCount, 0);
  view.store32(stackStart, Frame.framesLeft, Math.min(stackDepth, MAX_FRAMES));
  view.store32(stackStart, Frame.unit, BOTTOM_UNIT);
  view.store32(State.frame, 0, stackStart);
  view.store32(State.stackLimit, 0, stackStart + FIRST_STACK_BYTES - STACK_SLACK);
  view.store32(State.lastStackLimit, 0, stackEnd - STACK_SLACK);
}
