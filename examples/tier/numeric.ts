/**
 * A compiler for numeric leaf functions. They have no effects, so it needs no deoptimizer: whenever its code cannot go
 * on, the interpreter makes the same call from the start.
 */

import { Register } from "@flatplane/bytecode";
import type { CompileJob, TierHost } from "@flatplane/interpreter";
import {
  ByteArray,
  CompiledBody,
  Executable,
  Feedback,
  FixedArray,
  Frame,
  FunctionInfo,
  HeapNumber,
  POINTER_BIAS,
  Shapes,
  State,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { Access, F64, type FunctionBuilder, I32, Instr, ModuleBuilder } from "@flatplane/wasm";
import { baseline, type IsolateOptions, optimizer, type Tier } from "flatplane";
import { type Source, Translation, Unsupported } from "./translate.ts";

/** Compiled code is `(frame, room) => Value`. */
const FRAME = 0;
const ROOM = 1;

function sourceOf({ view }: TierHost, feedback: Value): Source {
  const info = view.infoOfFeedback(feedback);
  const code = view.load(view.load(info, FunctionInfo.body), CompiledBody.code);
  return {
    bytecode: view.bytes.slice(code + ByteArray.TAIL, code + ByteArray.TAIL + view.load32(code, ByteArray.length)),
    parameterCount: view.load32(feedback, Feedback.parameterCount),
    constant(index) {
      const value = view.load(view.load(feedback, Feedback.constants), FixedArray.TAIL, index);
      return view.typeOf(value) === Type.HeapNumber ? view.loadF64(value, HeapNumber.value) : undefined;
    },
  };
}

function assemble(source: Source, feedback: Value, start: number): Uint8Array<ArrayBuffer> {
  const module = new ModuleBuilder();
  module.importMemory("env", "memory");
  const interpretCall = module.importFunction("kernel", "interpretCall", [I32, I32], [I32]);
  const fitsOnStack = module.importFunction("kernel", "fitsOnStack", [I32, I32], [I32]);
  const setUpFrame = module.importFunction("kernel", "setUpFrame", [I32, I32], []);
  const safepoint = module.importFunction("kernel", "safepoint", [I32, I32], [I32]);
  const numberValue = module.importFunction("kernel", "numberValue", [I32], [F64]);
  const toValue = module.importFunction("kernel", "toF64Value", [F64], [I32]);
  const code = module.addFunction("numeric", [I32, I32], [I32]);
  const word = code.addLocal(I32);
  const translation = new Translation(code, source);
  const frameWord = (offset: number): FunctionBuilder => code.localGet(FRAME).access(Access.i32Load, offset);

  const decline = code.block();
  code.localGet(FRAME).i32Const(feedback).call(fitsOnStack).op(Instr.i32Eqz).brIf(decline);
  frameWord(Frame.newTarget).i32Const(UNDEFINED).op(Instr.i32Ne).brIf(decline);
  frameWord(Frame.argumentCount).i32Const(source.parameterCount).op(Instr.i32LtS).brIf(decline);
  for (let index = 0; index < source.parameterCount; index++) {
    frameWord(Frame.arguments + 4 * index)
      .localTee(word)
      .i32Const(1)
      .op(Instr.i32And)
      .if();
    code
      .localGet(word)
      .access(Access.i32Load, POINTER_BIAS)
      .i32Const(Shapes.HeapNumber)
      .op(Instr.i32Ne)
      .brIf(decline)
      .end();
    code
      .localGet(word)
      .call(numberValue)
      .localSet(translation.localOf(Register.firstParameter + index));
  }

  /** Limits hold because every loop spends the budget, and lets the host in when that is gone. */
  function backEdge(): void {
    code.i32Const(0).i32Const(0).access(Access.i32Load, State.budget).i32Const(1).op(Instr.i32Sub).localTee(word);
    code.access(Access.i32Store, State.budget).localGet(word).i32Const(0).op(Instr.i32LeS).if();
    // The frame looks like a call that has only begun. That is all the collector needs, and a pause starts it again.
    code.localGet(FRAME).i32Const(feedback).call(setUpFrame);
    code.localGet(FRAME).i32Const(start).access(Access.i32Store, Frame.pc);
    code.localGet(FRAME).localGet(ROOM).call(safepoint).localTee(word).if();
    code.localGet(word).return().end().end();
  }
  translation.emit({ backEdge, finish: () => code.call(toValue).return() });
  code.end(decline).localGet(FRAME).localGet(ROOM).call(interpretCall);
  module.exportFunction("run", code.index);
  return module.encode();
}

function compile(host: TierHost, { feedback, loop }: CompileJob): boolean {
  const { view } = host;
  const executable = view.load(feedback, Feedback.executable);
  const current = view.load32(executable, Executable.code);
  // It cannot take over a running loop. A function that has this code and still grows warm is not given numbers.
  if (loop !== 0 || (current !== 0 && current !== view.load32(feedback, Feedback.baseline))) return false;
  try {
    const bytes = assemble(sourceOf(host, feedback), feedback, view.load32(feedback, Feedback.start));
    view.store32(executable, Executable.code, host.install(host.instantiate(bytes).run, bytes.length));
    host.announce(feedback, { tier: "numeric", bytes: bytes.length, osr: false });
    return true;
  } catch (error) {
    if (error instanceof Unsupported) return false;
    throw error;
  }
}

export const numericTier: Tier = {
  name: "numeric",
  kind: "optimizing",
  attach: (host) => ({ compile: (job) => compile(host, job) }),
};

/** What the numeric tier declines goes on to the stock optimizer. */
export default { tiers: [baseline, numericTier, optimizer] } satisfies IsolateOptions;
