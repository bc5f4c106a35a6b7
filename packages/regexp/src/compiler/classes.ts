/** https://tc39.es/ecma262/#sec-compiletocharset */
import type { AST } from "@eslint-community/regexpp";
import { EITHER_UNICODE, Flag } from "../program.ts";
import { PatternFault, tooLarge } from "../syntax.ts";
import { closeOverCase, simpleCaseFold } from "../unicode/case.ts";
import { propertyRanges, propertySequences } from "../unicode/properties.ts";
import { complement, EVERYTHING, fromRanges, intersect, type Ranges, subtract, union } from "../unicode/ranges.ts";

/** A class, closed over case when case is ignored. */
export interface ClassValue {
  readonly set: Ranges;
  /** The members that are not one code point long, by their text. */
  readonly strings: ReadonlyMap<string, readonly number[]>;
}

type ClassNode =
  | Exclude<AST.CharacterClassElement, AST.CharacterClassRange>
  | AST.CharacterClass
  | AST.CharacterSet
  | AST.ClassIntersection
  | AST.ClassSubtraction;

const DIGITS: Ranges = [0x30, 0x3a];
const WORD: Ranges = [0x30, 0x3a, 0x41, 0x5b, 0x5f, 0x60, 0x61, 0x7b];
// biome-ignore format: a table
const SPACES: Ranges = [
  0x09, 0x0e, 0x20, 0x21, 0xa0, 0xa1, 0x1680, 0x1681, 0x2000, 0x200b, 0x2028, 0x202a, 0x202f, 0x2030, 0x205f, 0x2060,
  0x3000, 0x3001, 0xfeff, 0xff00,
];
export const WITHIN_LINE: Ranges = complement([0x0a, 0x0b, 0x0d, 0x0e, 0x2028, 0x202a]);

const NO_STRINGS: ClassValue["strings"] = new Map();
/** A short pattern can name many large properties, so the ranges handled are limited apart from its length. */
const MAX_STEPS = 1 << 21;
const STEPS_PER_STRING = 32;

export class ClassEvaluator {
  private steps = 0;
  private readonly onStep: () => void;

  constructor(onStep: () => void) {
    this.onStep = onStep;
  }

  readonly charge = (steps: number): void => {
    this.steps += steps;
    if (this.steps > MAX_STEPS) tooLarge();
    for (let left = steps; left >= 0; left -= STEPS_PER_STRING) this.onStep();
  };

  closed(set: Ranges, flags: number): Ranges {
    return flags & Flag.ignoreCase ? closeOverCase(set, (flags & EITHER_UNICODE) !== 0, this.charge) : set;
  }

  wordCharacters(flags: number): Ranges {
    return flags & EITHER_UNICODE ? this.closed(WORD, flags) : WORD;
  }

  evaluate(node: ClassNode, flags: number): ClassValue {
    const value = this.valueOf(node, flags);
    this.charge(value.set.length + value.strings.size * STEPS_PER_STRING);
    return value;
  }

  private valueOf(node: ClassNode, flags: number): ClassValue {
    switch (node.type) {
      case "Character":
        return { set: this.closed([node.value, node.value + 1], flags), strings: NO_STRINGS };
      case "CharacterSet":
        if (node.kind === "property" && node.strings) {
          const members = propertySequences(node.key);
          if (members.length === 0) throw new PatternFault("Invalid property name");
          return this.fromStrings(members, flags);
        }
        return { set: this.escape(node, flags), strings: NO_STRINGS };
      case "ClassStringDisjunction":
        return this.fromStrings(
          node.alternatives.map(({ elements }) => elements.map(({ value }) => value)),
          flags,
        );
      case "CharacterClass":
        return this.union(node, flags);
      case "ExpressionCharacterClass": {
        const value = this.evaluate(node.expression, flags);
        return node.negate ? { set: complement(value.set), strings: NO_STRINGS } : value;
      }
      default:
        return this.operation(node, flags);
    }
  }

  private union({ elements, negate }: AST.CharacterClass, flags: number): ClassValue {
    const listed: [number, number][] = [];
    const nested: ClassValue[] = [];
    for (const element of elements) {
      if (element.type === "Character") listed.push([element.value, element.value + 1]);
      else if (element.type === "CharacterClassRange") listed.push([element.min.value, element.max.value + 1]);
      else nested.push(this.evaluate(element, flags));
    }
    let set = this.closed(fromRanges(listed), flags);
    let strings: Map<string, readonly number[]> | undefined;
    for (const part of nested) {
      set = union(set, part.set);
      this.charge(set.length);
      for (const [text, points] of part.strings) strings = (strings ?? new Map()).set(text, points);
    }
    return { set: negate ? complement(set) : set, strings: strings ?? NO_STRINGS };
  }

  private escape(node: AST.CharacterSet, flags: number): Ranges {
    if (node.kind === "any") return flags & Flag.dotAll ? EVERYTHING : WITHIN_LINE;
    if (node.kind !== "property") {
      const set = node.kind === "word" ? this.wordCharacters(flags) : node.kind === "digit" ? DIGITS : SPACES;
      return node.negate ? complement(set) : set;
    }
    const set = propertyRanges(node.key, node.value);
    if (!set) throw new PatternFault("Invalid property name");
    if (!node.negate) return this.closed(set, flags);
    return flags & Flag.unicodeSets ? complement(this.closed(set, flags)) : this.closed(complement(set), flags);
  }

  private fromStrings(members: number[][], flags: number): ClassValue {
    const singles: [number, number][] = [];
    const strings = new Map<string, number[]>();
    for (const member of members) {
      const points = flags & Flag.ignoreCase ? member.map(simpleCaseFold) : member;
      if (points.length === 1) singles.push([points[0], points[0] + 1]);
      else strings.set(points.join(), points);
    }
    return { set: this.closed(fromRanges(singles), flags), strings };
  }

  /** A chain of one operator leans left, as deep as it is long, so it is walked in a loop. */
  private operation(node: AST.ClassIntersection | AST.ClassSubtraction, flags: number): ClassValue {
    const operands: ClassNode[] = [];
    let left: ClassNode = node;
    for (; left.type === "ClassIntersection" || left.type === "ClassSubtraction"; left = left.left)
      operands.push(left.right);
    const keepsCommon = node.type === "ClassIntersection";
    let { set, strings } = this.evaluate(left, flags);
    for (const operand of operands) {
      const right = this.evaluate(operand, flags);
      this.charge(set.length + strings.size);
      set = keepsCommon ? intersect(set, right.set) : subtract(set, right.set);
      strings = new Map([...strings].filter(([text]) => right.strings.has(text) === keepsCommon));
    }
    return { set, strings };
  }
}
