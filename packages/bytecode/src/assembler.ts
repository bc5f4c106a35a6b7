import type { Constant } from "./compiled.ts";
import { OPCODE_LAYOUTS, type OperandLayout } from "./decode.ts";
import type { Limits } from "./limits.ts";
import { At, OPERAND_BYTES, Op } from "./opcodes.ts";
import { PositionWriter } from "./positions.ts";
import { copyToSlab } from "./slab.ts";

/** The most instructions on any path between two safepoints. */
const SAFEPOINT_INTERVAL = 2048;

const MAX_SEARCHED_CONSTANTS = 24;
/** A larger Map is slow, and a constant that stands twice costs only a word. */
const MAX_INDEXED_CONSTANTS = 4096;
/** The host hashes a very long string by its length alone, so many such keys would take quadratic time. */
export const MAX_INDEXED_LENGTH = 1024;
/** More than the longest instruction. */
const HEADROOM = 1024;
const BUFFER_BYTES = 1 << 14;
/** How much may be written before the room and the limits are checked again. */
const STRIDE = BUFFER_BYTES - HEADROOM;

// An opcode's form packs four bits for each operand: its width, or one of these.
const REGISTER = 5;
const FEEDBACK = 6;

function formOf({ kind }: OperandLayout): number {
  if (kind === "register" || kind === "registerOut" || kind === "registerInOut") return REGISTER;
  return kind === "feedback" ? FEEDBACK : kind === "registerList" ? 0 : OPERAND_BYTES[kind];
}

const FORMS = OPCODE_LAYOUTS.map(({ operands }) => operands.reduceRight((form, next) => (form << 4) | formOf(next), 0));

/** Buffers are reused, since most functions are tiny. */
const spareBuffers: DataView[] = [];

/** A place ahead in the code. */
export class Label {
  /** The latest jump here. Until the label is bound, each jump's operand holds the offset of the one before. */
  lastUse = -1;
  /** The longest run of instructions without a safepoint that leads here. */
  run = 0;
}

/** Encodes one function's instructions, and drops those that cannot be reached. */
export class Assembler {
  offset = 0;
  reachable = true;
  feedbackWords = 0;
  readonly constants: Constant[] = [];
  readonly handlers: number[] = [];
  readonly positions = new PositionWriter();

  private view = spareBuffers.pop() ?? new DataView(new ArrayBuffer(BUFFER_BYTES));
  private nextCheck = STRIDE;
  /** Made when the constants grow too many to search. */
  private constantIndexes: Map<Constant, number> | null = null;
  /** A register that is known to equal the accumulator, or -1. */
  private alias = -1;
  private run = 0;
  private count = 0;
  /** The run that leads to each Switch, by its table. */
  private switchRuns: Map<number, number> | null = null;
  private readonly limits: Limits;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  /**
   * Takes the operands in the table's order, leaving out the feedback slot, which it allots. It is one long function
   * so that the host optimizes it once and early, rather than again inside each caller.
   */
  emit(op: number, first = 0, second = 0, third = 0, fourth = 0, fifth = 0, list?: readonly number[]): void {
    if (!this.reachable) {
      this.limits.spend(1);
      return;
    }
    let at = this.offset;
    if (at > this.nextCheck) this.makeRoom();
    const { view } = this;
    const layout = OPCODE_LAYOUTS[op];
    view.setUint8(at++, op);
    // Every operand is written as four bytes, and the next overwrites the excess.
    for (let form = FORMS[op]; form !== 0; form >>= 4) {
      const kind = form & 15;
      if (kind === FEEDBACK) {
        view.setInt32(at, this.feedbackWords, true);
        this.feedbackWords += layout.feedbackWords;
        at += OPERAND_BYTES.feedback;
        continue;
      }
      view.setInt32(at, kind === REGISTER ? first << 2 : first, true);
      at += kind === REGISTER ? OPERAND_BYTES.register : kind;
      first = second;
      second = third;
      third = fourth;
      fourth = fifth;
    }
    if (list !== undefined) {
      view.setUint8(at++, list.length);
      for (let index = 0; index < list.length; index++, at += 2) view.setUint16(at, list[index] << 2, true);
    }
    this.offset = at;
    this.alias = -1;
    this.count++;
    if (layout.ends) this.reachable = false;
    // A safepoint keeps the accumulator, so it goes where that is known to hold a value.
    if (++this.run > SAFEPOINT_INTERVAL && layout.writesAccumulator) {
      this.run = 0;
      this.emit(Op.Safepoint);
    }
  }

  emitWithList(op: number, list: readonly number[], first = 0, second = 0): void {
    this.emit(op, first, second, 0, 0, 0, list);
  }

  /** Emits an instruction that shares the feedback of an earlier one. */
  emitSharing(slot: number, op: number, first: number, second = 0): void {
    const { feedbackWords } = this;
    this.feedbackWords = slot;
    this.emit(op, first, second);
    this.feedbackWords = feedbackWords;
  }

  load(register: number): void {
    if (this.alias === register) return;
    this.emit(Op.Ldar, register);
    this.alias = register;
  }

  store(register: number): void {
    if (this.alias === register) return;
    this.emit(Op.Star, register);
    this.alias = register;
  }

  /** For where paths meet that have all left the register's value in the accumulator. */
  assumeLoaded(register: number): void {
    this.alias = register;
  }

  move(source: number, destination: number): void {
    if (source !== destination) this.emit(Op.Mov, source, destination);
  }

  /** Adds a constant without looking for one like it. */
  newConstant(value: Constant): number {
    return this.constants.push(value) - 1;
  }

  constant(value: string | number | bigint): number {
    const { constants } = this;
    if (constants.length < MAX_SEARCHED_CONSTANTS) {
      const index = constants.indexOf(value);
      return index >= 0 ? index : this.newConstant(value);
    }
    if (typeof value === "string" && value.length > MAX_INDEXED_LENGTH) return this.newConstant(value);
    this.constantIndexes ??= new Map(constants.map((constant, index) => [constant, index]));
    let index = this.constantIndexes.get(value);
    if (index === undefined) {
      if (this.constantIndexes.size === MAX_INDEXED_CONSTANTS) this.constantIndexes.clear();
      index = this.newConstant(value);
      this.constantIndexes.set(value, index);
    }
    return index;
  }

  jump(op: number, label: Label): void {
    if (!this.reachable) return;
    const { offset, alias } = this;
    this.emit(op, label.lastUse);
    this.alias = alias;
    label.lastUse = offset;
    if (this.run > label.run) label.run = this.run;
  }

  bind(label: Label): void {
    if (label.lastUse < 0) return;
    for (let use = label.lastUse; use >= 0; ) {
      const previous = this.view.getInt32(use + At.Jump.target, true);
      this.view.setInt32(use + At.Jump.target, this.offset - use, true);
      use = previous;
    }
    label.lastUse = -1;
    this.join(label.run);
  }

  /** Returns the header's offset, for `closeLoop`. */
  openLoop(): number {
    this.alias = -1;
    return this.offset;
  }

  closeLoop(header: number): void {
    this.emit(Op.JumpLoop, header - this.offset);
  }

  /** Emits a Switch whose jumps all lead past it, until `bindCase` says otherwise. Returns the first jump's offset. */
  openSwitch(first: number, count: number): number {
    if (!this.reachable) return -1;
    this.emit(Op.Switch, first, count);
    const { offset: table, run } = this;
    for (let index = 0; index < count; index++) {
      this.emit(Op.Jump, (count - index) * At.Jump.SIZE);
      this.reachable = true;
    }
    this.run = run;
    this.switchRuns ??= new Map();
    this.switchRuns.set(table, run);
    return table;
  }

  bindCase(table: number, index: number): void {
    if (table < 0) return;
    const jump = table + index * At.Jump.SIZE;
    this.view.setInt32(jump + At.Jump.target, this.offset - jump, true);
    this.join(this.switchRuns?.get(table) as number);
  }

  /** Makes the next instruction the handler of a range. Inner ranges must come first. */
  bindHandler(start: number, end: number): void {
    if (start === end) return;
    this.handlers.push(start, end, this.offset);
    this.join(this.count);
  }

  patchInteger(at: number, value: number): void {
    this.view.setInt32(at, value, true);
  }

  /** The assembler cannot be used afterwards. */
  takeCode(): Uint8Array {
    const { view } = this;
    this.limits.addCode(this.offset - (this.nextCheck - STRIDE));
    if (view.byteLength === BUFFER_BYTES && spareBuffers.length < 8) spareBuffers.push(view);
    return copyToSlab(new Uint8Array(view.buffer, 0, this.offset));
  }

  private join(run: number): void {
    if (!this.reachable || run > this.run) this.run = run;
    this.reachable = true;
    this.alias = -1;
  }

  private makeRoom(): void {
    this.limits.addCode(this.offset - (this.nextCheck - STRIDE));
    this.nextCheck = this.offset + STRIDE;
    if (this.nextCheck + HEADROOM <= this.view.byteLength) return;
    const bytes = new Uint8Array(this.view.byteLength * 2);
    bytes.set(new Uint8Array(this.view.buffer));
    this.view = new DataView(bytes.buffer);
  }
}
