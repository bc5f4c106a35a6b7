import { FALSE, Frame, HeapNumber, ODDBALL_BIT, POINTER_BIAS, Roots, TRUE } from "@flatplane/layout";
import { Access, F64, FunctionBuilder, I32, I64, Instr, type Label, ModuleBuilder } from "@flatplane/wasm";
import type { Node, Origin } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { INT32, Kind, type Representation, within } from "../hir/types.ts";
import type { Instruction, Lir } from "../lir/lir.ts";

/** What the code needs to know of the isolate that it is for. */
export interface Target {
  /** The OptimizedCode. */
  readonly code: number;
  readonly realm: number;
  readonly frameBytes: number;
  /** As in "iid:i". */
  readonly wasmTypes: Readonly<Record<string, string>>;
  /** Where each guard leaves the value that it tests, for someone who wants to know why it failed; or zero. */
  readonly culprit: number;
  /** Under --stress deopt: the address of a count of the guards that may pass before one fails; or zero. */
  readonly countdown: number;
  /** For a tool: gets the offset in the code at which each origin's instructions start. */
  readonly marks?: [offset: number, origin: Origin | null][] | undefined;
  /** The address of the pool's entry for a constant that may move; zero for one that never does. */
  addressOf(constant: Node): number;
}

export const FRAME = 0;
export const ROOM = 1;
/** For use within one instruction. */
export const WORD = 2;
export const OTHER_WORD = 3;
export const FLOAT = 4;
export const LONG = 5;
/** The allocation window that a run of allocations from one site shares. */
export const WINDOW = 6;
const FIRST_LOCAL = 7;

/** Adding this to a whole double below 2 ** 51 leaves the integer in the low bits of the sum. */
const INTEGER_BIAS = 2 ** 52 + 2 ** 51;

/** A function builder that knows where the LIR's values are, and how the engine's values look. */
export class Assembler extends FunctionBuilder {
  readonly module = new ModuleBuilder();
  readonly exitLabels: Label[] = [];
  /** Takes a call's result when that is a sentinel, or the code has been invalidated. */
  afterCall!: Label;
  /** The instruction that is being written. */
  current!: Instruction;
  realmIsSet = false;

  constructor(
    name: string,
    readonly lir: Lir,
    readonly target: Target,
  ) {
    super(0, name, [I32, I32], [I32]);
    this.locals.push(I32, I32, F64, I64, I32);
    for (const isFloat of lir.floatLocals) this.addLocal(isFloat ? F64 : I32);
  }

  localOf(node: Node): number {
    return FIRST_LOCAL + this.lir.locals[node.id];
  }

  /** Pops the current node's result. */
  define(): void {
    this.localSet(this.localOf(this.current.node));
  }

  /** Pushes an input of the current node, as its operation wants it. */
  input(index: number): this {
    const { node } = this.current;
    return this.value(node.inputs[index], node.wants(index));
  }

  /** Pushes a value, which must fit the representation. */
  value(node: Node, wanted: Representation = "none"): this {
    if (node.op === Op.Number) return this.number(node, wanted === "none" ? node.representation : wanted);
    if (node.op === Op.Frame) return this.localGet(FRAME);
    if (node.op === Op.Constant) {
      if (wanted === "tagged" || wanted === "none") return this.pointer(node);
      return wanted === "float64" ? this.f64Const(Number.NaN) : this.i32Const(node.value === TRUE ? 1 : 0);
    }
    const held = node.representation;
    if (held === "tagged" && wanted === "float64" && node.type !== Kind.Smi)
      return this.unboxNumber(this.localOf(node));
    if (held === "tagged" && wanted === "int32" && node.type & Kind.WideInt && within(node.type, INT32))
      return this.value(node, "float64").lowBits();
    this.localGet(this.localOf(node));
    return held === wanted || wanted === "none" ? this : this.convert(held, wanted);
  }

  load(offset: number): this {
    return this.access(Access.i32Load, offset);
  }

  store(offset: number): this {
    return this.access(Access.i32Store, offset);
  }

  /** Pushes the word at a fixed address. */
  loadAt(address: number): this {
    return this.i32Const(0).load(address);
  }

  loadShape(): this {
    return this.load(POINTER_BIAS);
  }

  /** Applies an i32 instruction to the top of the stack and a constant. */
  with(instruction: number, constant: number): this {
    return this.i32Const(constant).op(instruction);
  }

  /** Turns a word into whether it is outside `first` to `last`. */
  outside(first: number, last: number): this {
    if (first === last) return this.with(Instr.i32Ne, first);
    return this.with(Instr.i32Sub, first).with(Instr.i32GtU, last - first);
  }

  /** Turns a word into whether it is a sentinel or, in a field, a number's box. */
  isSentinel(): this {
    return this.with(Instr.i32And, 3).with(Instr.i32Eq, 1);
  }

  /** Turns a whole double of at most 51 bits into its low 32. The host's own conversions check for more. */
  lowBits(): this {
    return this.f64Const(INTEGER_BIAS).op(Instr.f64Add).op(Instr.i64ReinterpretF64).op(Instr.i32WrapI64);
  }

  /** Pushes the double of the small integer or the box in a local. */
  unboxNumber(local: number, offset: number = HeapNumber.value): this {
    this.localGet(local).with(Instr.i32And, 1).if(F64);
    this.localGet(local).access(Access.f64Load, offset).else();
    return this.localGet(local).with(Instr.i32ShrS, 1).op(Instr.f64ConvertI32S).end();
  }

  /** Leaves by the current guard's exit if the condition that `test` pushes holds. */
  failIf(test: () => unknown): this {
    this.i32Const(this.current.guard);
    test();
    return this.brIf(this.exitLabels[this.current.exit!.index]).op(Instr.drop);
  }

  fail(): this {
    return this.i32Const(this.current.guard).br(this.exitLabels[this.current.exit!.index]);
  }

  spill(node: Node): void {
    this.localGet(FRAME).localGet(this.localOf(node));
    this.access(node.representation === "float64" ? Access.f64Store : Access.i32Store, this.offsetOfSlot(node));
  }

  reload(node: Node): void {
    this.localGet(FRAME).access(
      node.representation === "float64" ? Access.f64Load : Access.i32Load,
      this.offsetOfSlot(node),
    );
    this.localSet(this.localOf(node));
  }

  setFrameWord(offset: number, word: number): this {
    return this.localGet(FRAME).i32Const(word).store(offset);
  }

  setRealm(): void {
    if (!this.realmIsSet) this.i32Const(0).i32Const(this.target.realm).store(Roots.realm);
    this.realmIsSet = true;
  }

  callKernel(name: string): this {
    const type = this.target.wasmTypes[name];
    if (type === undefined) throw new Error(`The kernel does not export ${name}`);
    return this.callLinked(this.module.linkFunction("kernel", name, type));
  }

  private offsetOfSlot(node: Node): number {
    return Frame.registers + 4 * this.lir.slots[node.id];
  }

  private pointer(node: Node): this {
    const address = this.target.addressOf(node);
    return address === 0 ? this.i32Const(node.value) : this.loadAt(address);
  }

  private number(node: Node, wanted: Representation): this {
    if (wanted === "float64") return this.f64Const(node.value);
    if (wanted !== "tagged") return this.i32Const(node.value | 0);
    return node.type === Kind.Smi ? this.i32Const(node.value << 1) : this.pointer(node);
  }

  private convert(held: Representation, wanted: Representation): this {
    if (held === "float64") return this.lowBits().convert("int32", wanted);
    if (held === "tagged") {
      return wanted === "bit" ? this.with(Instr.i32Eq, TRUE) : this.with(Instr.i32ShrS, 1).convert("int32", wanted);
    }
    if (wanted === "float64") return this.op(held === "uint32" ? Instr.f64ConvertI32U : Instr.f64ConvertI32S);
    if (wanted !== "tagged") return this;
    return held === "bit" ? this.with(Instr.i32Mul, ODDBALL_BIT).with(Instr.i32Add, FALSE) : this.with(Instr.i32Shl, 1);
  }
}

/** Writes the current instruction. */
export type Emit = (code: Assembler, node: Node) => void;
