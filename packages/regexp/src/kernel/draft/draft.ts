/**
 * A *draft* is a program for Latin-1 subjects, made in one pass. It spares a common pattern the
 * compiler until it has run for about as long as that takes. Each `take…` gives the length of its shortest match, or REFUSED.
 */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { ALWAYS, EITHER_UNICODE, Flag, Header, Mode, NEVER, Op, Size } from "../../program.ts";
import {
  addClass,
  addRange,
  addSet,
  createSet,
  createWithinLine,
  invert,
  isDigit,
  isLetter,
  namesClass,
  takeBracketed,
  takeCharacter,
} from "./sets.ts";
import { addressOf, code, Draft, END, eat, emit, hasFlag, here, peek, REFUSED, take } from "./state.ts";

export const MAX_DRAFTED_LENGTH = 2048;
const MAX_DEPTH = 16;
/** A count may take another digit while it is below this. */
const MAX_LEADING_DIGITS = 100;
const UNBOUNDED = -1;
const MAX_BYTES_PER_CHARACTER = 52;

/** The room that a pattern of this length may need. @inline */
export function draftBytesFor(length: i32): i32 {
  return 192 + MAX_BYTES_PER_CHARACTER * length;
}

/** @inline */
function startsCount(draft: i32): boolean {
  return peek(draft) === code("{") && isDigit(peek(draft, 1));
}

function startsQuantifier(draft: i32): boolean {
  const unit = peek(draft);
  return unit === code("*") || unit === code("+") || unit === code("?") || startsCount(draft);
}

/** Stops short, and so leaves a digit that no quantifier can end with, once it is too large. */
function takeCount(draft: i32): i32 {
  let count = 0;
  while (isDigit(peek(draft)) && count < MAX_LEADING_DIGITS) count = 10 * count + take(draft) - code("0");
  return count;
}

/** Matches one of a set, or as many as a quantifier asks for. */
function takeRepeated(draft: i32, set: i32): i32 {
  if (set === REFUSED) return REFUSED;
  if (load32(draft, Draft.openers) !== 0) addSet(draft, load32(draft, Draft.openers), set);
  if (!startsQuantifier(draft)) {
    emit(draft, Op.Set, Size.Set, set);
    return 1;
  }
  const sign = take(draft);
  let min = sign === code("+") ? 1 : 0;
  let max = sign === code("?") ? 1 : UNBOUNDED;
  if (sign === code("{")) {
    min = takeCount(draft);
    if (!eat(draft, code(","))) max = min;
    else if (isDigit(peek(draft))) max = takeCount(draft);
    if (!eat(draft, code("}")) || (max !== UNBOUNDED && max < min)) return REFUSED;
  }
  if (min > 0) emit(draft, Op.Repeat, Size.Repeat, set, min);
  if (eat(draft, code("?"))) {
    if (max !== UNBOUNDED) return REFUSED;
    emit(draft, Op.Seek, Size.Seek, set, ALWAYS);
  } else if (min !== max) {
    emit(draft, Op.Mark, Size.Mark);
    emit(draft, Op.Span, Size.Span, set, max === UNBOUNDED ? UNBOUNDED : max - min);
    emit(draft, Op.GiveBack, Size.GiveBack, ALWAYS);
  }
  return min;
}

/** A branch that does nothing until `aimBranch` gives it a target. */
function reserveBranch(draft: i32): i32 {
  return emit(draft, Op.Branch, Size.Branch, ALWAYS, NEVER);
}

function aimBranch(draft: i32, branch: i32): void {
  store32(addressOf(draft, branch), 8, ALWAYS);
  store32(addressOf(draft, branch), 12, here(draft));
}

/** What follows an opening parenthesis. */
function takeGroup(draft: i32, depth: i32): i32 {
  const captures = !eat(draft, code("?"));
  if (depth === MAX_DEPTH || (!captures && !eat(draft, code(":")))) return REFUSED;
  const capture = load32(draft, Draft.captureCount);
  const firstInner = captures ? capture + 1 : capture;
  store32(draft, Draft.captureCount, firstInner);
  const head = reserveBranch(draft);
  if (captures) emit(draft, Op.SavePosition, Size.SavePosition, 2 * capture);
  const length = takeDisjunction(draft, depth + 1);
  if (length === REFUSED || !eat(draft, code(")"))) return REFUSED;
  if (captures) emit(draft, Op.SavePosition, Size.SavePosition, 2 * capture + 1);
  if (!startsQuantifier(draft)) return length;

  // An iteration that is empty, or that must clear inner captures, has rules of its own.
  const sign = take(draft);
  if (length === 0 || sign === code("{")) return REFUSED;
  if (sign !== code("?") && load32(draft, Draft.captureCount) !== firstInner) return REFUSED;
  const exit = sign === code("+") ? reserveBranch(draft) : head;
  if (sign !== code("?")) emit(draft, Op.Loop, Size.Loop, head);
  aimBranch(draft, exit);
  return sign === code("+") ? length : 0;
}

function emitEdge(draft: i32, isStart: boolean): void {
  if (hasFlag(draft, Flag.multiline)) {
    emit(draft, Op.Look, Size.Look, createWithinLine(draft), Mode.negated | (isStart ? Mode.backward : 0));
  } else emit(draft, isStart ? Op.AtStart : Op.AtEnd, Size.AtStart);
}

function takeTerm(draft: i32, depth: i32): i32 {
  const first = peek(draft);
  if (isLetter(first) || isDigit(first)) return takeLiteral(draft);
  if (startsQuantifier(draft)) return REFUSED;
  if (first === code("(") || first === code("[") || first === code(".") || first === code("^") || first === code("$")) {
    take(draft);
    if (first === code("(")) return takeGroup(draft, depth);
    if (first === code("[")) return takeRepeated(draft, takeBracketed(draft));
    if (first === code(".")) {
      return takeRepeated(
        draft,
        hasFlag(draft, Flag.dotAll) ? invert(draft, createSet(draft)) : createWithinLine(draft),
      );
    }
    emitEdge(draft, first === code("^"));
    return 0;
  }
  const escaped = first === code("\\") ? peek(draft, 1) : END;
  if (escaped === code("b") || escaped === code("B") || namesClass(escaped)) {
    store32(draft, Draft.next, load32(draft, Draft.next) + 2);
    if (namesClass(escaped)) return takeRepeated(draft, addClass(draft, createSet(draft), escaped));
    const word = addClass(draft, createSet(draft), code("w"));
    emit(draft, Op.Boundary, Size.Boundary, word, escaped === code("B") ? Mode.negated : 0);
    return 0;
  }
  return takeLiteral(draft);
}

function takeLiteral(draft: i32): i32 {
  const unit = takeCharacter(draft);
  if (unit < 0) return REFUSED;
  if (startsQuantifier(draft) || (hasFlag(draft, Flag.ignoreCase) && (isLetter(unit) || unit >= 0x80))) {
    const set = createSet(draft);
    return addRange(draft, set, unit, unit) ? takeRepeated(draft, set) : REFUSED;
  }
  if (load32(draft, Draft.openers) !== 0) addRange(draft, load32(draft, Draft.openers), unit, unit);
  emit(draft, Op.Unit, Size.Unit, unit);
  return 1;
}

function takeAlternative(draft: i32, depth: i32, openers: i32): i32 {
  let length = 0;
  for (let next = peek(draft); next !== END && next !== code("|") && next !== code(")"); next = peek(draft)) {
    store32(draft, Draft.openers, length === 0 ? openers : 0);
    const added = takeTerm(draft, depth);
    if (added === REFUSED) return REFUSED;
    length += added;
  }
  return length;
}

function takeDisjunction(draft: i32, depth: i32): i32 {
  let branch = reserveBranch(draft);
  const openers = load32(draft, Draft.openers);
  let shortest = takeAlternative(draft, depth, openers);
  // Until the end is known, each jump to it holds the offset of the one before.
  let jump = 0;
  while (shortest !== REFUSED && eat(draft, code("|"))) {
    jump = emit(draft, Op.Jump, Size.Jump, jump);
    aimBranch(draft, branch);
    branch = reserveBranch(draft);
    shortest = Math.min(shortest, takeAlternative(draft, depth, openers));
  }
  while (jump !== 0) {
    const at = addressOf(draft, jump);
    jump = load32(at, 4);
    store32(at, 4, here(draft));
  }
  return shortest;
}

/**
 * Writes a draft of a Latin-1 pattern at `program`, and gives its bytes; or a negative number, unless the pattern is
 * valid and of a common kind. `draft` is the address of a few words to work in.
 */
export function writeDraft(program: i32, draft: i32, pattern: i32, length: i32, flags: i32): i32 {
  if ((flags & EITHER_UNICODE) !== 0) return REFUSED;
  store32(draft, Draft.next, pattern);
  store32(draft, Draft.end, pattern + length);
  store32(draft, Draft.flags, flags);
  store32(draft, Draft.program, program);
  store32(draft, Draft.used, Header.entry);
  store32(draft, Draft.captureCount, 1);
  store32(draft, Draft.stackSlack, 16);
  const openers = createSet(draft);
  store32(draft, Draft.openers, openers);
  const search = program + here(draft);
  if ((flags & Flag.sticky) === 0) {
    // With no units to look for, and no distant one.
    emit(draft, Op.Search, Size.Search, ALWAYS, -1);
    store32(search, 20, 0);
    store32(search, 24, 0);
  }
  emit(draft, Op.StorePosition, Size.StorePosition, 0);
  const minLength = takeDisjunction(draft, 0);
  if (minLength === REFUSED || peek(draft) !== END) return REFUSED;
  emit(draft, Op.Accept, Size.Accept);
  if (minLength > 0 && load32(search) === Op.Search) store32(search, 4, openers);
  store32(program, Header.flags, flags);
  store32(program, Header.captureCount, load32(draft, Draft.captureCount));
  store32(program, Header.registerCount, 2 * load32(draft, Draft.captureCount));
  store32(program, Header.stackSlack, load32(draft, Draft.stackSlack));
  store32(program, Header.minLength, minLength);
  store32(program, Header.tailLength, -1);
  store32(program, Header.codeEnd, here(draft));
  store32(program, Header.reject, Op.Reject);
  return here(draft);
}
