import type { Instruction } from "@flatplane/bytecode";
import { Feedback, Frame, PAGE_FLAGS, PAGE_SHIFT, PageFlag, POINTER_BIAS } from "@flatplane/layout";
import { Access, type FunctionBuilder, I32, Instr, type Label, type ModuleBuilder } from "@flatplane/wasm";
import type { Subject } from "./subject.ts";

/** The kernel functions that baseline code calls, with how many values each takes and gives. */
const KERNEL_FUNCTIONS = {
  step: [4, 1],
  stepAdd: [4, 1],
  stepCall: [4, 1],
  stepCallLibrary: [4, 1],
  stepCallMethod: [4, 1],
  stepConstruct: [4, 1],
  stepGetKeyed: [4, 1],
  stepGetNamed: [4, 1],
  stepSetKeyed: [4, 1],
  stepSetNamed: [4, 1],
  stepTestEqual: [4, 1],
  stepTestStrictEqual: [4, 1],
  interpretCall: [2, 1],
  leaveBaseline: [3, 1],
  moveAboveArguments: [2, 1],
  recordWrite: [2, 0],
  testFastArray: [2, 1],
  toBoolean: [1, 1],
  isMinusZero: [1, 1],
} as const;

export type KernelFunction = keyof typeof KERNEL_FUNCTIONS;

const KERNEL_NAMES = Object.keys(KERNEL_FUNCTIONS) as KernelFunction[];

export function importKernel(module: ModuleBuilder): void {
  module.importMemory("env", "memory");
  for (const name of KERNEL_NAMES) {
    const [parameters, results] = KERNEL_FUNCTIONS[name];
    module.importFunction("kernel", name, Array(parameters).fill(I32), Array(results).fill(I32));
  }
}

export const Local = { frame: 0, room: 1, accumulator: 2, feedback: 3, entry: 4, a: 5, b: 6, c: 7 } as const;

/** The few idioms that templates are made of. Each leaves on wasm's stack what its name says. */
export class MacroAssembler {
  readonly code: FunctionBuilder;
  readonly subject: Subject;
  /** Hands the frame to the interpreter, with the signal in the accumulator. */
  leave!: Label;
  /** Where each forward jump in reach goes, by offset; and each loop in reach, by the offset of its JumpLoop. */
  readonly targets = new Map<number, Label>();
  readonly loops = new Map<number, Label>();
  /** The instruction before this one left TRUE or FALSE, and nothing jumps in between. */
  hasBoolean = false;

  constructor(code: FunctionBuilder, subject: Subject) {
    this.code = code;
    this.subject = subject;
    while (code.addLocal(I32) < Local.c);
  }

  constant(word: number): this {
    this.code.i32Const(word);
    return this;
  }

  get(local: number): this {
    this.code.localGet(local);
    return this;
  }

  set(local: number): this {
    this.code.localSet(local);
    return this;
  }

  tee(local: number): this {
    this.code.localTee(local);
    return this;
  }

  op(instruction: number): this {
    this.code.op(instruction);
    return this;
  }

  /** An operator whose right operand is a constant. */
  with(instruction: number, word: number): this {
    this.code.i32Const(word).op(instruction);
    return this;
  }

  load(offset: number): this {
    this.code.access(Access.i32Load, offset);
    return this;
  }

  store(offset: number): this {
    this.code.access(Access.i32Store, offset);
    return this;
  }

  brIf(label: Label): this {
    this.code.brIf(label);
    return this;
  }

  brUnless(label: Label): this {
    return this.op(Instr.i32Eqz).brIf(label);
  }

  call(name: KernelFunction): this {
    this.code.call(KERNEL_NAMES.indexOf(name));
    return this;
  }

  accumulator(): this {
    return this.get(Local.accumulator);
  }

  setAccumulator(): this {
    return this.set(Local.accumulator);
  }

  register(index: number): this {
    return this.get(Local.frame).load(Frame.registers + 4 * index);
  }

  /** Follows `get(Local.frame)` and the value. */
  storeRegister(index: number): this {
    return this.store(Frame.registers + 4 * index);
  }

  /** The word at a fixed address. */
  global(address: number): this {
    return this.constant(0).load(address);
  }

  siteWord(slot: number): this {
    return this.get(Local.feedback).load(Feedback.TAIL + 4 * slot);
  }

  shape(local: number): this {
    return this.get(local).load(POINTER_BIAS);
  }

  /** These two replace the value on the stack with the answer. */
  isPointer(): this {
    return this.with(Instr.i32And, 1);
  }

  isSentinel(): this {
    return this.with(Instr.i32And, 3).with(Instr.i32Eq, 1);
  }

  /** Stores the accumulator at `offset` from the object in a local, with the write barrier. */
  storeWithBarrier(object: number, offset: number): void {
    const done = this.code.block();
    this.get(object).accumulator().store(offset);
    this.accumulator().isPointer().brUnless(done);
    this.hasPageFlag(object, PageFlag.From).brUnless(done);
    this.hasPageFlag(Local.accumulator, PageFlag.To).brUnless(done);
    this.get(object).with(Instr.i32Add, offset).accumulator().call("recordWrite");
    this.code.end();
  }

  /** Runs the interpreter's handler for the instruction. */
  step(at: Instruction): void {
    const own = `step${at.name}`;
    this.get(Local.frame)
      .constant(this.subject.start + at.offset)
      .accumulator()
      .get(Local.room);
    this.call(own in KERNEL_FUNCTIONS ? (own as KernelFunction) : "step");
    this.tee(Local.accumulator).isSentinel().brIf(this.leave);
  }

  /** A fast path, which branches to `slow` before it changes anything, and the handler for when it does. */
  fastPath(at: Instruction, emit: (slow: Label) => void): void {
    const done = this.code.block();
    const slow = this.code.block();
    emit(slow);
    this.code.br(done).end();
    this.step(at);
    this.code.end();
  }

  private hasPageFlag(pointer: number, flag: number): this {
    this.get(pointer).with(Instr.i32ShrU, PAGE_SHIFT).code.access(Access.i32Load8U, PAGE_FLAGS);
    return this.with(Instr.i32And, flag);
  }
}

export type Template = (masm: MacroAssembler, at: Instruction) => void;
