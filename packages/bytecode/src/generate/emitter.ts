import { type Expression, NestingError, type Range } from "@flatplane/parser";
import { Assembler, type Label } from "../assembler.ts";
import { type Bytecode, FunctionFlag } from "../compiled.ts";
import type { Limits } from "../limits.ts";
import { MAX_INDEX, MAX_REGISTERS, Op, Register } from "../opcodes.ts";
import type { Analysis, FunctionPlan } from "../scopes/plan.ts";
import type { Scope } from "../scopes/scope.ts";
import type { LibraryOptions } from "../seam.ts";
import { INHERITED, RESUMABLE } from "../syntax.ts";
import type { Control } from "./control.ts";

export const NO_REGISTER = -1;

/** A suspended function is resumed by a call with these arguments. */
export const ResumeArgument = {
  generator: Register.firstParameter,
  point: Register.firstParameter + 1,
  value: Register.firstParameter + 2,
  /** Undefined to go on, true to throw the value, and false to return it. */
  mode: Register.firstParameter + 3,
} as const;

/** What all the functions of one tree share while they are generated. */
export interface Unit {
  readonly source: string;
  readonly analysis: Analysis;
  readonly limits: Limits;
  readonly library: LibraryOptions | null;
  /** The links of the chains that are being generated, outermost first. */
  readonly spine: Expression[];
}

export function isSmallInteger(value: unknown): value is number {
  return typeof value === "number" && (value << 1) >> 1 === value && (value !== 0 || 1 / value > 0);
}

/** The state of one function's generation. Registers are allotted as a stack: to free some, set `top` back. */
export class Emitter extends Assembler {
  readonly unit: Unit;
  readonly plan: FunctionPlan;
  readonly parameterCount: number;
  scope: Scope;
  /** The flags that a function here takes over. Class bodies add strictness. */
  inherited: number;
  top: number;
  keepsArguments = false;
  entry: number | undefined = undefined;

  control: Control | null = null;
  /** Where a return goes, if the function has more to do than return. */
  epilogue: Label | null = null;
  /** Where an optional chain goes when it is cut short. */
  shortCircuit: Label | null = null;
  /** The register for the value of a script's latest statement. */
  completion = NO_REGISTER;
  /** The register for the resources of the innermost scope with `using`. */
  disposables = NO_REGISTER;
  /** The feedback slot that each global's loads share. */
  globalSlots: Map<string, number> | null = null;
  /** The constant of the latest object literal that starts with each key. Records in a list then share one. */
  keyLists: Map<string, number> | null = null;
  /** A module's exported variables that are copied to their cells once, as they never change. */
  mirroredExports: Set<string> | null = null;

  /** The register for the object that keeps the frame while it is suspended. */
  generator = NO_REGISTER;
  /** The register for the resume point that is being sought, through the headers of loops. */
  resumeTarget = NO_REGISTER;
  /** For each resume point, the Switch table and the case in it that must lead there next. */
  resumeCases: { table: number; index: number }[] | null = null;
  nextResumePoint = 0;
  /** Where the size of the suspended frame is to be filled in. */
  frameSizeOperand = -1;
  savedRegisters = 0;

  private registerCount: number;

  constructor(unit: Unit, plan: FunctionPlan) {
    super(unit.limits);
    this.unit = unit;
    this.plan = plan;
    this.scope = plan.scope;
    this.inherited = plan.flags & INHERITED;
    const { parameters } = plan;
    const hasRest = !plan.simpleParameters && parameters[parameters.length - 1].type === "RestElement";
    const declared = parameters.length - (hasRest ? 1 : 0);
    const suspends = plan.flags & RESUMABLE && plan.resumePoints > 0;
    const resumeArguments = ResumeArgument.mode + 1 - Register.firstParameter;
    this.parameterCount = suspends || plan.topLevel === "module" ? Math.max(declared, resumeArguments) : declared;
    this.top = this.registerCount = Register.firstParameter + this.parameterCount;
    if (this.top > MAX_REGISTERS) throw new NestingError(plan.range.start, "A function has too many parameters");
  }

  /** 1 or 0, as an operand. */
  get strict(): number {
    return this.inherited & FunctionFlag.Strict;
  }

  temporary(): number {
    if (this.top === this.registerCount && ++this.registerCount > MAX_REGISTERS) {
      throw new NestingError(this.plan.range.start, "A function holds too many values at once");
    }
    return this.top++;
  }

  /** Copies the accumulator to a new register. */
  save(): number {
    const register = this.temporary();
    this.store(register);
    return register;
  }

  loadPrimitive(value: unknown): void {
    if (typeof value === "string") this.emit(Op.LdaConstant, this.constant(value));
    else if (isSmallInteger(value)) this.emit(Op.LdaSmi, value);
    else if (value === undefined) this.emit(Op.LdaUndefined);
    else if (value === null) this.emit(Op.LdaNull);
    else if (typeof value === "boolean") this.emit(value ? Op.LdaTrue : Op.LdaFalse);
    else this.emit(Op.LdaConstant, this.constant(value as number | bigint));
  }

  savePrimitive(value: unknown): number {
    this.loadPrimitive(value);
    return this.save();
  }

  /** Takes one of `Runtime`, and the registers of its arguments. */
  callRuntime(slot: number, ...values: number[]): void {
    this.emitWithList(Op.CallLibrary, values, slot);
  }

  /** As `callRuntime`, for a function that always throws. Ending the path here tells the compilers so. */
  throwFromRuntime(slot: number, ...values: number[]): void {
    this.emitWithList(Op.CallLibrary, values, slot);
    this.emit(Op.Throw);
  }

  /** Says where in the source the next instructions are. */
  mark(position: number): void {
    if (this.reachable && this.unit.library === null) this.positions.add(this.offset, position, 0, 0);
  }

  /** Also says which expression an error should name. */
  blame(position: number, culprit: Range): void {
    if (!this.reachable || this.unit.library !== null) return;
    this.positions.add(this.offset, position, culprit.start, culprit.end);
  }

  /** Marks the operator that follows an operand, as it is usually written. */
  markAfter(operand: Range): void {
    this.mark(this.unit.source.charCodeAt(operand.end) === 0x20 ? operand.end + 1 : operand.end);
  }

  finish(): Bytecode {
    if (this.feedbackWords > MAX_INDEX || this.constants.length > MAX_INDEX)
      throw new NestingError(this.plan.range.start, "A function is too long");
    if (this.frameSizeOperand >= 0) this.patchInteger(this.frameSizeOperand, this.savedRegisters);
    return {
      code: this.takeCode(),
      constants: this.constants,
      flags: this.keepsArguments ? this.plan.flags | FunctionFlag.KeepsArguments : this.plan.flags,
      parameterCount: this.parameterCount,
      registerCount: this.registerCount,
      feedbackWords: this.feedbackWords,
      handlers: this.handlers,
      positions: this.positions.finish(),
    };
  }
}
