import { decode, type Instruction, Op, Register } from "@flatplane/bytecode";
import type { FunctionView, Linkage } from "@flatplane/interpreter";
import { ACCUMULATOR } from "@flatplane/layout";

export interface BytecodeLoop {
  /** The offset of its JumpLoop. */
  readonly end: number;
  /** By register: whether the loop writes it. */
  readonly writes: Uint8Array;
}

/** What one instruction does with the registers, each as its bit: one more than its number, after the accumulator. */
interface Row {
  readonly offset: number;
  readonly op: number;
  readonly reads: number[];
  readonly writes: number[];
  readonly targets: number[];
  readonly ends: boolean;
}

/** These two stay live for the construct rule, as the callee does for stack traces. */
const ALWAYS_LIVE = (1 << (Register.callee + 1)) | (1 << (Register.newTarget + 1)) | (1 << (Register.receiver + 1));

/** The registers that a generator keeps, of the first `count`. */
export function savedRegisters(count: number): number[] {
  const registers: number[] = [Register.environment];
  for (let register: number = Register.receiver; register < count; register++) registers.push(register);
  return registers;
}

function readRow(at: Instruction): Row {
  const { layout, op } = at;
  const row: Row = { offset: at.offset, op, reads: [], writes: [], targets: [], ends: layout.ends };
  if (layout.readsAccumulator) row.reads.push(0);
  if (layout.writesAccumulator) row.writes.push(0);
  for (let index = 0; index < layout.operands.length; index++) {
    const operand = layout.operands[index];
    const { kind } = operand;
    if (kind === "register" || kind === "registerInOut") row.reads.push(at.read(operand) + 1);
    if (kind === "registerOut" || kind === "registerInOut") row.writes.push(at.read(operand) + 1);
    else if (kind === "jump") row.targets.push(at.read(operand));
  }
  if (layout.hasList) for (const register of at.list()) row.reads.push(register + 1);
  if (op === Op.ResumeGenerator)
    for (const register of savedRegisters(at.operand("count"))) row.writes.push(register + 1);
  if (op === Op.Switch) {
    const jump = decode(at.code, at.next);
    for (let left = at.operand("count"); left > 0; left--) row.targets.push(jump.advance().offset);
  }
  return row;
}

/** Which registers are live at each instruction, and where the loops and the handlers are. */
export class BytecodeAnalysis {
  readonly code: Uint8Array;
  /** By the offset of the header. */
  readonly loops = new Map<number, BytecodeLoop>();
  /** By the offset of an IteratorStep: the feedback slot of the JumpIfNotFastArray before it. */
  readonly iterableSlots = new Map<number, number>();
  /** Whether it calls the host, or looks at the stack, which only an interpreter frame can. */
  needsInterpreter = false;
  private readonly handlers: number[];
  private readonly words: number;
  /** By offset: where the instruction's bits start in `live`. */
  private readonly starts: Int32Array;
  private readonly live: Int32Array;
  /** What is live after any resumption, and so what a suspension must save. */
  private readonly resumed: Int32Array;
  private readonly lists = new Map<number, number[]>();

  constructor(view: FunctionView, { intrinsics }: Linkage) {
    this.code = view.readCode();
    this.handlers = view.readHandlers();
    this.words = (view.registerCount >> 5) + 1;
    this.starts = new Int32Array(this.code.length + 1);
    const rows: Row[] = [];
    let iterableSlot = -1;
    for (const at = decode(this.code); !at.done; at.advance()) {
      this.starts[at.offset] = rows.length * this.words;
      rows.push(readRow(at));
      if (at.op === Op.JumpLoop) this.addLoop(rows, view.registerCount);
      if (at.op === Op.JumpIfNotFastArray) iterableSlot = at.operand("slot");
      if (at.op === Op.IteratorStep && iterableSlot >= 0) this.iterableSlots.set(at.offset, iterableSlot);
      if (at.op === Op.CallHost) this.needsInterpreter = true;
      if (at.op === Op.CallIntrinsic)
        this.needsInterpreter ||= intrinsics[at.operand("index")].name === "captureFrames";
    }
    this.starts[this.code.length] = rows.length * this.words;
    this.live = new Int32Array((rows.length + 1) * this.words);
    this.resumed = new Int32Array(this.words);
    while (this.propagate(rows));
  }

  isLive(offset: number, register: number): boolean {
    return (this.live[this.starts[offset] + ((register + 1) >> 5)] & (1 << (register + 1))) !== 0;
  }

  isLiveOnResumption(register: number): boolean {
    return (this.resumed[(register + 1) >> 5] & (1 << (register + 1))) !== 0;
  }

  /** In order, from ACCUMULATOR. The list is shared. */
  liveAt(offset: number): number[] {
    let list = this.lists.get(offset);
    if (list === undefined) {
      list = [];
      for (let word = 0; word < this.words; word++) {
        for (let bits = this.live[this.starts[offset] + word]; bits !== 0; bits &= bits - 1) {
          list.push(32 * word + 31 - Math.clz32(bits & -bits) + ACCUMULATOR);
        }
      }
      this.lists.set(offset, list);
    }
    return list;
  }

  /** From its header to just past its JumpLoop. */
  outermostLoopAround(offset: number): [start: number, end: number] {
    const [start, { end }] = [...this.loops].findLast(([header, { end }]) => header <= offset && offset <= end)!;
    return [start, decode(this.code, end).next];
  }

  /** The offset of the handler for an instruction, or -1. */
  handlerAt(offset: number): number {
    const { handlers } = this;
    for (let index = 0; index < handlers.length; index += 3) {
      if (offset >= handlers[index] && offset < handlers[index + 1]) return handlers[index + 2];
    }
    return -1;
  }

  private addLoop(rows: Row[], registerCount: number): void {
    const { offset: end, targets } = rows.at(-1)!;
    const writes = new Uint8Array(registerCount);
    for (let index = rows.length - 1; index >= 0 && rows[index].offset >= targets[0]; index--) {
      for (const bit of rows[index].writes) if (bit > 0) writes[bit - 1] = 1;
    }
    this.loops.set(targets[0], { end, writes });
  }

  /** One backward pass. Says whether another could find more. */
  private propagate(rows: Row[]): boolean {
    const { live, words, starts, resumed } = this;
    const bits = new Int32Array(words);
    const add = (from: Int32Array, start: number): void => {
      for (let word = 0; word < words; word++) bits[word] |= from[start + word];
    };
    let again = false;
    for (let index = rows.length - 1; index >= 0; index--) {
      const { offset, op, reads, writes, targets, ends } = rows[index];
      if (ends) bits.fill(0);
      for (let at = 0; at < targets.length; at++) add(live, starts[targets[at]]);
      if (op === Op.ResumeGenerator) {
        for (const bit of writes) {
          again ||= (bits[bit >> 5] & ~resumed[bit >> 5] & (1 << bit)) !== 0;
          resumed[bit >> 5] |= bits[bit >> 5] & (1 << bit);
        }
      } else if (op === Op.SuspendGenerator) add(resumed, 0);
      for (let at = 0; at < writes.length; at++) bits[writes[at] >> 5] &= ~(1 << writes[at]);
      const handler = this.handlers.length === 0 ? -1 : this.handlerAt(offset);
      if (handler >= 0) {
        const accumulator = bits[0] & 1;
        add(live, starts[handler]);
        bits[0] = (bits[0] & ~1) | accumulator;
      }
      for (let at = 0; at < reads.length; at++) bits[reads[at] >> 5] |= 1 << reads[at];
      bits[0] |= ALWAYS_LIVE;
      for (let word = 0; word < words; word++) {
        if (live[index * words + word] === bits[word]) continue;
        live[index * words + word] = bits[word];
        again ||= this.loops.has(offset);
      }
    }
    return again;
  }
}
