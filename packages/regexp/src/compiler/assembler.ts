import { ALWAYS, Header, type INSTRUCTIONS, NEVER, Op, type OpName, SetFlag } from "../program.ts";
import { tooLarge } from "../syntax.ts";
import { canonicalRuns } from "../unicode/case.ts";
import { type Ranges, rank } from "../unicode/ranges.ts";
import { ANYTHING, END, type Guard, guardOf, HIGH_UNITS, NOTHING } from "./guards.ts";

const MAX_WORDS = 1 << 21;
const CHOICE_BYTES = 8;
const PUSHED_BYTES: Partial<Record<OpName, number>> = {
  Search: CHOICE_BYTES,
  Mark: 4,
  GiveBack: CHOICE_BYTES,
  Seek: CHOICE_BYTES,
  Branch: CHOICE_BYTES,
  SavePosition: CHOICE_BYTES,
  Assign: CHOICE_BYTES,
  Increment: CHOICE_BYTES,
};

/** A place in the code or in the data that follows it. */
export class Label {
  offset = 0;
  isData = false;
}

type Operand = number | Label;
type Operands<Names> = { -readonly [Index in keyof Names]: Operand };

export class Assembler {
  /** Beside the instructions' own pushes, there are the bottom choice and the one that a suspended run resumes at. */
  stackSlack = 2 * CHOICE_BYTES;
  private readonly code: Operand[] = new Array(Header.entry / 4).fill(0);
  private readonly data: number[] = [];
  private readonly interned = new Map<Guard | string | Ranges, Label>();

  emit<Name extends OpName>(name: Name, ...operands: Operands<(typeof INSTRUCTIONS)[Name]> & Operand[]): void {
    this.code.push(Op[name]);
    for (const operand of operands) this.code.push(operand);
    this.stackSlack += PUSHED_BYTES[name] ?? 0;
    if (this.code.length + this.data.length > MAX_WORDS) tooLarge();
  }

  bind(label: Label = new Label()): Label {
    label.offset = this.code.length * 4;
    return label;
  }

  set(set: Ranges, codePoints: boolean, bitmap: Guard = guardOf(set)): Label {
    const key = set.length > 64 ? set : `${codePoints}${set}`;
    return this.intern(key, () => {
      const low = rank(set, 256);
      const bounds = (low % 2 === 1 ? [256] : []).concat(set.slice(low, set.at(-1) === 0x110000 ? -1 : undefined));
      this.writeSet(bitmap, codePoints ? SetFlag.codePoints : 0, bounds);
    });
  }

  guard(guard: Guard): Operand {
    if (guard === ANYTHING) return ALWAYS;
    if (guard === NOTHING) return NEVER;
    return this.intern(guard, () =>
      this.writeSet(guard, guard & END ? SetFlag.end : 0, guard & HIGH_UNITS ? [256] : []),
    );
  }

  cases(unicode: boolean): Label {
    return this.intern("cases", () => {
      const runs = canonicalRuns(unicode);
      this.data.push(runs.length / 4, ...runs);
    });
  }

  finish(header: Record<Exclude<keyof typeof Header, "codeEnd" | "reject" | "entry">, number>): Int32Array {
    const { code, data } = this;
    const words = new Int32Array(code.length + data.length);
    code.forEach((word, at) => {
      words[at] = typeof word === "number" ? word : word.offset + (word.isData ? code.length * 4 : 0);
    });
    words.set(data, code.length);
    for (const [field, value] of Object.entries(header)) words[Header[field as keyof typeof header] / 4] = value;
    words[Header.codeEnd / 4] = code.length * 4;
    words[Header.reject / 4] = Op.Reject;
    return words;
  }

  private intern(key: Guard | string | Ranges, write: () => void): Label {
    let label = this.interned.get(key);
    if (!label) {
      label = new Label();
      label.offset = this.data.length * 4;
      label.isData = true;
      this.interned.set(key, label);
      write();
    }
    return label;
  }

  private writeSet(bitmap: Guard, flags: number, bounds: readonly number[]): void {
    for (let shift = 0n; shift < 256n; shift += 32n) this.data.push(Number(BigInt.asIntN(32, bitmap >> shift)));
    this.data.push(flags, bounds.length);
    for (const bound of bounds) this.data.push(bound);
  }
}
