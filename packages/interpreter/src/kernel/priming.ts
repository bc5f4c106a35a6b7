import { Op } from "@flatplane/bytecode";
import { type i32, store8, store32 } from "@flatplane/kernel-compiler/machine";
import { BOTTOM_UNIT, Frame, PAGE_BYTES, UNDEFINED } from "@flatplane/layout";
import { execute } from "./dispatch.ts";

const FRAME = PAGE_BYTES;
const CODE = FRAME + Frame.registers;
/** Enough for V8 to find the dispatch loop hot. */
const INSTRUCTIONS = 8192;

/** Has the host start to optimize the dispatch loop, for every instance of the module. It needs two zeroed pages. */
export function primeDispatch(): void {
  for (let index: i32 = 0; index < INSTRUCTIONS; index++) store8(CODE + index, 0, Op.LdaUndefined);
  // With no budget, this ends the run.
  store8(CODE + INSTRUCTIONS, 0, Op.Safepoint);
  store32(FRAME, Frame.pc, CODE);
  store32(FRAME, Frame.unit, BOTTOM_UNIT);
  execute(FRAME, 0, UNDEFINED, 0);
}
