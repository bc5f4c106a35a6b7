// Derives programs from the grammar, and makes a failing one smaller.
import { depthsFor, GRAMMAR, WRAPPERS } from "./grammar.ts";

const WORD = new RegExp(`(\\b(?:${Object.keys(GRAMMAR).join("|")}|AGAIN)\\b|@\\w+ )`);

function parseRule(text) {
  const [, needs, body] = /^(?:\?(\w+) )?(.*)$/s.exec(text.trim());
  return { needs, parts: body.split(WORD).filter(Boolean), height: Infinity };
}

const RULES = new Map(Object.entries(GRAMMAR).map(([symbol, text]) => [symbol, text.split("¦").map(parseRule)]));
/** Of the lowest tree under each symbol. */
const HEIGHTS = new Map();
for (let round = 0; round < RULES.size; round++) {
  for (const [symbol, rules] of RULES) {
    for (const rule of rules) {
      rule.height =
        (WRAPPERS.has(symbol) ? 0 : 1) +
        Math.max(...rule.parts.map((part) => (RULES.has(part) ? (HEIGHTS.get(part) ?? Infinity) : 0)));
    }
    HEIGHTS.set(symbol, Math.min(...rules.filter(({ needs }) => !needs).map(({ height }) => height)));
  }
}
const lowest = (symbol) => RULES.get(symbol).find(({ needs, height }) => !needs && height === HEIGHTS.get(symbol));

function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** A tree of `{ symbol, parts }`. Each program has only some of the rules, so that those meet each other often. */
export function generate(seed) {
  const random = randomFrom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const share = pick([0.15, 0.3, 0.6]);
  const depths = depthsFor(pick([0, 0, 1, 1, 2]));
  const enabled = new Map();
  for (const [symbol, rules] of RULES) {
    const chance = rules.length > 15 ? share : 0.6;
    const chosen = rules.filter(() => random() < chance);
    enabled.set(symbol, chosen.length > 0 ? chosen : rules);
  }
  const earlier = new Map();

  function derive(symbol, allowed, outer) {
    const depth = depths[symbol] ?? allowed;
    const twins = earlier.get(`${symbol} ${depth} ${outer}`) ?? [];
    // The same expression twice is what value numbering and load elimination work on.
    if (twins.length > 0 && random() < 0.15) return pick(twins);
    const limit = random() < 0.25 && depth < 5 ? 2 : depth;
    const fitting = enabled
      .get(symbol)
      .filter(({ needs, height }) => height <= limit && (!needs || outer.includes(needs)));
    let context = outer;
    const parts = [];
    for (const part of (pick(fitting) ?? lowest(symbol)).parts) {
      if (part === "@fn ") context = context.filter((name) => name === "h1" || name === "h2");
      else if (part.startsWith("@")) context = [...context, part.slice(1, -1)];
      else if (part === "AGAIN") parts.push(parts.find((each) => typeof each !== "string"));
      else parts.push(RULES.has(part) ? derive(part, WRAPPERS.has(symbol) ? depth : depth - 1, context) : part);
    }
    const tree = { symbol, parts };
    earlier.set(`${symbol} ${depth} ${outer}`, [...twins, tree]);
    return tree;
  }
  return derive("PROGRAM", Infinity, []);
}

export const print = (tree) => (typeof tree === "string" ? tree : tree.parts.map(print).join(""));

const smallest = (symbol) => ({
  symbol,
  parts: lowest(symbol)
    .parts.filter((part) => !part.startsWith("@"))
    .map((part) => (RULES.has(part) ? smallest(part) : part)),
});

const STATEMENTS = ["STMT", "LOOP", "BLOCK", "CHANGE", "STEP", "SANDWICH", "MEDDLE", "INDIRECT", "WRITE"];
const EXPRESSIONS = ["NUM", "ANY", "BOOL", "RESULT", "VAR", "PLACE", "READ"];

function* substitutes(tree) {
  const kin = [STATEMENTS, EXPRESSIONS].find((symbols) => symbols.includes(tree.symbol)) ?? [tree.symbol];
  if (kin === STATEMENTS) yield { symbol: tree.symbol, parts: [tree.symbol === "BLOCK" ? "{}" : ""] };
  else yield smallest(tree.symbol);
  for (const pending = [...tree.parts]; pending.length > 0; ) {
    const part = pending.shift();
    if (typeof part === "string") continue;
    if (kin.includes(part.symbol)) yield part;
    else pending.push(...part.parts);
  }
}

/** Replaces subtrees with smaller ones for as long as the program still `fails`. */
export async function shrink(program, fails) {
  const copy = (tree) => (typeof tree === "string" ? tree : { ...tree, parts: tree.parts.map(copy) });
  const root = copy(program);
  async function visit({ parts }) {
    for (let index = parts.length - 1; index >= 0; index--) {
      const part = parts[index];
      if (typeof part === "string") continue;
      for (const substitute of substitutes(part)) {
        if (print(substitute).length >= print(part).length) continue;
        parts[index] = substitute;
        if (await fails(print(root))) break;
        parts[index] = part;
      }
      if (parts[index] === part) await visit(part);
      else index++;
    }
  }
  for (let length = Infinity; print(root).length < length; await visit(root)) length = print(root).length;
  return print(root);
}
