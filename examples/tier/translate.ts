/** From bytecode to wasm, for a function that only does arithmetic on numbers. Every register becomes a double. */

import { decode, type Instruction, type OpcodeName, Register } from "@flatplane/bytecode";
import { F64, type FunctionBuilder, I32, Instr, type Label } from "@flatplane/wasm";

export interface Source {
  readonly bytecode: Uint8Array;
  readonly parameterCount: number;
  /** Undefined for a constant that is no number. */
  constant(index: number): number | undefined;
}

/** What the caller has the translation do, with the result on the operand stack and at each back edge. */
export interface Exits {
  finish(): void;
  backEdge(): void;
}

type Table = Partial<Record<OpcodeName, number>>;

/** The register, then the accumulator. */
const ARITHMETIC: Table = { Add: Instr.f64Add, Subtract: Instr.f64Sub, Multiply: Instr.f64Mul, Divide: Instr.f64Div };
/** The accumulator, then the immediate. */
const WITH_IMMEDIATE: Table = { AddSmi: Instr.f64Add, SubtractSmi: Instr.f64Sub, MultiplySmi: Instr.f64Mul };
const STEPS: Table = { Increment: 1, Decrement: -1 };
const COMPARISONS: Table = {
  TestEqual: Instr.f64Eq,
  TestStrictEqual: Instr.f64Eq,
  TestLess: Instr.f64Lt,
  TestLessOrEqual: Instr.f64Le,
  TestGreater: Instr.f64Gt,
  TestGreaterOrEqual: Instr.f64Ge,
};

const ACCUMULATOR = -1;
const bit = (register: number): bigint => 1n << BigInt(register + 1);

/** Thrown at the first thing that is not arithmetic on numbers. */
export class Unsupported extends Error {}

export class Translation {
  private readonly locals = new Map<number, number>();
  private readonly labels = new Map<number, Label>();
  /** Says which target the dispatch at the top should go to. Only back edges need it. */
  private readonly next: number;
  private readonly targets: number[];
  /** A bit for each register that surely holds a number. When the accumulator does not, it holds a test's 0 or 1. */
  private numbers: bigint | undefined;
  private readonly numbersAt = new Map<number, bigint>();
  private top!: Label;

  constructor(
    private readonly code: FunctionBuilder,
    private readonly source: Source,
  ) {
    this.next = code.addLocal(I32);
    this.numbers = bit(Register.firstParameter + source.parameterCount) - bit(Register.firstParameter);
    const targets = new Set([0]);
    for (const at = decode(source.bytecode); !at.done; at.advance()) {
      if (at.layout.byName.target) targets.add(at.operand("target"));
    }
    this.targets = [...targets].sort((left, right) => left - right);
  }

  localOf(register: number): number {
    if (!this.locals.has(register)) this.locals.set(register, this.code.addLocal(F64));
    return this.locals.get(register)!;
  }

  /** Each jump target is the end of a block, and the blocks nest with the first innermost. */
  emit(exits: Exits): void {
    const { code, labels, targets } = this;
    this.top = code.loop();
    for (const target of targets.toReversed()) labels.set(target, code.block());
    code.localGet(this.next).brTable([...labels.values()].reverse(), labels.get(0)!);
    for (const at = decode(this.source.bytecode); !at.done; at.advance()) {
      if (labels.has(at.offset)) {
        code.end();
        this.flowTo(at.offset);
        this.numbers = this.numbersAt.get(at.offset);
      }
      if (this.numbers !== undefined) this.translate(at, exits);
      if (at.layout.ends) this.numbers = undefined;
    }
    code.end().op(Instr.unreachable);
  }

  private translate(at: Instruction, exits: Exits): void {
    const { code } = this;
    const { name } = at;
    if (name === "LdaSmi") code.f64Const(at.operand("value"));
    else if (name === "LdaConstant") code.f64Const(this.source.constant(at.operand("value")) ?? this.refuse(at));
    else if (name === "Ldar" || name === "Mov") this.read(at, at.operand("source"));
    else if (name === "Star" || name === "ToNumeric" || name === "ToNumber") this.read(at);
    else if (name === "Negate") this.read(at).op(Instr.f64Neg);
    else if (name in STEPS) this.read(at).f64Const(STEPS[name]!).op(Instr.f64Add);
    else if (name in WITH_IMMEDIATE) this.read(at).f64Const(at.operand("right")).op(WITH_IMMEDIATE[name]!);
    else if (name in ARITHMETIC || name in COMPARISONS) {
      this.read(at, at.operand("left"));
      this.read(at).op(ARITHMETIC[name] ?? COMPARISONS[name]!);
      if (name in COMPARISONS) code.op(Instr.f64ConvertI32U);
    } else {
      this.translateControl(at, exits);
      return;
    }
    const destination = at.layout.byName.destination ? at.operand("destination") : ACCUMULATOR;
    code.localSet(this.localOf(destination));
    this.numbers = name in COMPARISONS ? this.numbers! & ~bit(destination) : this.numbers! | bit(destination);
  }

  private translateControl(at: Instruction, exits: Exits): void {
    const { code } = this;
    if (at.name === "Return") {
      this.read(at);
      exits.finish();
    } else if (at.name === "JumpLoop") {
      // No register stops being a number, so what held on the way into the loop still does.
      exits.backEdge();
      code
        .i32Const(this.targets.indexOf(at.operand("target")))
        .localSet(this.next)
        .br(this.top);
    } else if (at.name === "Jump") code.br(this.flowTo(at.operand("target")));
    else if (at.name === "JumpIfTruthy" || at.name === "JumpIfFalsy") {
      // Zero and NaN are the falsy numbers.
      code.localGet(this.localOf(ACCUMULATOR)).op(Instr.f64Abs).f64Const(0).op(Instr.f64Gt);
      if (at.name === "JumpIfFalsy") code.op(Instr.i32Eqz);
      code.brIf(this.flowTo(at.operand("target")));
    } else this.refuse(at);
  }

  private flowTo(target: number): Label {
    if (this.numbers !== undefined) this.numbersAt.set(target, (this.numbersAt.get(target) ?? -1n) & this.numbers);
    return this.labels.get(target)!;
  }

  private read(at: Instruction, register = ACCUMULATOR): FunctionBuilder {
    return this.numbers! & bit(register) ? this.code.localGet(this.localOf(register)) : this.refuse(at);
  }

  private refuse(at: Instruction): never {
    throw new Unsupported(`${at.name} at ${at.offset}`);
  }
}
