import { decode, type Instruction, OPCODE_NAMES, Op } from "@flatplane/bytecode";
import type { Linkage } from "@flatplane/interpreter";
import { I32, Instr, ModuleBuilder } from "@flatplane/wasm";
import { emitFunction, interpretFrom, TAKES_OVER } from "./frames.ts";
import { Local, MacroAssembler } from "./macro-assembler.ts";
import { findRegions, type Region } from "./regions.ts";
import type { Subject } from "./subject.ts";
import { calls } from "./templates/calls.ts";
import { jumps } from "./templates/jumps.ts";
import { keyed } from "./templates/keyed.ts";
import { moves } from "./templates/moves.ts";
import { named } from "./templates/named.ts";
import { givesBoolean, operators } from "./templates/operators.ts";

const NAMED_TEMPLATES = { ...moves, ...operators, ...named, ...keyed, ...calls, ...jumps };
const TEMPLATES = OPCODE_NAMES.map((name) => NAMED_TEMPLATES[name]);
const RECORDS_EVERY_RUN = new Set([Op.Call, Op.CallMethod, Op.Construct, Op.GetNamed, Op.SetNamed]);
const GIVES_BOOLEAN = OPCODE_NAMES.map(givesBoolean);

/** While a loop is being taken over, goes to the child that holds it. */
function seekEntry(masm: MacroAssembler, region: Region, isLoop: boolean): void {
  if (!isLoop && region.children.length === 0) return;
  masm.get(Local.entry).with(Instr.i32GtS, 0).code.if();
  for (const { start, last } of region.children) {
    masm
      .get(Local.entry)
      .with(Instr.i32Sub, start + 1)
      .with(Instr.i32LeU, last - start)
      .brIf(masm.jumpTo(start));
  }
  masm.constant(-1).set(Local.entry).code.end();
}

function branchAfter(masm: MacroAssembler, { code, next }: Instruction): MacroAssembler["branch"] {
  if (code[next] !== Op.JumpIfTruthy && code[next] !== Op.JumpIfFalsy) return undefined;
  return { target: masm.jumpTo(decode(code, next).operand("target")), when: code[next] === Op.JumpIfTruthy };
}

/** Much of a large function never runs, and the host's time to optimize code grows faster than its size. */
function hasNotRun({ subject }: MacroAssembler, at: Instruction): boolean {
  return RECORDS_EVERY_RUN.has(at.op) && subject.word(at.operand("slot")) === 0;
}

/** Gives whether control can go on to the next instruction. */
function emitInstruction(masm: MacroAssembler, at: Instruction, isNextTarget: boolean): boolean {
  if (hasNotRun(masm, at)) {
    interpretFrom(masm, at.offset);
    return false;
  }
  const branch = isNextTarget ? undefined : branchAfter(masm, at);
  const template = TEMPLATES[at.op];
  const { ends } = at.layout;
  masm.branch = branch;
  if (template) template(masm, at);
  else masm.step(at);
  masm.hasBoolean = GIVES_BOOLEAN[at.op] || (masm.hasBoolean && at.op === Op.Star);
  if (masm.branch !== branch) at.advance();
  return !ends;
}

function emitRegion(masm: MacroAssembler, at: Instruction, region: Region, isLoop: boolean): void {
  const { code } = masm;
  const targets = [...region.targets].sort((a, b) => b - a);
  for (const target of targets) masm.targets.set(target, code.block());
  seekEntry(masm, region, isLoop);
  let isReached = true;
  for (let child = 0; !at.done && at.offset <= region.last; ) {
    if (targets.at(-1) === at.offset) {
      isReached ||= masm.reached.has(targets.at(-1)!);
      targets.pop();
      code.end();
      masm.hasBoolean = false;
    }
    const loop = region.children[child];
    if (loop?.start === at.offset) {
      masm.loops.set(loop.last, code.loop());
      emitRegion(masm, at, loop, true);
      code.end();
      child++;
      isReached = false;
      continue;
    }
    if (isReached) isReached = emitInstruction(masm, at, targets.at(-1) === at.next);
    at.advance();
  }
}

/** Gives the size of its code. */
function compileFunction(module: ModuleBuilder, subject: Subject, linkage: Linkage, number: number): number {
  const body = module.addFunction(`${subject.name || "anonymous"} (baseline)`, [I32, I32], [I32]);
  const masm = new MacroAssembler(module, body, subject, linkage);
  const bytecode = subject.readCode();
  const whole = findRegions(bytecode);
  const hasLoops = whole.children.length > 0;
  emitFunction(masm, hasLoops, () => emitRegion(masm, decode(bytecode), whole, false));
  module.exportFunction(`call${number}`, body.index);
  if (hasLoops) {
    const takeOver = module.addFunction("takeOver", [I32, I32], [I32]);
    takeOver.localGet(Local.frame).i32Const(TAKES_OVER).op(Instr.i32Or).localGet(Local.room).call(body.index);
    module.exportFunction(`takeOver${number}`, takeOver.index);
  }
  return body.code.length;
}

/** A module that exports `callN` for the n-th function and, if that has loops, `takeOverN`. */
export function compileBaseline(
  subjects: readonly Subject[],
  linkage: Linkage,
): { bytes: Uint8Array<ArrayBuffer>; sizes: number[] } {
  const module = new ModuleBuilder();
  module.importMemory("env", "memory");
  const sizes = subjects.map((subject, number) => compileFunction(module, subject, linkage, number));
  return { bytes: module.encode(), sizes };
}
