/** The instructions that loop over the subject. Those that leave a choice try the stretch after them in the loop. */
import { Access, Instr, type Label, Simd } from "@flatplane/wasm";
import { ALWAYS, EITHER_UNICODE, Header, NEVER } from "../program.ts";
import type { DecodedProgram, InstructionOf } from "./decode.ts";
import type { Emitter } from "./emitter.ts";
import { canTestVector, measureCharacter, skipVectors, testGuard, testVector } from "./sets.ts";
import type { Stretch } from "./stretch.ts";

export class Loops {
  private readonly out: Emitter;
  private readonly program: DecodedProgram;

  constructor(out: Emitter, program: DecodedProgram) {
    this.out = out;
    this.program = program;
  }

  /** Branches to `miss` unless the guard and the stretch hold. A stretch that consumes implies its guard. */
  attempt(guard: number, stretch: Stretch, miss: Label): void {
    const { out } = this;
    if (guard === NEVER) out.code.br(miss);
    else if (guard !== ALWAYS && stretch.width === 0) {
      testGuard(out, this.program.set(guard));
      out.code.op(Instr.i32Eqz).brIf(miss);
    }
    stretch.emitTests(miss);
  }

  /** Tries one position after another, with `advance` between them, which must leave when there are no more. */
  private retry(guard: number, stretch: Stretch, advance: () => void): void {
    const { out, program } = this;
    const { code } = out;
    const found = code.block();
    const again = code.loop();
    const miss = code.block();
    this.attempt(guard, stretch, miss);
    if (program.wide && program.word(Header.flags) & EITHER_UNICODE) {
      out.readUnit(0).i32Const(0xfc00).op(Instr.i32And).i32Const(0xdc00).op(Instr.i32Ne).brIf(found);
      code.localGet(out.text).localGet(out.length).localGet(out.position);
      out.call("splitsPair").brIf(miss);
    }
    code.br(found).end();
    advance();
    code.br(again).end().end();
  }

  /** Consumes a character of the set, or branches to `miss`. */
  consume(set: number, miss: Label, backward = false): void {
    const { out } = this;
    measureCharacter(out, this.program.set(set), backward ? -1 : 0);
    out.code.localTee(out.scratch).op(Instr.i32Eqz).brIf(miss);
    out.code
      .localGet(out.position)
      .localGet(out.scratch)
      .op(backward ? Instr.i32Sub : Instr.i32Add)
      .localSet(out.position);
  }

  search({ guard, distance, distantUnit }: InstructionOf<"Search">, stretch: Stretch, place: number): void {
    const { out, program } = this;
    const { code, position, limit: last } = out;
    const starts = guard > NEVER ? program.set(guard) : undefined;
    out
      .plus(out.length, -program.word(Header.minLength))
      .localTee(last)
      .localGet(position)
      .op(Instr.i32LtS)
      .brIf(out.backtrack);
    this.retry(guard, stretch, () => {
      code.localGet(position).localGet(last).op(Instr.i32GeS).brIf(out.backtrack);
      out.add(position, 1);
      out.spend(1 + stretch.width, place);
      if (!starts || !canTestVector(out, starts)) return;
      const stops = (): void => {
        testVector(out, starts.units, 0);
        if (distance === 0) return;
        testVector(out, [distantUnit, distantUnit + 1], distance);
        code.op(Simd.v128And);
      };
      skipVectors(out, stops, last, place);
    });
    out.pushChoice(place, 1);
  }

  /** Consumes up to `count` characters, and branches to `short` if there are fewer. */
  counted(set: number, count: number, short?: Label): void {
    const { out } = this;
    const { code, limit: left } = out;
    const done = code.i32Const(count).localSet(left).block();
    const again = code.loop();
    this.consume(set, short ?? done);
    out.add(out.budget, -1);
    out.plus(left, -1).localTee(left).brIf(again).end().end();
  }

  span(offset: number, place: number): void {
    const { out } = this;
    const { code } = out;
    const set = this.program.set(offset);
    if (canTestVector(out, set)) {
      const stops = (): void => {
        testVector(out, set.units, 0);
        code.op(Simd.v128Not);
      };
      skipVectors(out, stops, out.length, place);
      return;
    }
    const done = code.block();
    const again = code.loop();
    this.consume(offset, done);
    out.spend(1, place);
    code.br(again).end().end();
  }

  giveBack({ guard }: InstructionOf<"GiveBack">, stretch: Stretch, place: number): void {
    const { out } = this;
    const { code, position, top, limit: mark } = out;
    out.plus(top, -4).access(Access.i32Load).localSet(mark);
    this.retry(guard, stretch, () => {
      code.localGet(position).localGet(mark).op(Instr.i32LeS);
      out.when(() => out.plus(top, -4).localSet(top).br(out.backtrack));
      out.add(position, -1);
      out.spend(1 + stretch.width, place);
    });
    code.localGet(position).localGet(mark).op(Instr.i32GtS).if();
    out.pushChoice(place, -1);
    code.else();
    out.add(top, -4);
    code.end();
  }

  seek({ set: offset, guard }: InstructionOf<"Seek">, stretch: Stretch, place: number): void {
    const { out, program } = this;
    const { code } = out;
    const set = program.set(offset);
    const follow = guard > NEVER ? program.set(guard) : undefined;
    this.retry(guard, stretch, () => {
      this.consume(offset, out.backtrack);
      out.spend(1 + stretch.width, place);
      if (!follow || !canTestVector(out, follow) || !canTestVector(out, set)) return;
      const stops = (): void => {
        testVector(out, set.units, 0);
        code.op(Simd.v128Not);
        testVector(out, follow.units, 0);
        code.op(Simd.v128Or);
      };
      skipVectors(out, stops, out.length, place);
    });
    measureCharacter(out, set, 0);
    code.localTee(out.scratch);
    out.when(() => out.push(() => code.localGet(out.position).localGet(out.scratch).op(Instr.i32Add), place));
  }
}
