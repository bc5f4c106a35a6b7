/**
 * A stretch is straight-line code of fixed width. Its tests come first, at distances from a position that has not yet
 * moved, and its effects last. So a stretch that fails needs no undoing, and the choice before it need not be pushed.
 */
import { Access, Instr, type Label } from "@flatplane/wasm";
import { Mode } from "../program.ts";
import type { DecodedProgram, DecodedSet, Instruction, InstructionOf } from "./decode.ts";
import type { Emitter } from "./emitter.ts";
import { testUnit } from "./sets.ts";

const MAX_UNROLLED = 8;

export class Stretch {
  /** The code units that it consumes. */
  width = 0;
  private readonly steps: { instruction: Instruction; distance: number }[] = [];
  private readonly out: Emitter;
  private readonly program: DecodedProgram;

  constructor(out: Emitter, program: DecodedProgram) {
    this.out = out;
    this.program = program;
  }

  /** Adds the instruction, or returns false if a stretch cannot hold it. */
  extend(instruction: Instruction): boolean {
    const width = this.widthOf(instruction);
    if (width === undefined) return false;
    this.steps.push({ instruction, distance: this.width });
    this.width += width;
    return true;
  }

  private widthOf(instruction: Instruction): number | undefined {
    if ("set" in instruction && this.program.set(instruction.set).codePoints) return undefined;
    switch (instruction.name) {
      case "Unit":
      case "Set":
        return 1;
      case "Repeat":
        return instruction.count <= MAX_UNROLLED ? instruction.count : undefined;
      case "AtStart":
      case "AtEnd":
      case "Look":
      case "Boundary":
      case "SavePosition":
      case "StorePosition":
      case "Assign":
      case "Increment":
        return 0;
      default:
        return undefined;
    }
  }

  emitTests(miss: Label): void {
    const { out, program, steps } = this;
    const { code } = out;
    if (this.width > 0) out.plus(out.position, this.width).localGet(out.length).op(Instr.i32GtU).brIf(miss);
    for (let index = 0; index < steps.length; index++) {
      const { instruction, distance } = steps[index];
      switch (instruction.name) {
        case "Unit":
          index += this.compareUnits(index, miss) - 1;
          break;
        case "Set":
        case "Repeat":
          for (let at = 0; at < (instruction.name === "Set" ? 1 : instruction.count); at++) {
            testUnit(out, program.set(instruction.set), distance + at);
            code.op(Instr.i32Eqz).brIf(miss);
          }
          break;
        case "AtStart":
          out.plus(out.position, distance).brIf(miss);
          break;
        case "AtEnd":
          out.plus(out.position, distance).localGet(out.length).op(Instr.i32Ne).brIf(miss);
          break;
        case "Look":
        case "Boundary":
          this.lookAround(instruction, distance, miss);
          break;
      }
    }
  }

  emitEffects(): void {
    const { out } = this;
    for (const { instruction, distance } of this.steps) {
      if (!("register" in instruction)) continue;
      const { register } = instruction;
      if (instruction.name !== "StorePosition") out.push(() => out.loadRegister(register), ~(4 * register));
      out.storeRegister(register, () => {
        if (instruction.name === "Assign") out.code.i32Const(instruction.value);
        else if (instruction.name === "Increment") out.loadRegister(register).i32Const(1).op(Instr.i32Add);
        else out.plus(out.position, distance);
      });
    }
    out.add(out.position, this.width);
  }

  /** Compares as many of the units from that step on as one load holds, and gives their count. */
  private compareUnits(first: number, miss: Label): number {
    const { out, steps } = this;
    const units: number[] = [];
    for (const { instruction } of steps.slice(first, first + (4 >> out.shift))) {
      if (instruction.name !== "Unit") break;
      units.push(instruction.unit);
    }
    if (units.length === 3) units.pop();
    if (!out.shift && units.some((unit) => unit > 0xff)) out.code.br(miss);
    const access = [Access.i32Load8U, Access.i32Load16U, Access.i32Load][Math.log2(units.length << this.out.shift)];
    const expected = units.reduce((word, unit, index) => word | (unit << (index * (8 << this.out.shift))), 0);
    out.read(access, steps[first].distance).i32Const(expected).op(Instr.i32Ne).brIf(miss);
    return units.length;
  }

  private lookAround({ name, set, mode }: InstructionOf<"Look" | "Boundary">, distance: number, miss: Label): void {
    const { code } = this.out;
    const members = this.program.set(set);
    this.testIfPresent(members, distance - (mode & Mode.backward));
    if (name === "Boundary") {
      this.testIfPresent(members, distance - 1);
      code.op(Instr.i32Xor);
    }
    if (!(mode & Mode.negated)) code.op(Instr.i32Eqz);
    code.brIf(miss);
  }

  private testIfPresent(set: DecodedSet, distance: number): void {
    const { out } = this;
    testUnit(out, set, distance);
    if (distance < 0 || distance >= this.width)
      out.plus(out.position, distance).localGet(out.length).op(Instr.i32LtU).op(Instr.i32And);
  }
}
