/** Turns the parser's tree into terms. */
import type { AST } from "@eslint-community/regexpp";
import { EITHER_UNICODE, Flag } from "../program.ts";
import { fromRanges, type Ranges, toPairs } from "../unicode/ranges.ts";
import { ClassEvaluator, WITHIN_LINE } from "./classes.ts";
import {
  backreference,
  boundary,
  capture,
  characterSet,
  choice,
  edge,
  lookaround,
  repeat,
  sequence,
  type Term,
} from "./terms.ts";

/** No subject is this long, so a larger count means the same as this one. */
const MAX_COUNT = 0x7fffffff;

function bitsOf(modifiers: AST.ModifierFlags | null | undefined): number {
  if (!modifiers) return 0;
  const { ignoreCase, multiline, dotAll } = modifiers;
  return (ignoreCase ? Flag.ignoreCase : 0) | (multiline ? Flag.multiline : 0) | (dotAll ? Flag.dotAll : 0);
}

/** A backreference can come before its group, so the groups are numbered first. */
function collectGroups(alternatives: readonly AST.Alternative[], groups: Map<AST.CapturingGroup, number>): void {
  for (const { elements } of alternatives) {
    for (const element of elements) {
      const atom = element.type === "Quantifier" ? element.element : element;
      if (atom.type === "CapturingGroup") groups.set(atom, groups.size + 1);
      if ("alternatives" in atom) collectGroups(atom.alternatives, groups);
    }
  }
}

export class Lowering {
  readonly groups = new Map<AST.CapturingGroup, number>();
  readonly term: Term;
  hasBackreference = false;
  private readonly classes: ClassEvaluator;
  private readonly characters = new Map<number, Term>();
  private readonly unicode: boolean;
  private nextCapture = 1;

  constructor(pattern: AST.Pattern, flags: number, onStep: () => void) {
    this.classes = new ClassEvaluator(onStep);
    this.unicode = (flags & EITHER_UNICODE) !== 0;
    collectGroups(pattern.alternatives, this.groups);
    this.term = this.disjunction(pattern.alternatives, flags);
  }

  private disjunction(alternatives: readonly AST.Alternative[], flags: number): Term {
    const terms = alternatives.map(({ elements }) => sequence(elements.map((element) => this.element(element, flags))));
    if (terms.length === 1 || !terms.every((term) => term.kind === "set")) return choice(terms);
    const ranges = terms.flatMap((term) => toPairs(term.set));
    this.classes.charge(ranges.length);
    return this.set(fromRanges(ranges));
  }

  private element(node: AST.Element, flags: number): Term {
    const start = this.nextCapture;
    this.classes.charge(0);
    switch (node.type) {
      case "Character":
        return this.character(node.value, flags);
      case "Group": {
        const inner = (flags | bitsOf(node.modifiers?.add)) & ~bitsOf(node.modifiers?.remove);
        return this.disjunction(node.alternatives, inner);
      }
      case "CapturingGroup":
        return capture(this.nextCapture++, node.references.length > 0, this.disjunction(node.alternatives, flags));
      case "Quantifier": {
        const body = this.element(node.element, flags);
        const max = node.max >= MAX_COUNT ? Number.POSITIVE_INFINITY : node.max;
        const captures = { start, end: this.nextCapture };
        return repeat(body, { min: Math.min(node.min, MAX_COUNT), max, greedy: node.greedy, captures });
      }
      case "Backreference": {
        this.hasBackreference = true;
        // At most one group of a name has matched, and a reference to any other matches the empty string.
        const groups = node.ambiguous ? node.resolved : [node.resolved];
        this.classes.charge(groups.length * 8);
        return sequence(groups.map((group) => backreference(this.groups.get(group)!, (flags & Flag.ignoreCase) !== 0)));
      }
      case "Assertion":
        return this.assertion(node, flags);
      default: {
        const { set, strings } = this.classes.evaluate(node, flags);
        if (strings.size === 0) return this.set(set);
        const longestFirst = [...strings.values()].sort((left, right) => right.length - left.length);
        const terms = longestFirst.map((points) => sequence(points.map((point) => this.character(point, flags))));
        terms.splice(strings.has("") ? -1 : terms.length, 0, this.set(set));
        return choice(terms);
      }
    }
  }

  private assertion(node: AST.Assertion, flags: number): Term {
    const start = this.nextCapture;
    this.classes.charge(0);
    switch (node.kind) {
      case "word":
        return boundary(this.classes.wordCharacters(flags), node.negate);
      case "start":
      case "end": {
        if (!(flags & Flag.multiline)) return edge(node.kind);
        const direction = { behind: node.kind === "start", negated: true };
        return lookaround(characterSet(WITHIN_LINE, false), direction, { start, end: start });
      }
      default: {
        const body = this.disjunction(node.alternatives, flags);
        const direction = { behind: node.kind === "lookbehind", negated: node.negate };
        return lookaround(body, direction, { start, end: this.nextCapture });
      }
    }
  }

  private character(point: number, flags: number): Term {
    const key = flags & Flag.ignoreCase ? ~point : point;
    let term = this.characters.get(key);
    if (!term) {
      term = this.set(this.classes.closed([point, point + 1], flags));
      this.characters.set(key, term);
    }
    return term;
  }

  private set(set: Ranges): Term {
    return characterSet(set, this.unicode);
  }
}
