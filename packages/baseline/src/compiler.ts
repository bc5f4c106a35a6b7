import { decode, type Instruction, OPCODE_NAMES, Op } from "@flatplane/bytecode";
import { I32, Instr, ModuleBuilder } from "@flatplane/wasm";
import { emitFunction, TAKES_OVER } from "./frames.ts";
import { importKernel, Local, MacroAssembler } from "./macro-assembler.ts";
import { findRegions, type Region } from "./regions.ts";
import type { Subject } from "./subject.ts";
import { jumps } from "./templates/jumps.ts";
import { moves } from "./templates/moves.ts";
import { givesBoolean, operators } from "./templates/operators.ts";
import { properties } from "./templates/properties.ts";

const NAMED_TEMPLATES = { ...moves, ...operators, ...properties, ...jumps };
const TEMPLATES = OPCODE_NAMES.map((name) => NAMED_TEMPLATES[name]);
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
      .brIf(masm.targets.get(start)!);
  }
  masm.constant(-1).set(Local.entry).code.end();
}

function emitRegion(masm: MacroAssembler, at: Instruction, region: Region, isLoop: boolean): void {
  const { code } = masm;
  const targets = [...region.targets].sort((a, b) => b - a);
  for (const target of targets) masm.targets.set(target, code.block());
  seekEntry(masm, region, isLoop);
  for (let child = 0; !at.done && at.offset <= region.last; ) {
    if (targets.at(-1) === at.offset) {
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
      continue;
    }
    const template = TEMPLATES[at.op];
    if (template) template(masm, at);
    else masm.step(at);
    masm.hasBoolean = GIVES_BOOLEAN[at.op] || (masm.hasBoolean && at.op === Op.Star);
    at.advance();
  }
}

/** A module that exports `call` and, if the function has loops, `takeOver`. */
export function compileBaseline(subject: Subject): Uint8Array<ArrayBuffer> {
  const module = new ModuleBuilder();
  importKernel(module);
  const main = module.addFunction(`${subject.name || "anonymous"} (baseline)`, [I32, I32], [I32]);
  const masm = new MacroAssembler(main, subject);
  const whole = findRegions(subject.bytecode);
  const hasLoops = whole.children.length > 0;
  emitFunction(masm, hasLoops, () => emitRegion(masm, decode(subject.bytecode), whole, false));
  module.exportFunction("call", main.index);
  if (hasLoops) {
    const takeOver = module.addFunction("takeOver", [I32, I32], [I32]);
    takeOver.localGet(Local.frame).i32Const(TAKES_OVER).op(Instr.i32Or).localGet(Local.room).call(main.index);
    module.exportFunction("takeOver", takeOver.index);
  }
  return module.encode();
}
