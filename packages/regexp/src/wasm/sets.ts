/** Tests of the subject against a set: of one character, and of a vector of them. Each leaves its result on the stack. */
import { Access, I32, Instr, Simd } from "@flatplane/wasm";
import { contains, intersect, type Ranges, subtract, toPairs } from "../unicode/ranges.ts";
import type { DecodedSet } from "./decode.ts";
import type { Emitter } from "./emitter.ts";

const MAX_COMPARED_RANGES = 2;
const MAX_VECTOR_RANGES = 3;
const MAX_WIDE_VECTOR_RANGES = 12;
const BYTES: Ranges = [0, 0x100];
const UNITS: Ranges = [0, 0x10000];

/** The set's ranges or its complement's, whichever are fewer. */
function simplest(units: Ranges, all: Ranges): { ranges: [number, number][]; inverted: boolean } {
  const others = subtract(all, units);
  const inverted = others.length < units.length;
  return { ranges: toPairs(inverted ? others : units), inverted };
}

function compareRanges({ code, unit }: Emitter, ranges: [number, number][], inverted: boolean): void {
  if (ranges.length === 0) code.i32Const(0);
  ranges.forEach(([start, end], index) => {
    code.localGet(unit).i32Const(start);
    if (end === start + 1) code.op(Instr.i32Eq);
    else
      code
        .op(Instr.i32Sub)
        .i32Const(end - start)
        .op(Instr.i32LtU);
    if (index > 0) code.op(Instr.i32Or);
  });
  if (inverted) code.op(Instr.i32Eqz);
}

function testBitmap({ code, unit, program }: Emitter, { offset }: DecodedSet): void {
  code.localGet(unit).i32Const(5).op(Instr.i32ShrU).i32Const(2).op(Instr.i32Shl).localGet(program).op(Instr.i32Add);
  code.access(Access.i32Load, offset).localGet(unit).op(Instr.i32ShrU).i32Const(1).op(Instr.i32And);
}

/** Gives 1 if the code unit at that distance from the position is in the set, else 0. */
export function testUnit(out: Emitter, set: DecodedSet, distance: number): void {
  const { code, unit } = out;
  out.readUnit(distance).localSet(unit);
  const { ranges, inverted } = simplest(set.units, out.shift ? UNITS : BYTES);
  if (ranges.length <= MAX_COMPARED_RANGES) compareRanges(out, ranges, inverted);
  else if (!out.shift) testBitmap(out, set);
  else {
    code.localGet(unit).i32Const(256).op(Instr.i32LtU).if(I32);
    testBitmap(out, set);
    code.else();
    const high = simplest(subtract(set.units, BYTES), [0x100, 0x10000]);
    if (high.ranges.length <= MAX_COMPARED_RANGES) compareRanges(out, high.ranges, high.inverted);
    else {
      out.plus(out.program, set.offset).localGet(unit);
      out.call("setHasHigh");
    }
    code.end();
  }
}

/** Gives the units that the character at distance 0 or -1 takes if there is one and it is in the set, else 0. */
export function measureCharacter(out: Emitter, set: DecodedSet, distance: number): void {
  const { code } = out;
  out.plus(out.position, distance).localGet(out.length).op(Instr.i32LtU).if(I32);
  if (set.codePoints) {
    out.readUnit(distance).i32Const(0xf800).op(Instr.i32And).i32Const(0xd800).op(Instr.i32Eq).if(I32);
    out.plus(out.program, set.offset).localGet(out.text).localGet(out.length);
    out.plus(out.position, distance);
    out.call("measureWide").else();
  }
  testUnit(out, set, distance);
  if (set.codePoints) code.end();
  code.else().i32Const(0).end();
}

/** Gives 1 if the guard admits what is at the position, else 0. */
export function testGuard(out: Emitter, guard: DecodedSet): void {
  out.code.localGet(out.position).localGet(out.length).op(Instr.i32LtU).if(I32);
  testUnit(out, guard, 0);
  out.code
    .else()
    .i32Const(guard.admitsEnd ? 1 : 0)
    .end();
}

export function canTestVector(out: Emitter, { units, splitsRuns }: DecodedSet): boolean {
  return !out.shift || (!splitsRuns && simplest(units, UNITS).ranges.length <= MAX_WIDE_VECTOR_RANGES);
}

/** Any set of bytes, by two lookups: the low four bits pick a row of bits, and the high four pick one of those. */
function lookUpBytes({ code, vector }: Emitter, units: Ranges): void {
  const sixteen = (byte: (lane: number) => number): number[] => Array.from({ length: 16 }, (_, lane) => byte(lane));
  const halves = intersect(units, [128, 256]).length > 0 ? [0, 128] : [0];
  for (const half of halves) {
    const rowOf = (low: number): number =>
      [0, 1, 2, 3, 4, 5, 6, 7].reduce(
        (row, bit) => (contains(units, half + 16 * bit + low) ? row | (1 << bit) : row),
        0,
      );
    code
      .v128Const(sixteen(rowOf))
      .localGet(vector)
      .v128Const(sixteen(() => 0x8f))
      .op(Simd.v128And);
    if (half) code.v128Const(sixteen(() => half)).op(Simd.v128Xor);
    code.op(Simd.i8x16Swizzle);
    if (half) code.op(Simd.v128Or);
  }
  code
    .v128Const(sixteen((lane) => 1 << (lane & 7)))
    .localGet(vector)
    .i32Const(4)
    .op(Simd.i8x16ShrU)
    .op(Simd.i8x16Swizzle);
  code
    .op(Simd.v128And)
    .v128Const(sixteen(() => 0))
    .op(Simd.i8x16Eq)
    .op(Simd.v128Not);
}

/** Gives a vector whose lanes are all ones where the code units, from that distance on, are among `units`. */
export function testVector(out: Emitter, units: Ranges, distance: number): void {
  const { code, vector, shift } = out;
  out.read(Access.v128Load, distance).localSet(vector);
  const { ranges, inverted } = simplest(units, shift ? UNITS : BYTES);
  if (!shift && ranges.length > MAX_VECTOR_RANGES) {
    lookUpBytes(out, contains(units, 255) ? subtract(BYTES, units) : units);
    if (contains(units, 255)) code.op(Simd.v128Not);
    return;
  }
  const splat = (value: number) => code.i32Const(value).op(shift ? Simd.i16x8Splat : Simd.i8x16Splat);
  if (ranges.length === 0) splat(0);
  ranges.forEach(([start, end], index) => {
    code.localGet(vector);
    if (end === start + 1) splat(start).op(shift ? Simd.i16x8Eq : Simd.i8x16Eq);
    else {
      splat(start).op(shift ? Simd.i16x8Sub : Simd.i8x16Sub);
      splat(end - start - 1).op(shift ? Simd.i16x8LeU : Simd.i8x16LeU);
    }
    if (index > 0) code.op(Simd.v128Or);
  });
  if (inverted) code.op(Simd.v128Not);
}

/**
 * Moves the position to the first lane that `stops` sets, but not past the local `limit`. A long move can suspend, to
 * go on at `place`.
 */
export function skipVectors(out: Emitter, stops: () => void, limit: number, place: number): void {
  const { code, position, scratch } = out;
  const done = code.block();
  const again = code.loop();
  stops();
  code.op(out.shift ? Simd.i16x8Bitmask : Simd.i8x16Bitmask).localTee(scratch);
  out.when(() =>
    code.localGet(scratch).op(Instr.i32Ctz).localGet(position).op(Instr.i32Add).localSet(position).br(done),
  );
  out
    .plus(position, 16 >> out.shift)
    .localTee(position)
    .localGet(limit)
    .op(Instr.i32GeU)
    .brIf(done);
  out.spend(2, place);
  code.br(again).end().end();
  code
    .localGet(position)
    .localGet(limit)
    .localGet(position)
    .localGet(limit)
    .op(Instr.i32LtU)
    .op(Instr.select)
    .localSet(position);
}
