import { EXCEPTION, Frame, OVERFLOW_BYTES, STACK_SLACK, State } from "@flatplane/layout";
import { Access, I32, Instr, type ModuleBuilder, Structurer } from "@flatplane/wasm";
import { STRESSED } from "../guards.ts";
import type { Node } from "../hir/graph.ts";
import { byOp, Op } from "../hir/ops.ts";
import { type Instruction, type Lir, type LirBlock, Step } from "../lir/lir.ts";
import { Assembler, FRAME, ROOM, type Target } from "./assembler.ts";
import { CALLS, emitSafepoint } from "./calls.ts";
import { MEMORY } from "./memory.ts";
import { NUMBERS } from "./numbers.ts";
import { STRINGS } from "./strings.ts";
import { TESTS } from "./tests.ts";

const EMITTERS = byOp({ ...NUMBERS, ...TESTS, ...STRINGS, ...MEMORY, ...CALLS });

/** The slack past the stack's limit has room for a frame of this size, and for the arguments of a call from it. */
const SMALL_FRAME_BYTES = STACK_SLACK - OVERFLOW_BYTES - Frame.arguments - 4 * 256;
/** The host's first tier gives every local and every operand a word of native stack. This is for the rest of a call. */
const NATIVE_CALL_BYTES = 256;

/** How an activation begins. Null for code that takes over a running frame. */
export interface Entry {
  readonly parameterCount: number;
  readonly keepsArguments: boolean;
}

function emitPrologue(code: Assembler, entry: Entry | null): void {
  const { frameBytes, code: unit } = code.target;
  const isLeaf = code.lir.sites.every(({ live }) => live === null);
  const mustCheck = !isLeaf || frameBytes > SMALL_FRAME_BYTES || entry?.keepsArguments;
  if (mustCheck)
    code
      .localGet(ROOM)
      .with(Instr.i32Sub, NATIVE_CALL_BYTES + 8 * code.locals.length)
      .localSet(ROOM);
  if (entry !== null && mustCheck) {
    code
      .loadAt(State.stackLimit)
      .localGet(FRAME)
      .op(Instr.i32Sub)
      .with(Instr.i32Sub, frameBytes + Frame.arguments);
    if (entry.keepsArguments) code.localGet(FRAME).load(Frame.argumentCount).with(Instr.i32Shl, 2).op(Instr.i32Sub);
    code.localGet(ROOM).op(Instr.i32Or).localGet(FRAME).load(Frame.framesLeft).op(Instr.i32Or);
    code.with(Instr.i32LtS, 0).if();
    code.localGet(FRAME).localGet(ROOM).callKernel("interpretCall").return().end();
  }
  if (entry?.keepsArguments) {
    code.localGet(FRAME).i32Const(entry.parameterCount).callKernel("moveAboveArguments").localSet(FRAME);
  }
  if (entry !== null && entry.parameterCount > 0) {
    code.localGet(FRAME).load(Frame.argumentCount).with(Instr.i32LtS, entry.parameterCount).if();
    code.localGet(FRAME).i32Const(entry.parameterCount).callKernel("padArguments").end();
  }
  if (!isLeaf) code.setFrameWord(Frame.unit, unit);
}

/** Leaves what a guard tests where the host can describe it. */
function recordCulprit(code: Assembler, { op, inputs }: Node): void {
  const tested = op === Op.Check || op === Op.Deoptimize ? undefined : inputs[0];
  if (tested === undefined) return;
  const isFloat = tested.representation === "float64";
  code
    .i32Const(0)
    .value(tested)
    .access(isFloat ? Access.f64Store : Access.i32Store, code.target.culprit);
}

function failNowAndThen(code: Assembler): void {
  const { countdown } = code.target;
  code.i32Const(0).loadAt(countdown).with(Instr.i32Sub, 1).store(countdown);
  code.i32Const(STRESSED).loadAt(countdown).with(Instr.i32LtS, 0);
  code.brIf(code.exitLabels[code.current.exit!.index]).op(Instr.drop);
}

function emitInstruction(code: Assembler, instruction: Instruction): void {
  const { step, node } = instruction;
  code.current = instruction;
  code.target.marks?.push([code.code.length, node.origin]);
  if (step === Step.Spill) code.spill(node);
  else if (step === Step.Reload) code.reload(node);
  else if (step === Step.Moves) {
    // Through the operand stack, so that every source is read before any phi is written.
    const { saved: sources, restored: phis } = instruction;
    for (let index = 0; index < phis.length; index++) code.value(sources[index], phis[index].representation);
    for (let index = phis.length - 1; index >= 0; index--) code.localSet(code.localOf(phis[index]));
  } else {
    if (instruction.exit !== null && code.target.culprit !== 0) recordCulprit(code, node);
    if (instruction.exit !== null && code.target.countdown !== 0 && node.reason !== "slow") failNowAndThen(code);
    EMITTERS[node.op.id]!(code, node);
  }
}

function emitControl(code: Assembler, flow: Structurer, { control, successors }: LirBlock, index: number): void {
  const { op } = control.node;
  const [first, second] = successors;
  code.current = control;
  code.target.marks?.push([code.code.length, control.node.origin]);
  if (op === Op.Return) code.input(0).return();
  else if (op === Op.Unwind) code.i32Const(EXCEPTION).return();
  else if (op === Op.Deoptimize) code.fail();
  else if (successors.length > 2) {
    const labels = successors.map((target) => flow.labelOf(target));
    code.input(0).brTable(labels.slice(0, -1), labels.at(-1)!);
  } else if (first <= index) {
    emitSafepoint(code, code.lir.blocks[first].safepoint!, flow.labelOf(first), "safepointInLoop");
    code.br(flow.restart(first));
  } else if (second === undefined || first === second) flow.jump(first);
  else {
    const [ifNonZero, ifZero] = op === Op.Branch ? [first, second] : [second, first];
    if (ifNonZero === index + 1) code.input(0).op(Instr.i32Eqz).brIf(flow.labelOf(ifZero));
    else {
      code.input(0).brIf(flow.labelOf(ifNonZero));
      flow.jump(ifZero);
    }
  }
}

function emitBody(code: Assembler): void {
  const { blocks } = code.lir;
  const flow = new Structurer(
    code,
    blocks.map(({ successors }) => successors),
    true,
  );
  blocks.forEach((block, index) => {
    flow.enter(index);
    code.realmIsSet = false;
    const { instructions } = block;
    for (let at = 0; at < instructions.length; at++) emitInstruction(code, instructions[at]);
    emitControl(code, flow, block, index);
  });
  flow.finish();
  code.op(Instr.unreachable);
}

/** The body lies in a block for each way out, so that every guard is one branch, and all that is rare comes last. */
function emitWithExits(code: Assembler): void {
  const { exits } = code.lir;
  code.afterCall = code.block(I32);
  const deoptimize = code.block(I32);
  for (let index = exits.length - 1; index >= 0; index--) code.exitLabels[index] = code.block(I32);
  emitBody(code);
  code.target.marks?.push([code.code.length, null]);
  for (const { index, site, spills } of exits) {
    code.end(code.exitLabels[index]);
    for (const value of spills) code.spill(value);
    code.setFrameWord(Frame.pc, site.number).br(deoptimize);
  }
  code.end(deoptimize).i32Const(code.target.code).localGet(FRAME).localGet(ROOM).callKernel("deoptimize").return();
  code.end(code.afterCall).localGet(FRAME).localGet(ROOM).callKernel("leaveAfterCall");
}

/** A module that exports the function as `run`. */
export function emit(name: string, lir: Lir, entry: Entry | null, target: Target): ModuleBuilder {
  const code = new Assembler(name, lir, target);
  const { module } = code;
  module.importMemory("env", "memory");
  emitPrologue(code, entry);
  emitWithExits(code);
  const run = module.addFunction(name, code.parameters, code.results);
  run.locals.push(...code.locals);
  run.code.bytes(code.code.view());
  module.exportFunction("run", run.index);
  return module;
}
