import {
  OPCODE_NAMES,
  OPCODES,
  OPERAND_BYTES,
  type OpcodeDefinition,
  type OpcodeName,
  type OperandKind,
} from "./opcodes.ts";

export interface OperandLayout {
  readonly name: string;
  readonly kind: OperandKind;
  /** From the opcode's byte. */
  readonly offset: number;
}

/** A row of the opcode table, with its operands placed. */
export interface OpcodeLayout {
  readonly name: OpcodeName;
  readonly operands: readonly OperandLayout[];
  readonly byName: Readonly<Record<string, OperandLayout | undefined>>;
  /** Without the registers of a list. */
  readonly size: number;
  readonly hasList: boolean;
  readonly readsAccumulator: boolean;
  readonly writesAccumulator: boolean;
  readonly feedbackWords: number;
  readonly ends: boolean;
}

function layOut(name: OpcodeName): OpcodeLayout {
  const { operands: kinds = {}, accumulator, feedbackWords = 1, ends }: OpcodeDefinition = OPCODES[name];
  const operands: OperandLayout[] = [];
  const byName: Record<string, OperandLayout> = {};
  let size = 1;
  for (const operand in kinds) {
    const kind = kinds[operand] as OperandKind;
    byName[operand] = { name: operand, kind, offset: size };
    operands.push(byName[operand]);
    size += OPERAND_BYTES[kind];
  }
  return {
    name,
    operands,
    byName,
    size,
    hasList: "values" in kinds,
    readsAccumulator: accumulator !== undefined && accumulator !== "write",
    writesAccumulator: accumulator !== undefined && accumulator !== "read",
    feedbackWords: "slot" in kinds ? feedbackWords : 0,
    ends: ends === true,
  };
}

/** By the opcode's byte. */
export const OPCODE_LAYOUTS: readonly OpcodeLayout[] = OPCODE_NAMES.map(layOut);

/** A cursor over bytecode. Registers are read as indexes, and jumps as offsets from the start of the code. */
export class Instruction {
  readonly code: Uint8Array;
  offset = 0;
  /** The offset of the instruction after this one. */
  next = 0;
  op = 0;
  layout = OPCODE_LAYOUTS[0] as OpcodeLayout;

  constructor(code: Uint8Array) {
    this.code = code;
  }

  get name(): OpcodeName {
    return this.layout.name;
  }

  /** Whether the cursor has passed the last instruction. */
  get done(): boolean {
    return this.offset >= this.code.length;
  }

  seek(offset: number): this {
    this.offset = offset;
    if (this.done) return this;
    this.op = this.code[offset] as number;
    this.layout = OPCODE_LAYOUTS[this.op] as OpcodeLayout;
    this.next = offset + this.layout.size + this.listLength * OPERAND_BYTES.register;
    return this;
  }

  advance(): this {
    return this.seek(this.next);
  }

  /** The operand that the table calls `name`. */
  operand(name: string): number {
    const operand = this.layout.byName[name];
    if (operand === undefined) throw new Error(`${this.name} has no operand named ${name}`);
    return this.read(operand);
  }

  /** For a register list, its length. */
  read({ kind, offset }: OperandLayout): number {
    const value = this.bytes(this.offset + offset, OPERAND_BYTES[kind]);
    if (kind === "jump") return this.offset + value;
    return kind === "register" || kind === "registerOut" || kind === "registerInOut" ? value >> 2 : value;
  }

  /** Zero for an opcode without a register list. */
  get listLength(): number {
    return this.layout.hasList ? (this.code[this.offset + this.layout.size - 1] as number) : 0;
  }

  listRegister(index: number): number {
    const width = OPERAND_BYTES.register;
    return this.bytes(this.offset + this.layout.size + index * width, width) >> 2;
  }

  list(): number[] {
    const registers: number[] = [];
    while (registers.length < this.listLength) registers.push(this.listRegister(registers.length));
    return registers;
  }

  private bytes(at: number, width: number): number {
    let value = 0;
    for (let index = 0; index < width; index++) value |= (this.code[at + index] as number) << (8 * index);
    return value;
  }
}

/** `for (const at = decode(code); !at.done; at.advance()) …` visits every instruction with one allocation. */
export function decode(code: Uint8Array, offset = 0): Instruction {
  return new Instruction(code).seek(offset);
}
