import { EXCEPTION, Frame, OptimizedCode, State } from "@flatplane/layout";
import { Instr, type Label } from "@flatplane/wasm";
import type { Node } from "../hir/graph.ts";
import type { Callee } from "../hir/memory.ts";
import type { OpName } from "../hir/ops.ts";
import type { Instruction } from "../lir/lir.ts";
import { type Assembler, type Emit, FRAME, ROOM, WORD } from "./assembler.ts";

function pushInputs(code: Assembler, { inputs }: Node): Assembler {
  for (let index = 0; index < inputs.length; index++) code.input(index);
  return code;
}

/** Turns a result into whether the code cannot simply go on with it. */
function testResult(code: Assembler, result: number, catches: boolean): Assembler {
  code.isSentinel();
  if (catches) code.localGet(result).with(Instr.i32Ne, EXCEPTION).op(Instr.i32And);
  return code.loadAt(code.target.code + OptimizedCode.invalidated).op(Instr.i32Or);
}

/** Pops a call's result into a local, and leaves the code if it must. */
function finishCall(code: Assembler, result: number, catches: boolean): void {
  testResult(code.localTee(result).localGet(result), result, catches).brIf(code.afterCall).op(Instr.drop);
  code.realmIsSet = false;
}

/** Pushes whether there is budget left. */
function charge(code: Assembler, units: number): Assembler {
  if (units === 0) code.loadAt(State.budget);
  else
    code.i32Const(0).loadAt(State.budget).with(Instr.i32Sub, units).localTee(WORD).store(State.budget).localGet(WORD);
  return code.with(Instr.i32GtS, 0);
}

/** Goes to `otherwise` unless the budget is spent; if it is, lets the host in. */
export function emitSafepoint(code: Assembler, safepoint: Instruction, otherwise: Label, kernelFunction: string): void {
  charge(code, safepoint.node.value).brIf(otherwise);
  for (const value of safepoint.saved) code.spill(value);
  code.setFrameWord(Frame.pc, safepoint.site!.number).localGet(FRAME).localGet(ROOM).callKernel(kernelFunction);
  finishCall(code, WORD, false);
  for (const value of safepoint.restored) code.reload(value);
}

export const CALLS: Partial<Record<OpName, Emit>> = {
  Kernel(code, node) {
    if (!node.kernel.pure) code.setRealm();
    pushInputs(code, node).callKernel(node.kernel.name);
    if (node.representation !== "none") code.define();
  },
  Operate(code, node) {
    const result = code.localOf(node);
    code.setRealm();
    pushInputs(code, node).callKernel(node.kernel.name).localTee(result);
    testResult(code, result, false).if();
    code.localGet(result).i32Const(code.current.site!.number).localGet(FRAME).localGet(ROOM);
    finishCall(code.callKernel("finishOperation"), result, node.value === 1);
    code.end();
    // `finishOperation` puts the realm back.
    code.realmIsSet = true;
  },
  Call(code, node) {
    const top = code.target.frameBytes;
    const callee = node.detail as Callee;
    const header = [Frame.callee, Frame.newTarget, Frame.receiver];
    node.inputs.forEach((_, index) => {
      code
        .localGet(FRAME)
        .input(index)
        .store(top + (header[index] ?? Frame.arguments + 4 * (index - header.length)));
    });
    code.setFrameWord(Frame.pc, code.current.site!.number);
    code.setFrameWord(top + Frame.argumentCount, node.inputs.length - header.length);
    code
      .localGet(FRAME)
      .localGet(FRAME)
      .store(top + Frame.caller);
    code
      .localGet(FRAME)
      .localGet(FRAME)
      .load(Frame.framesLeft)
      .with(Instr.i32Sub, node.state!.activation.depth + 1);
    code.store(top + Frame.framesLeft);
    if (callee.via === "call" || callee.via === "construct") code.setRealm();
    if (callee.via === "executable") code.i32Const(callee.executable);
    code.localGet(FRAME).with(Instr.i32Add, top).localGet(ROOM);
    if (callee.via === "self") code.call(code.index);
    else code.callKernel(ENTRIES[callee.via]);
    finishCall(code, code.localOf(node), node.value === 1);
  },
  Safepoint(code) {
    const done = code.block();
    emitSafepoint(code, code.current, done, "safepointInCode");
    code.end(done);
  },
};

const ENTRIES = { call: "callFromCode", construct: "construct", executable: "callExecutable" };
