/**
 * Compiles a program to one wasm function, `(program, work) => MatchStatus`, which stands in for the matcher on
 * subjects of one encoding. Jumps forward are branches out of nested blocks. Backtracking and jumps backward go through
 * a jump table of the places where a run can go on.
 */
import { Access, I32, Instr, type Label } from "@flatplane/wasm";
import { ALWAYS, Header, MatchStatus, Mode, NEVER, SEARCH_CHOICE, Size, Work } from "../program.ts";
import { DecodedProgram, type Instruction, type InstructionOf } from "./decode.ts";
import { Emitter } from "./emitter.ts";
import { Loops } from "./loops.ts";
import { measureCharacter, testGuard } from "./sets.ts";
import { Stretch } from "./stretch.ts";

/** The host's compilers take too long over a larger one. */
const MAX_CODE_BYTES = 24 * 1024;

class Compiler {
  private readonly program: DecodedProgram;
  private readonly out: Emitter;
  private readonly loops: Loops;
  /** The numbers of the places, by their offsets. `beginMatch` pushes the first two as offsets, so they keep those. */
  private readonly places = new Map<number, number>([Header.reject, Header.entry].map((pc) => [pc, pc]));
  private readonly labels = new Map<number, Label>();
  private dispatch!: Label;
  private exit!: Label;
  private next = 0;

  constructor(words: Int32Array, wide: boolean) {
    this.program = new DecodedProgram(words, wide);
    this.out = new Emitter(wide);
    this.loops = new Loops(this.out, this.program);
  }

  compile(): Uint8Array<ArrayBuffer> {
    const { out, labels } = this;
    const { code } = out;
    const { instructions } = this.program;
    const targets = this.findTargets();
    out.loadWork(Work.text).localSet(out.text);
    out.loadWork(Work.length).localSet(out.length);
    out.loadWork(Work.budget).localSet(out.budget);
    out.loadWork(Work.top).localGet(out.work).op(Instr.i32Add).localSet(out.top);
    this.exit = code.block(I32);
    this.emitBacktracking();
    this.dispatch = code.loop();
    for (const pc of targets.toReversed()) labels.set(pc, code.block());
    const table: Label[] = [];
    for (const [pc, place] of this.places) table[place - Header.reject] = labels.get(pc)!;
    out.plus(out.place, -Header.reject).brTable(
      Array.from(table, (label) => label ?? table[0]),
      table[0],
    );
    while (this.next < instructions.length) {
      const instruction = instructions[this.next];
      if (labels.has(instruction.pc)) code.end(labels.get(instruction.pc));
      const stretch = new Stretch(out, this.program);
      this.next++;
      if (stretch.extend(instruction)) {
        this.takeStretch(stretch).emitTests(out.backtrack);
        stretch.emitEffects();
      } else this.emit(instruction);
    }
    code.end().end().op(Instr.unreachable).end().localSet(out.scratch);
    out.storeWork(Work.budget, () => code.localGet(out.budget));
    out.storeWork(Work.top, () => this.stackDepth());
    code.localGet(out.scratch);
    out.module.exportFunction("run", code.index);
    return out.module.encode();
  }

  /** Numbers the places, and gives every offset that is reached other than by falling through, in order. */
  private findTargets(): number[] {
    const { places } = this;
    const targets: number[] = [];
    const addPlace = (pc: number): void => void places.set(pc, places.get(pc) ?? Header.entry + places.size - 1);
    for (const instruction of this.program.instructions) {
      const { name, pc } = instruction;
      if (name === "GiveBack" || name === "Seek" || (name === "Span" && instruction.limit < 0)) addPlace(pc);
      if (name === "Backreference") addPlace(pc + Size.Backreference);
      if (name === "Loop" || (name === "Branch" && instruction.targetGuard !== NEVER)) addPlace(instruction.target);
      if ("target" in instruction) targets.push(instruction.target);
    }
    return [...new Set([...targets, ...places.keys()])].sort((left, right) => left - right);
  }

  private emitBacktracking(): void {
    const { out } = this;
    const { code, top, place } = out;
    out.backtrack = code.loop();
    code.localGet(out.budget).i32Const(0).op(Instr.i32LeS);
    out.when(() => this.finish(MatchStatus.OutOfSteps));
    out.plus(top, -8).localTee(top).access(Access.i32Load).localSet(out.position);
    code.localGet(top).access(Access.i32Load, 4).localTee(place).i32Const(0).op(Instr.i32LtS);
    out.when(() => {
      code.localGet(place).i32Const(-1).op(Instr.i32Xor).localGet(out.work).op(Instr.i32Add);
      code.localGet(out.position).access(Access.i32Store, Work.registers);
      out.add(out.budget, -1);
      code.br(out.backtrack);
    });
    // What follows is not counted step by step, so it pays here for a share of the whole program.
    out.add(out.budget, -2 - (this.program.instructions.length >> 4));
  }

  private takeStretch(stretch = new Stretch(this.out, this.program)): Stretch {
    const { instructions } = this.program;
    while (!this.labels.has(instructions[this.next].pc) && stretch.extend(instructions[this.next])) this.next++;
    return stretch;
  }

  /** For an instruction that makes the tests of the stretch after it, before it pushes its choice. */
  private withStretch(emit: (stretch: Stretch) => void): void {
    const stretch = this.takeStretch();
    emit(stretch);
    stretch.emitEffects();
  }

  private finish(status: number): void {
    this.out.code.i32Const(status).br(this.exit);
  }

  private stackDepth(): void {
    this.out.code.localGet(this.out.top).localGet(this.out.work).op(Instr.i32Sub);
  }

  private emit(instruction: Instruction): void {
    const { out, loops, program } = this;
    const { code, position, backtrack } = out;
    const place = this.places.get(instruction.pc)!;
    switch (instruction.name) {
      case "Reject":
        this.finish(MatchStatus.NoMatch);
        break;
      case "Accept":
        out.storeRegister(1, () => code.localGet(position));
        this.finish(MatchStatus.Matched);
        break;
      case "Fail":
        code.br(backtrack);
        break;
      case "Search":
        this.withStretch((stretch) => loops.search(instruction, stretch, place));
        break;
      case "GiveBack":
        this.withStretch((stretch) => loops.giveBack(instruction, stretch, place));
        break;
      case "Seek":
        this.withStretch((stretch) => loops.seek(instruction, stretch, place));
        break;
      case "Branch":
        this.withStretch((stretch) => this.branch(instruction, stretch));
        break;
      case "SkipStarts":
        out.storeRegister(program.word(Header.registerCount) + SEARCH_CHOICE / 4, () => out.plus(position, 1));
        break;
      case "Set":
      case "SetBackward":
        loops.consume(instruction.set, backtrack, instruction.name === "SetBackward");
        break;
      case "Repeat":
        loops.counted(instruction.set, instruction.count, backtrack);
        break;
      case "Span":
        if (instruction.limit < 0) loops.span(instruction.set, place);
        else loops.counted(instruction.set, instruction.limit);
        break;
      case "Mark":
        code.localGet(out.top).localGet(position).access(Access.i32Store);
        out.add(out.top, 4);
        break;
      case "Look":
        measureCharacter(out, program.set(instruction.set), -(instruction.mode & Mode.backward));
        if (!(instruction.mode & Mode.negated)) code.op(Instr.i32Eqz);
        code.brIf(backtrack);
        break;
      case "Jump":
        code.br(this.labels.get(instruction.target)!);
        break;
      case "JumpIfBelow":
      case "JumpIfReached":
        out.loadRegister(instruction.register).i32Const(instruction.count);
        code
          .op(instruction.name === "JumpIfBelow" ? Instr.i32LtS : Instr.i32GeS)
          .brIf(this.labels.get(instruction.target)!);
        break;
      case "Loop":
        this.loop(instruction);
        break;
      case "Backreference":
        this.backreference(instruction);
        break;
      case "StoreStack":
        out.storeRegister(instruction.register, () => this.stackDepth());
        break;
      case "LoadPosition":
        out.loadRegister(instruction.register).localSet(position);
        break;
      case "Cut":
        out.loadRegister(instruction.register).localGet(out.work).op(Instr.i32Add).localSet(out.top);
        break;
      case "FailIfAt":
        out.loadRegister(instruction.register).localGet(position).op(Instr.i32Eq).brIf(backtrack);
        break;
      default:
        throw new Error(`${instruction.name} belongs in a stretch`);
    }
  }

  private branch({ guard, targetGuard, target }: InstructionOf<"Branch">, stretch: Stretch): void {
    const { out } = this;
    this.loops.attempt(guard, stretch, this.labels.get(target)!);
    if (targetGuard === NEVER) return;
    if (targetGuard === ALWAYS) out.code.i32Const(1);
    else testGuard(out, this.program.set(targetGuard));
    out.when(() => out.pushChoice(this.places.get(target)!));
  }

  private loop({ pc, target }: InstructionOf<"Loop">): void {
    const { out } = this;
    const place = this.places.get(target)!;
    this.stackDepth();
    out.loadWork(Work.size).i32Const(this.program.word(Header.stackSlack)).op(Instr.i32Sub).op(Instr.i32GtS);
    out.when(() => {
      out.pushChoice(place);
      this.finish(MatchStatus.OutOfStack);
    });
    out.spend(1 + ((pc - target) >> 6), place);
    out.code.i32Const(place).localSet(out.place).br(this.dispatch);
  }

  private backreference({ pc }: InstructionOf<"Backreference">): void {
    const { out } = this;
    const { code } = out;
    out.storeWork(Work.budget, () => code.localGet(out.budget));
    code.localGet(out.program).i32Const(pc).localGet(out.work).localGet(out.text).localGet(out.length);
    code.i32Const(out.shift).localGet(out.position);
    out.call("matchBackreference").localSet(out.position);
    out.loadWork(Work.budget).localSet(out.budget);
    code.localGet(out.position).i32Const(0).op(Instr.i32LtS).brIf(out.backtrack);
    out.spend(1, this.places.get(pc + Size.Backreference)!);
  }
}

/**
 * A module that imports `env.memory` and the kernel's exports as `kernel`, and exports `run`. Gives undefined for a
 * program that is too large. The code reads the program's sets, so it must be called with the same program.
 */
export function compileToWasm(program: Int32Array, wide: boolean): Uint8Array<ArrayBuffer> | undefined {
  return program[Header.codeEnd >> 2] <= MAX_CODE_BYTES ? new Compiler(program, wide).compile() : undefined;
}
