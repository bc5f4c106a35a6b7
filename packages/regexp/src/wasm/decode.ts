/** Reads a program back, for the compiler to wasm. */
import { CharacterSet, Header, INSTRUCTIONS, OP_NAMES, type OpName, SetFlag, Size } from "../program.ts";
import { intersect, type Ranges, union } from "../unicode/ranges.ts";

export type Instruction = {
  [Name in OpName]: { readonly name: Name; readonly pc: number } & Readonly<
    Record<(typeof INSTRUCTIONS)[Name][number], number>
  >;
}[OpName];

export type InstructionOf<Name extends OpName> = Extract<Instruction, { name: Name }>;

export interface DecodedSet {
  readonly offset: number;
  /** Its members among the code units that the subject can have. */
  readonly units: Ranges;
  /** Whether this subject's surrogate pairs must be read whole. */
  readonly codePoints: boolean;
  /** Whether it matters to a run of its members. It does not when every surrogate and every pair is one. */
  readonly splitsRuns: boolean;
  readonly admitsEnd: boolean;
}

export class DecodedProgram {
  readonly instructions: Instruction[] = [];
  readonly wide: boolean;
  private readonly sets = new Map<number, DecodedSet>();
  private readonly words: Int32Array;

  constructor(words: Int32Array, wide: boolean) {
    this.words = words;
    this.wide = wide;
    for (let pc: number = Header.reject; pc < this.word(Header.codeEnd); ) {
      const name = OP_NAMES[this.word(pc)];
      const instruction: Record<string, number | string> = { name, pc };
      const operands: readonly string[] = INSTRUCTIONS[name];
      for (let index = 0; index < operands.length; index++)
        instruction[operands[index]] = this.word(pc + 4 + 4 * index);
      this.instructions.push(instruction as Instruction);
      pc += Size[name];
    }
  }

  word(offset: number): number {
    return this.words[offset >> 2];
  }

  set(offset: number): DecodedSet {
    if (!this.sets.has(offset)) this.sets.set(offset, this.decodeSet(offset));
    return this.sets.get(offset)!;
  }

  private decodeSet(offset: number): DecodedSet {
    const low: number[] = [];
    for (let unit = 0; unit <= 256; unit++) {
      const member = unit < 256 ? (this.word(offset + (unit >> 3)) >> unit) & 1 : 0;
      if (member !== low.length % 2) low.push(unit);
    }
    const flags = this.word(offset + CharacterSet.flags);
    const admitsEnd = (flags & SetFlag.end) !== 0;
    if (!this.wide) return { offset, units: low, codePoints: false, splitsRuns: false, admitsEnd };
    const first = (offset + CharacterSet.bounds) >> 2;
    const high = [...this.words.subarray(first, first + this.word(offset + CharacterSet.boundCount))];
    const units = intersect(union(low, high), [0, 0x10000]);
    const codePoints = (flags & SetFlag.codePoints) !== 0;
    const hasTheTop = high.length % 2 === 1 && high[high.length - 1] <= 0xd800;
    return { offset, units, codePoints, splitsRuns: codePoints && !hasTheTop, admitsEnd };
  }
}
