/** Follows one function's bytecode from an offset to its end. */

import { Op as Bytecode, OPCODE_NAMES, Register } from "@flatplane/bytecode";
import { Block } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import type { Builder, Handler, Handlers } from "./builder.ts";
import { ARITHMETIC } from "./handlers/arithmetic.ts";
import { CALLS } from "./handlers/calls.ts";
import { COMPARISONS } from "./handlers/comparisons.ts";
import { ITERATION } from "./handlers/iteration.ts";
import { JUMPS } from "./handlers/jumps.ts";
import { KEYED } from "./handlers/keyed.ts";
import { LIBRARY } from "./handlers/library.ts";
import { LITERALS } from "./handlers/literals.ts";
import { PROPERTIES } from "./handlers/properties.ts";
import { VARIABLES } from "./handlers/variables.ts";

/** A loop's back edge charges one unit of the budget, and another for this much bytecode. */
const BYTES_PER_UNIT = 256;

const BY_NAME: Required<Handlers> = {
  ...VARIABLES,
  ...PROPERTIES,
  ...KEYED,
  ...ARITHMETIC,
  ...COMPARISONS,
  ...JUMPS,
  ...CALLS,
  ...LITERALS,
  ...ITERATION,
  ...LIBRARY,
};
const HANDLERS: readonly Handler[] = OPCODE_NAMES.map((name) => BY_NAME[name]);

function enterLoop(b: Builder, offset: number): void {
  const { scope } = b;
  const { end, writes } = scope.analysis.loops.get(offset)!;
  const origin = { activation: scope.activation, offset: end };
  // A generator that is resumed enters the loop with nothing in its registers.
  const isResumed = writes[Register.environment] === 1;
  const checkpoint = b.add(Op.Checkpoint, [], b.history.doubtAt(origin) === 0 && !isResumed ? 1 : 0);
  checkpoint.state = scope.stateBefore();
  checkpoint.origin = origin;
  const header = new Block();
  b.goto(b.block!, header);
  b.start(header);
  const registers = scope.analysis.liveAt(offset).filter((register) => writes[register] === 1);
  for (const register of registers) scope.set(register, b.phi([scope.get(register)]));
  scope.openLoops.set(offset, { header, registers });
  b.checkpoint = scope.stateBefore();
  b.add(Op.LoopSafepoint, [], 1 + Math.floor((end - offset) / BYTES_PER_UNIT)).state = b.checkpoint;
}

function buildInstruction(b: Builder): void {
  const { scope } = b;
  b.variant = 0;
  const result = b.run(HANDLERS[scope.at.op]);
  if (result) scope.accumulator = result;
  if (b.mayHaveInvalidated && b.block !== null) {
    b.checkpoint = scope.stateBefore(scope.at.next);
    b.guard(Op.CheckValid, [], "invalid");
  }
  b.mayHaveInvalidated = false;
}

/** What lies from `end` on is left to the interpreter. */
export function walk(b: Builder, start: number, end: number = b.scope.view.size): void {
  const { at, analysis, waiting, openLoops } = b.scope;
  at.seek(start);
  while (!at.done && (b.block !== null || waiting.size > 0)) {
    const arriving = waiting.get(at.offset);
    if (arriving !== undefined) {
      waiting.delete(at.offset);
      if (b.block !== null) arriving.push(b.leave());
      b.join(arriving, analysis.liveAt(at.offset));
    }
    if (b.block !== null && at.offset >= end) {
      // An earlier state would have the interpreter run a part of the loop again.
      b.checkpoint = null;
      b.deoptimize("finished");
    }
    if (b.block !== null) {
      if (analysis.loops.has(at.offset)) enterLoop(b, at.offset);
      const header = at.op === Bytecode.JumpLoop ? at.operand("target") : -1;
      const loop = header < 0 ? undefined : analysis.loops.get(header);
      // Loops that start at one instruction are one loop, with the back edge of the outermost.
      if (loop !== undefined && loop.end !== at.offset) b.scope.send(b.leave(), loop.end);
      else if (loop !== undefined && !openLoops.has(header)) {
        // Code that takes over an inner loop has finished this turn of an outer one, and now enters that at its header.
        at.seek(header);
        continue;
      } else buildInstruction(b);
    }
    at.advance();
  }
}
