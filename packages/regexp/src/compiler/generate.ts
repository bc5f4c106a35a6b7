/** Turns terms into instructions. https://tc39.es/ecma262/#sec-pattern-semantics */
import { ALWAYS, EITHER_UNICODE, Flag, Mode } from "../program.ts";
import { Assembler, Label } from "./assembler.ts";
import { ANYTHING, fewUnitsOf, type Guard, NOTHING } from "./guards.ts";
import { distantUnitOf, isAnchored, soleUnitOf, spineOf } from "./starts.ts";
import { type CaptureRange, entryGuard, type Term, type TermOf } from "./terms.ts";

/** A counted run of one set cannot be suspended, so a longer one becomes a general loop. */
const MAX_RUN = 4096;
const MAX_LENGTH = 0x3fffffff;

interface Place {
  /** What the rest of the pattern needs next. */
  readonly follow: Guard;
  readonly backward: boolean;
  /** Every match passes here exactly once, so what a failed attempt leaves in a register is overwritten. */
  readonly certain: boolean;
}

export class Generator {
  private readonly out = new Assembler();
  private readonly flags: number;
  private readonly captureCount: number;
  private readonly onStep: () => void;
  private registerCount: number;
  /** A term that opens every match. Once it fails from one start, it fails from all the others that it spanned. */
  private opening: Term | undefined;

  constructor(flags: number, captureCount: number, onStep: () => void) {
    this.onStep = onStep;
    this.flags = flags;
    this.captureCount = captureCount;
    this.registerCount = captureCount * 2;
  }

  generate(pattern: Term, hasBackreference: boolean): Int32Array {
    const { out, flags, captureCount } = this;
    const searches = !(flags & Flag.sticky) && !isAnchored(pattern, "start");
    if (searches) {
      const guard = entryGuard(pattern, ANYTHING);
      const [unitA = -1, unitB = unitA, unitC = unitA] = fewUnitsOf(guard, 3) ?? [];
      const { distance, unit } = distantUnitOf(pattern);
      out.emit("Search", out.guard(guard), unitA, unitB, unitC, distance, unit);
      if (!hasBackreference) [this.opening] = spineOf(pattern);
    }
    out.emit("StorePosition", 0);
    this.term(pattern, { follow: ANYTHING, backward: false, certain: true });
    out.emit("Accept");
    const hasTail = searches && pattern.maxLength < MAX_LENGTH && isAnchored(pattern, "end");
    return out.finish({
      flags,
      captureCount,
      registerCount: this.registerCount,
      stackSlack: out.stackSlack,
      minLength: Math.min(pattern.minLength, MAX_LENGTH),
      tailLength: hasTail ? pattern.maxLength : -1,
    });
  }

  private term(term: Term, place: Place): void {
    const { out } = this;
    this.onStep();
    switch (term.kind) {
      case "set":
        this.character(term, place.backward);
        break;
      case "sequence":
        this.sequence(term.terms, place);
        break;
      case "choice":
        this.choice(term.terms, place);
        break;
      case "capture": {
        const write = place.certain && !term.referenced ? "StorePosition" : "SavePosition";
        out.emit(write, term.index * 2 + (place.backward ? 1 : 0));
        this.term(term.body, place);
        out.emit(write, term.index * 2 + (place.backward ? 0 : 1));
        break;
      }
      case "repeat":
        if (!this.run(term, place)) this.loop(term, place);
        break;
      case "lookaround":
        this.lookaround(term);
        break;
      case "boundary":
        out.emit("Boundary", out.set(term.word, false), term.negated ? Mode.negated : 0);
        break;
      case "backreference": {
        const cases = term.ignoreCase ? out.cases((this.flags & EITHER_UNICODE) !== 0) : 0;
        out.emit("Backreference", term.index * 2, place.backward ? Mode.backward : 0, cases);
        break;
      }
      default:
        out.emit(term.kind === "start" ? "AtStart" : "AtEnd");
    }
  }

  private setOf(term: TermOf<"set">): Label {
    return this.out.set(term.set, term.codePoints, term.first);
  }

  private character(term: TermOf<"set">, backward: boolean): void {
    const unit = soleUnitOf(term);
    const [start, end] = term.set;
    if (backward) this.out.emit("SetBackward", this.setOf(term));
    else if (unit !== undefined) this.out.emit("Unit", unit);
    else if (term.set.length === 2 && start > 0xffff && end === start + 1) {
      const pair = String.fromCodePoint(start);
      this.out.emit("Unit", pair.charCodeAt(0));
      this.out.emit("Unit", pair.charCodeAt(1));
    } else this.out.emit("Set", this.setOf(term));
  }

  private sequence(terms: readonly Term[], { follow, backward, certain }: Place): void {
    if (backward) {
      for (const term of terms.toReversed()) this.term(term, { follow, backward, certain });
      return;
    }
    const follows = new Array<Guard>(terms.length);
    for (let at = terms.length - 1, guard = follow; at >= 0; at--) {
      follows[at] = guard;
      guard = terms[at].passes === NOTHING ? terms[at].first : entryGuard(terms[at], guard);
    }
    terms.forEach((term, at) => {
      this.term(term, { follow: follows[at], backward, certain });
    });
  }

  /** Goes on if `guard` holds, with the target as a choice only where the two ways could both be right. */
  private branch(guard: Guard, targetGuard: Guard, target: Label): void {
    const { out } = this;
    const both = guard & targetGuard;
    out.emit("Branch", out.guard(guard), both === guard ? ALWAYS : out.guard(both), target);
  }

  private choice(terms: readonly Term[], { follow, backward }: Place): void {
    const guards = terms.map((term) => (backward ? ANYTHING : entryGuard(term, follow)));
    const later = guards.map(() => NOTHING);
    for (let at = terms.length - 2; at >= 0; at--) later[at] = later[at + 1] | guards[at + 1];
    const place = { follow, backward, certain: false };
    const done = new Label();
    for (let at = 0; at < terms.length - 1; at++) {
      const next = new Label();
      this.branch(guards[at], later[at], next);
      this.term(terms[at], place);
      this.out.emit("Jump", done);
      this.out.bind(next);
    }
    this.term(terms[terms.length - 1], place);
    this.out.bind(done);
  }

  /** Repeats a single character with one choice for the whole run. Returns false if the term is not that simple. */
  private run(term: TermOf<"repeat">, { follow, backward }: Place): boolean {
    const { body, min, max } = term;
    const unbounded = max === Number.POSITIVE_INFINITY;
    if (body.kind !== "set" || backward || (unbounded ? min : max) > MAX_RUN) return false;
    const possessive = (body.first & follow) === NOTHING;
    if (!term.greedy && !possessive && !unbounded && min !== max) return false;
    const { out } = this;
    const set = this.setOf(body);
    if (min === 1) this.character(body, false);
    else if (min > 1) out.emit("Repeat", set, min);
    if (min === max) return true;
    if (!term.greedy && !possessive) {
      out.emit("Seek", set, out.guard(follow));
      return true;
    }
    if (!possessive) out.emit("Mark");
    out.emit("Span", set, unbounded ? -1 : max - min);
    if (unbounded && term === this.opening) out.emit("SkipStarts");
    if (!possessive) out.emit("GiveBack", out.guard(follow));
    return true;
  }

  /** https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation */
  private loop({ body, min, max, greedy, captures }: TermOf<"repeat">, { follow, backward }: Place): void {
    const { out } = this;
    const bounded = max !== Number.POSITIVE_INFINITY;
    const canBeEmpty = body.minLength === 0;
    const counted = min > 1 || (bounded && max > 1) || (min === 1 && canBeEmpty);
    const counter = counted ? this.registerCount++ : -1;
    const start = canBeEmpty && min !== max ? this.registerCount++ : -1;
    const afterBody = backward ? ANYTHING : max === 1 ? follow : body.first | follow;
    const bodyGuard = backward ? ANYTHING : body.first;
    const iteration = new Label();
    const exit = new Label();
    const decide = (): void => {
      if (greedy) this.branch(bodyGuard, follow, exit);
      else {
        const more = new Label();
        this.branch(follow, bodyGuard, more);
        out.emit("Jump", exit);
        out.bind(more);
      }
    };

    if (counted) out.emit("Assign", counter, 0);
    const head = out.bind();
    if (counted && min > 0) out.emit("JumpIfBelow", counter, min, iteration);
    if (counted && bounded) out.emit("JumpIfReached", counter, max, exit);
    if (min !== max && (counted || min === 0)) decide();
    out.bind(iteration);
    if (max > 1) this.clear(captures);
    if (start >= 0) out.emit("SavePosition", start);
    this.term(body, { follow: afterBody, backward, certain: false });
    if (start >= 0) {
      const required = new Label();
      if (min > 0) out.emit("JumpIfBelow", counter, min, required);
      out.emit("FailIfAt", start);
      out.bind(required);
    }
    if (counted) out.emit("Increment", counter);
    else if (min === 1) decide();
    if (max > 1) out.emit("Loop", head);
    out.bind(exit);
  }

  private clear({ start, end }: CaptureRange): void {
    for (let register = start * 2; register < end * 2; register++) this.out.emit("Assign", register, -1);
  }

  private lookaround({ body, behind, negated, captures }: TermOf<"lookaround">): void {
    const { out } = this;
    if (body.kind === "set") {
      out.emit("Look", this.setOf(body), (behind ? Mode.backward : 0) | (negated ? Mode.negated : 0));
      return;
    }
    const done = new Label();
    const stack = this.registerCount++;
    const position = negated ? -1 : this.registerCount++;
    // The cut drops the body's own undo entries, so these stand in for them.
    this.clear(captures);
    out.emit("StoreStack", stack);
    if (negated) this.branch(behind ? ANYTHING : entryGuard(body, ANYTHING), ANYTHING, done);
    else out.emit("StorePosition", position);
    this.term(body, { follow: ANYTHING, backward: behind, certain: false });
    out.emit("Cut", stack);
    if (negated) out.emit("Fail");
    else out.emit("LoadPosition", position);
    out.bind(done);
  }
}
