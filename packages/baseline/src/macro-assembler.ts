import { type Instruction, OPCODE_NAMES } from "@flatplane/bytecode";
import type { Linkage } from "@flatplane/interpreter";
import {
  FALSE,
  Feedback,
  Frame,
  PAGE_FLAGS,
  PAGE_SHIFT,
  PageFlag,
  POINTER_BIAS,
  TRUE,
  UNDEFINED,
} from "@flatplane/layout";
import { Access, type FunctionBuilder, I32, Instr, type Label, type ModuleBuilder } from "@flatplane/wasm";
import type { Subject } from "./subject.ts";

export const Local = { frame: 0, room: 1, accumulator: 2, entry: 3, a: 4, b: 5, c: 6 } as const;

const STEP_NAMES = OPCODE_NAMES.map((name) => `step${name}`);

/** The few idioms that templates are made of. Each leaves on wasm's stack what its name says. */
export class MacroAssembler {
  readonly code: FunctionBuilder;
  readonly subject: Subject;
  readonly linkage: Linkage;
  private readonly module: ModuleBuilder;
  /** Hands the frame to the interpreter, with the signal in the accumulator. */
  leave!: Label;
  /** Where each forward jump in reach goes, by offset; and each loop in reach, by the offset of its JumpLoop. */
  readonly targets = new Map<number, Label>();
  readonly loops = new Map<number, Label>();
  /** The offsets that some emitted jump goes to. */
  readonly reached = new Set<number>();
  /** The instruction before this one left TRUE or FALSE, and nothing jumps in between. */
  hasBoolean = false;
  /** The branch that alone follows this instruction. A test that takes it too clears this. */
  branch: { readonly target: Label; readonly when: boolean } | undefined = undefined;

  constructor(module: ModuleBuilder, code: FunctionBuilder, subject: Subject, linkage: Linkage) {
    this.module = module;
    this.linkage = linkage;
    this.code = code;
    this.subject = subject;
    while (code.addLocal(I32) < Local.c);
  }

  /** The label for a forward jump. */
  jumpTo(offset: number): Label {
    this.reached.add(offset);
    return this.targets.get(offset)!;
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

  call(name: string): this {
    this.code.callLinked(this.module.linkFunction("kernel", name, this.linkage.wasmTypes[name]));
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
    return this.global(this.subject.feedback + Feedback.TAIL + 4 * slot);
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
    this.get(object).accumulator().store(offset);
    // The bit that marks a pointer is also PageFlag.From, so one test asks for both.
    this.get(object).with(Instr.i32ShrU, PAGE_SHIFT).code.access(Access.i32Load8U, PAGE_FLAGS);
    this.accumulator().op(Instr.i32And).with(Instr.i32And, PageFlag.From).code.if();
    this.get(object).constant(offset).accumulator().call("store").code.end();
  }

  /** Gives the object in a local a new shape. Only marking needs the barrier: this code may die before it is marked. */
  setShape(object: number, shape: number): void {
    this.get(object).constant(shape).store(POINTER_BIAS);
    this.constant(shape >>> PAGE_SHIFT).code.access(Access.i32Load8U, PAGE_FLAGS);
    this.with(Instr.i32And, PageFlag.To).code.if();
    this.get(object).constant(POINTER_BIAS).constant(shape).call("store").code.end();
  }

  /** Runs the interpreter's handler for the instruction. */
  step(at: Instruction): void {
    this.get(Local.frame).constant(this.subject.start + at.offset);
    if (at.layout.readsAccumulator || !at.layout.writesAccumulator) this.accumulator();
    else this.constant(UNDEFINED);
    this.get(Local.room).call(STEP_NAMES[at.op]);
    this.tee(Local.accumulator).isSentinel().brIf(this.leave);
  }

  /** A fast path, which branches to `slow` before it changes anything, and the handler for when it does. */
  fastPath(at: Instruction, emit: (slow: Label, done: Label) => void): void {
    const done = this.code.block();
    const slow = this.code.block();
    emit(slow, done);
    this.code.br(done).end();
    this.step(at);
    this.code.end();
  }

  /** Goes to `slow` if the value on the stack is a sentinel, and otherwise makes it the accumulator. */
  acceptResult(slow: Label): void {
    this.tee(Local.b).isSentinel().brIf(slow).get(Local.b).setAccumulator();
  }

  /** A test, whose `emit` leaves a condition. With `mayFail`, it is a fast path. */
  test(at: Instruction, mayFail: boolean, emit: (slow: Label) => void): void {
    const { branch, code } = this;
    const decide = (slow: Label): void => {
      emit(slow);
      if (!branch) {
        this.set(Local.a).constant(TRUE).constant(FALSE).get(Local.a).op(Instr.select).setAccumulator();
        return;
      }
      if (!branch.when) this.op(Instr.i32Eqz);
      this.constant(branch.when ? TRUE : FALSE)
        .setAccumulator()
        .brIf(branch.target);
      this.constant(branch.when ? FALSE : TRUE).setAccumulator();
    };
    this.branch = undefined;
    if (!mayFail) {
      decide(this.leave);
      return;
    }
    const done = code.block();
    decide(code.block());
    code.br(done).end();
    this.step(at);
    if (branch)
      this.accumulator()
        .with(Instr.i32Eq, branch.when ? TRUE : FALSE)
        .brIf(branch.target);
    code.end();
  }
}

export type Template = (masm: MacroAssembler, at: Instruction) => void;
