/**
 * The backtracking matcher. A choice on its stack is a position and the offset of an instruction; an undo entry is a
 * value and the complement of a register's number. To suspend, it pushes where it is as a choice, so every run starts
 * by backtracking.
 */
import { type i32, load32, store32, trap } from "@flatplane/kernel-compiler/machine";
import { EITHER_UNICODE, Header, MatchStatus, Mode, Op, SEARCH_CHOICE, Size, Work } from "../program.ts";
import { matchBackreference } from "./backreference.ts";
import { guardHolds, measure, setHas, splitsPair, unitAt } from "./characters.ts";
import { findStart } from "./search.ts";

/** @inline */
function readRegister(work: i32, register: i32): i32 {
  return load32(work + (register << 2), Work.registers);
}

/** @inline */
function writeRegister(work: i32, register: i32, value: i32): void {
  store32(work + (register << 2), Work.registers, value);
}

/** @inline */
function push(top: i32, value: i32, tag: i32): i32 {
  store32(top, 0, value);
  store32(top, 4, tag);
  return top + 8;
}

/** @inline */
function stackOffset(program: i32): i32 {
  return Work.registers + (load32(program, Header.registerCount) << 2);
}

/**
 * The least size of a work buffer for the program.
 * @inline
 */
export function workBytesFor(program: i32): i32 {
  return stackOffset(program) + load32(program, Header.stackSlack) * 2;
}

/**
 * After a match, where a capture starts, or -1 if it took no part.
 * @inline
 */
export function captureStart(work: i32, capture: i32): i32 {
  return readRegister(work, capture * 2);
}

/** @inline */
export function captureEnd(work: i32, capture: i32): i32 {
  return readRegister(work, capture * 2 + 1);
}

/**
 * Sets the work buffer up to look for a match from `index`, which is at most `length`.
 * @inline
 */
export function beginMatch(program: i32, work: i32, text: i32, length: i32, wide: boolean, index: i32): void {
  const captureRegisters = load32(program, Header.captureCount) * 2;
  for (let register = 2; register < captureRegisters; register++) writeRegister(work, register, -1);
  let start = index;
  const tailLength = load32(program, Header.tailLength);
  if (tailLength >= 0 && start < length - tailLength) start = length - tailLength;
  if (wide && (load32(program, Header.flags) & EITHER_UNICODE) !== 0 && splitsPair(text, length, start)) start--;
  const bottom = push(work + stackOffset(program), 0, Header.reject);
  store32(work, Work.top, push(bottom, start, Header.entry) - work);
}

/** Runs or resumes the match that `beginMatch` set up, and returns a `MatchStatus`. */
export function runMatch(program: i32, work: i32, wide: boolean): i32 {
  return wide ? runWide(program, work) : runLatin1(program, work);
}

function runLatin1(program: i32, work: i32): i32 {
  return interpret(program, work, false);
}

function runWide(program: i32, work: i32): i32 {
  return interpret(program, work, true);
}

/** @inline */
function interpret(program: i32, work: i32, wide: boolean): i32 {
  const text = load32(work, Work.text);
  const length = load32(work, Work.length);
  const stackLimit = work + load32(work, Work.size) - load32(program, Header.stackSlack);
  const byCodePoint = wide && (load32(program, Header.flags) & EITHER_UNICODE) !== 0;
  let budget = load32(work, Work.budget);
  let top = work + load32(work, Work.top);
  let status: i32 = MatchStatus.OutOfSteps;

  // Leaving the inner loop is failing. An instruction that runs out of budget pushes itself and then fails.
  run: while (budget > 0) {
    top -= 8;
    let position = load32(top);
    const tag = load32(top, 4);
    if (tag < 0) {
      writeRegister(work, ~tag, position);
      budget--;
      continue;
    }
    let pc = program + tag;
    step: for (;;) {
      budget--;
      switch (load32(pc)) {
        case Op.Reject:
          status = MatchStatus.NoMatch;
          break run;
        case Op.Accept:
          writeRegister(work, 1, position);
          status = MatchStatus.Matched;
          break run;
        case Op.Fail:
          break step;
        case Op.Search: {
          const last = length - load32(program, Header.minLength);
          if (position > last) break step;
          const stop = budget < last - position ? position + Math.max(budget, 0) : last;
          const start = findStart(program, pc, text, length, position, stop, wide);
          budget -= (start - position) >> 2;
          if (start > stop) {
            top = push(top, start, pc - program);
            break step;
          }
          top = push(top, start + 1, pc - program);
          if (byCodePoint && splitsPair(text, length, start)) break step;
          position = start;
          pc += Size.Search;
          break;
        }
        case Op.SkipStarts:
          store32(work + stackOffset(program), SEARCH_CHOICE, position + 1);
          pc += Size.SkipStarts;
          break;
        case Op.Unit:
          if (position >= length || unitAt(text, position, wide) !== load32(pc, 4)) break step;
          position++;
          pc += Size.Unit;
          break;
        case Op.Set: {
          if (position >= length) break step;
          const width = measure(program + load32(pc, 4), text, length, position, wide);
          if (width === 0) break step;
          position += wide ? width : 1;
          pc += Size.Set;
          break;
        }
        case Op.SetBackward: {
          if (position <= 0) break step;
          const width = measure(program + load32(pc, 4), text, length, position - 1, wide);
          if (width === 0) break step;
          position -= width;
          pc += Size.SetBackward;
          break;
        }
        case Op.Repeat: {
          const set = program + load32(pc, 4);
          for (let left = load32(pc, 8); left > 0; left--) {
            if (position >= length) break step;
            const width = measure(set, text, length, position, wide);
            if (width === 0) break step;
            position += wide ? width : 1;
            budget--;
          }
          pc += Size.Repeat;
          break;
        }
        case Op.Span: {
          const set = program + load32(pc, 4);
          const limit = load32(pc, 8);
          const allowed = limit < 0 ? Math.max(budget, 1) : limit;
          let count = 0;
          for (; count < allowed && position < length; count++) {
            const width = measure(set, text, length, position, wide);
            if (width === 0) break;
            position += wide ? width : 1;
          }
          budget -= count;
          if (limit < 0 && count === allowed) {
            top = push(top, position, pc - program);
            break step;
          }
          pc += Size.Span;
          break;
        }
        case Op.Mark:
          store32(top, 0, position);
          top += 4;
          pc += Size.Mark;
          break;
        case Op.GiveBack: {
          const mark = load32(top - 4);
          const guard = load32(pc, 4);
          for (; position > mark; position--) {
            if (guardHolds(program, guard, text, length, position, wide)) {
              if (!byCodePoint || !splitsPair(text, length, position)) break;
            }
            budget--;
            if (budget <= 0) {
              top = push(top, position - 1, pc - program);
              break step;
            }
          }
          top = position > mark ? push(top, position - 1, pc - program) : top - 4;
          pc += Size.GiveBack;
          break;
        }
        case Op.Seek: {
          const set = program + load32(pc, 4);
          const guard = load32(pc, 8);
          for (;;) {
            const width = position < length ? measure(set, text, length, position, wide) : 0;
            if (guardHolds(program, guard, text, length, position, wide)) {
              if (width > 0) top = push(top, position + width, pc - program);
              break;
            }
            if (width === 0) break step;
            position += wide ? width : 1;
            budget--;
            if (budget <= 0) {
              top = push(top, position, pc - program);
              break step;
            }
          }
          pc += Size.Seek;
          break;
        }
        case Op.Branch:
          if (guardHolds(program, load32(pc, 4), text, length, position, wide)) {
            if (guardHolds(program, load32(pc, 8), text, length, position, wide))
              top = push(top, position, load32(pc, 12));
            pc += Size.Branch;
          } else pc = program + load32(pc, 12);
          break;
        case Op.Jump:
          pc = program + load32(pc, 4);
          break;
        case Op.Loop:
          if (top > stackLimit) {
            top = push(top, position, load32(pc, 4));
            status = MatchStatus.OutOfStack;
            break run;
          }
          if (budget <= 0) {
            top = push(top, position, load32(pc, 4));
            break run;
          }
          pc = program + load32(pc, 4);
          break;
        case Op.JumpIfBelow:
          pc = readRegister(work, load32(pc, 4)) < load32(pc, 8) ? program + load32(pc, 12) : pc + Size.JumpIfBelow;
          break;
        case Op.JumpIfReached:
          pc = readRegister(work, load32(pc, 4)) >= load32(pc, 8) ? program + load32(pc, 12) : pc + Size.JumpIfReached;
          break;
        case Op.AtStart:
          if (position !== 0) break step;
          pc += Size.AtStart;
          break;
        case Op.AtEnd:
          if (position !== length) break step;
          pc += Size.AtEnd;
          break;
        case Op.Look: {
          const mode = load32(pc, 8);
          const index = position - (mode & Mode.backward);
          const found = index >= 0 && index < length && measure(program + load32(pc, 4), text, length, index, wide) > 0;
          if (found === ((mode & Mode.negated) !== 0)) break step;
          pc += Size.Look;
          break;
        }
        case Op.Boundary: {
          const word = program + load32(pc, 4);
          const before = position > 0 && setHas(word, unitAt(text, position - 1, wide), wide);
          const after = position < length && setHas(word, unitAt(text, position, wide), wide);
          if ((before === after) !== (load32(pc, 8) === Mode.negated)) break step;
          pc += Size.Boundary;
          break;
        }
        case Op.Backreference:
          store32(work, Work.budget, budget);
          position = matchBackreference(program, pc - program, work, text, length, wide, position);
          budget = load32(work, Work.budget);
          if (position < 0) break step;
          pc += Size.Backreference;
          if (budget <= 0) {
            top = push(top, position, pc - program);
            break run;
          }
          break;
        case Op.SavePosition: {
          const register = load32(pc, 4);
          top = push(top, readRegister(work, register), ~register);
          writeRegister(work, register, position);
          pc += Size.SavePosition;
          break;
        }
        case Op.Assign: {
          const register = load32(pc, 4);
          top = push(top, readRegister(work, register), ~register);
          writeRegister(work, register, load32(pc, 8));
          pc += Size.Assign;
          break;
        }
        case Op.Increment: {
          const register = load32(pc, 4);
          const count = readRegister(work, register);
          top = push(top, count, ~register);
          writeRegister(work, register, count + 1);
          pc += Size.Increment;
          break;
        }
        case Op.StorePosition:
          writeRegister(work, load32(pc, 4), position);
          pc += Size.StorePosition;
          break;
        case Op.StoreStack:
          writeRegister(work, load32(pc, 4), top - work);
          pc += Size.StoreStack;
          break;
        case Op.LoadPosition:
          position = readRegister(work, load32(pc, 4));
          pc += Size.LoadPosition;
          break;
        case Op.Cut:
          top = work + readRegister(work, load32(pc, 4));
          pc += Size.Cut;
          break;
        case Op.FailIfAt:
          if (position === readRegister(work, load32(pc, 4))) break step;
          pc += Size.FailIfAt;
          break;
        default:
          trap();
      }
    }
  }
  store32(work, Work.budget, budget);
  store32(work, Work.top, top - work);
  return status;
}
