import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { EITHER_UNICODE, Header, Mode, Work } from "../program.ts";
import { codePointAround, splitsPair, unitAt } from "./characters.ts";

const RUN_BYTES = 16;

/** `cases` is a count, then runs of first, last, stride and what to add. */
function canonicalize(cases: i32, point: i32): i32 {
  let low = 0;
  let high = load32(cases);
  while (low < high) {
    const middle = (low + high) >> 1;
    const run = cases + 4 + middle * RUN_BYTES;
    if (point < load32(run)) high = middle;
    else if (point > load32(run, 4)) low = middle + 1;
    else return ((point - load32(run)) & (load32(run, 8) - 1)) === 0 ? point + load32(run, 12) : point;
  }
  return point;
}

/** Runs the `Backreference` instruction at offset `pc`, and charges the work buffer. Returns the new position, or -1. */
export function matchBackreference(
  program: i32,
  pc: i32,
  work: i32,
  text: i32,
  length: i32,
  wide: boolean,
  position: i32,
): i32 {
  const capture = work + (load32(program + pc, 4) << 2);
  const start = load32(capture, Work.registers);
  const end = load32(capture, Work.registers + 4);
  if (start < 0 || end < 0) return position;
  const count = end - start;
  const backward = load32(program + pc, 8) === Mode.backward;
  const from = backward ? position - count : position;
  if (from < 0 || from + count > length) return -1;
  const cases = load32(program + pc, 12);
  const byCodePoint = wide && (load32(program, Header.flags) & EITHER_UNICODE) !== 0;
  let result = backward ? from : from + count;
  if (byCodePoint && splitsPair(text, length, result)) return -1;
  let done = 0;
  for (; done < count; done++) {
    let expected = unitAt(text, start + done, wide);
    let found = unitAt(text, from + done, wide);
    if (expected === found) continue;
    if (byCodePoint) {
      expected = codePointAround(text, length, start + done);
      found = codePointAround(text, length, from + done);
    }
    if (cases === 0 || canonicalize(program + cases, expected) !== canonicalize(program + cases, found)) {
      result = -1;
      break;
    }
  }
  store32(work, Work.budget, load32(work, Work.budget) - done);
  return result;
}
