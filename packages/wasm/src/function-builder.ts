import { ByteBuffer } from "./byte-buffer.ts";
import { type BlockType, type Label, type Link, type ValueType, VOID } from "./types.ts";

/** Enough for most functions, since growing a typed array is slow. */
const FIRST_CAPACITY = 4096;

/** Appends instructions to one function. Nothing is validated here: the host does that when it compiles. */
export class FunctionBuilder {
  readonly index: number;
  readonly name: string;
  readonly parameters: readonly ValueType[];
  readonly results: readonly ValueType[];
  /** The declared locals, which are numbered after the parameters. */
  readonly locals: ValueType[] = [];
  /** The instructions so far, without the function's final `end`. */
  readonly code = new ByteBuffer(FIRST_CAPACITY);
  private readonly open: Label[] = [];

  constructor(index: number, name: string, parameters: readonly ValueType[], results: readonly ValueType[]) {
    this.index = index;
    this.name = name;
    this.parameters = parameters;
    this.results = results;
  }

  addLocal(type: ValueType): number {
    return this.parameters.length + this.locals.push(type) - 1;
  }

  /** Any of `Instr` or `Simd`. */
  op(instruction: number): this {
    if (instruction > 0xff) return this.indexed(instruction >> 8, instruction & 0xff);
    this.code.byte(instruction);
    return this;
  }

  /** Any of `Access` or `Atomic`. The offset is unsigned and is added to the address without wrapping. */
  access(instruction: number, offset = 0): this {
    if (offset < 0) throw new RangeError(`A memory offset cannot be negative: ${offset}`);
    this.op(instruction & 0xffff);
    return this.indexed(instruction >> 16, offset);
  }

  /** Any of `Lane`. */
  lane(instruction: number, lane: number): this {
    this.op(instruction).code.byte(lane);
    return this;
  }

  /** Any of `LaneAccess`. */
  accessLane(instruction: number, offset: number, lane: number): this {
    this.access(instruction, offset).code.byte(lane);
    return this;
  }

  i32Const(value: number): this {
    this.code.byte(0x41);
    this.code.signed(value);
    return this;
  }

  i64Const(value: bigint): this {
    this.code.byte(0x42);
    this.code.signed64(value);
    return this;
  }

  f32Const(value: number): this {
    this.code.byte(0x43);
    this.code.float32(value);
    return this;
  }

  f64Const(value: number): this {
    this.code.byte(0x44);
    this.code.float64(value);
    return this;
  }

  v128Const(sixteenBytes: ArrayLike<number>): this {
    this.op(0xfd_0c).code.bytes(sixteenBytes);
    return this;
  }

  i8x16Shuffle(sixteenLanes: ArrayLike<number>): this {
    this.op(0xfd_0d).code.bytes(sixteenLanes);
    return this;
  }

  localGet(local: number): this {
    return this.indexed(0x20, local);
  }

  localSet(local: number): this {
    return this.indexed(0x21, local);
  }

  localTee(local: number): this {
    return this.indexed(0x22, local);
  }

  globalGet(global: number): this {
    return this.indexed(0x23, global);
  }

  globalSet(global: number): this {
    return this.indexed(0x24, global);
  }

  block(type: BlockType = VOID): Label {
    return this.enter(0x02, type);
  }

  loop(type: BlockType = VOID): Label {
    return this.enter(0x03, type);
  }

  if(type: BlockType = VOID): Label {
    return this.enter(0x04, type);
  }

  else(): this {
    return this.op(0x05);
  }

  /** Closes the innermost block, loop or `if`. Given a label, it checks that this is the one. */
  end(expected?: Label): this {
    const closed = this.open.pop();
    if (!closed || (expected && closed !== expected)) throw new Error(`Unbalanced end in ${this.name}`);
    return this.op(0x0b);
  }

  br(target: Label): this {
    return this.indexed(0x0c, this.distanceTo(target));
  }

  brIf(target: Label): this {
    return this.indexed(0x0d, this.distanceTo(target));
  }

  brTable(targets: readonly Label[], otherwise: Label): this {
    this.indexed(0x0e, targets.length);
    for (const target of targets) this.code.unsigned(this.distanceTo(target));
    this.code.unsigned(this.distanceTo(otherwise));
    return this;
  }

  return(): this {
    return this.op(0x0f);
  }

  call(functionIndex: number): this {
    return this.indexed(0x10, functionIndex);
  }

  callIndirect(typeIndex: number, table = 0): this {
    return this.indexed(0x11, typeIndex).immediate(table);
  }

  callLinked({ slot, type }: Link): this {
    return this.i32Const(slot).callIndirect(type);
  }

  returnCall(functionIndex: number): this {
    return this.indexed(0x12, functionIndex);
  }

  memorySize(): this {
    return this.indexed(0x3f, 0);
  }

  memoryGrow(): this {
    return this.indexed(0x40, 0);
  }

  memoryCopy(): this {
    return this.op(0xfc_0a).immediate(0).immediate(0);
  }

  memoryFill(): this {
    return this.op(0xfc_0b).immediate(0);
  }

  /** Writes the function's entry of the code section, without its size. */
  encode(out: ByteBuffer): void {
    if (this.open.length > 0) throw new Error(`${this.name} has ${this.open.length} unclosed blocks`);
    const runs: { type: ValueType; count: number }[] = [];
    for (const type of this.locals) {
      const last = runs.at(-1);
      if (last?.type === type) last.count++;
      else runs.push({ type, count: 1 });
    }
    out.unsigned(runs.length);
    for (const { type, count } of runs) {
      out.unsigned(count);
      out.byte(type);
    }
    out.bytes(this.code.view());
    out.byte(0x0b);
  }

  private indexed(opcode: number, index: number): this {
    this.code.byte(opcode);
    this.code.unsigned(index);
    return this;
  }

  private immediate(value: number): this {
    this.code.unsigned(value);
    return this;
  }

  private enter(opcode: number, type: BlockType): Label {
    this.code.byte(opcode);
    if (typeof type === "number") this.code.byte(type);
    else this.code.signed(type.typeIndex);
    const label = { depth: this.open.length };
    this.open.push(label);
    return label;
  }

  private distanceTo(target: Label): number {
    if (this.open[target.depth] !== target) throw new Error(`A branch in ${this.name} names a label that has ended`);
    return this.open.length - 1 - target.depth;
  }
}
