import { countTrailingZeros, type i32, load32, matchBytes, matchUnits } from "@flatplane/kernel-compiler/machine";
import { guardHolds, unitAt } from "./characters.ts";

/** @inline */
function matchBlock(text: i32, index: i32, unit: i32, wide: boolean): i32 {
  if (wide) return matchUnits(text + (index << 1), unit);
  return matchBytes(text + index, unit);
}

/**
 * The first index in `from..last` that the `Search` instruction at address `search` admits, else `last + 1`.
 * A match of the least length fits at `last`.
 * @inline
 */
export function findStart(program: i32, search: i32, text: i32, length: i32, from: i32, last: i32, wide: boolean): i32 {
  const guard = load32(search, 4);
  const unitA = load32(search, 8);
  const distance = load32(search, 20);
  const distantUnit = load32(search, 24);
  const lanes = wide ? 8 : 16;
  let index = from;
  if (unitA >= 0 || distance > 0) {
    const unitB = load32(search, 12);
    const unitC = load32(search, 16);
    for (; index + lanes <= last + 1; index += lanes) {
      let mask = -1;
      if (distance > 0) mask = matchBlock(text, index + distance, distantUnit, wide);
      if (unitA >= 0) {
        mask &=
          matchBlock(text, index, unitA, wide) |
          matchBlock(text, index, unitB, wide) |
          matchBlock(text, index, unitC, wide);
      }
      if (mask !== 0) return index + countTrailingZeros(mask);
    }
  }
  for (; index <= last; index++) {
    if (!guardHolds(program, guard, text, length, index, wide)) continue;
    if (distance === 0 || unitAt(text, index + distance, wide) === distantUnit) break;
  }
  return index;
}
