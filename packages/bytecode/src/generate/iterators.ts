/** Opening and closing the iterators of `for…of` and array patterns. A fast array is walked without one. */

import type { Range } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { emitExits, type Region } from "./control.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";

/** The two registers that IteratorStep takes. */
export interface Iteration {
  readonly iterator: number;
  readonly next: number;
}

/** The accumulator holds the iterable. */
export function openIterator(out: Emitter, position: number, source: Range | null): Iteration {
  const next = out.save();
  const iterator = out.temporary();
  const general = new Label();
  const end = new Label();
  out.jump(Op.JumpIfNotFastArray, general);
  out.emit(Op.LdaSmi, 0);
  out.store(iterator);
  out.jump(Op.Jump, end);
  out.bind(general);
  if (source) out.blame(position, source);
  else out.mark(position);
  out.callRuntime(Runtime.OpenIterator, next);
  out.store(iterator);
  out.emit(Op.GetNamed, iterator, out.constant("next"));
  out.store(next);
  out.bind(end);
  return { iterator, next };
}

/** `done` is the register of a flag that says that there is no need. */
export function closeIterator(
  out: Emitter,
  { iterator, next }: Iteration,
  done = NO_REGISTER,
  how = Runtime.CloseIteration,
): void {
  const end = new Label();
  if (done !== NO_REGISTER) {
    out.load(done);
    out.jump(Op.JumpIfTruthy, end);
  }
  out.load(iterator);
  out.jump(Op.JumpIfNothingToClose, end);
  out.callRuntime(how, iterator, next);
  out.bind(end);
}

/** Closes the iterator on every throw, jump or return that leaves a region. Control must not fall into this. */
export function closeOnExits(out: Emitter, region: Region, iteration: Iteration, done = NO_REGISTER): void {
  out.bindHandler(region.start, region.end);
  const exception = out.save();
  closeIterator(out, iteration, done, Runtime.CloseIterationOnThrow);
  out.load(exception);
  out.emit(Op.Rethrow);
  out.top = exception;
  emitExits(out, region, () => closeIterator(out, iteration, done));
}
