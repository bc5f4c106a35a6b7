import fc from "fast-check";

const LETTERS = ["a", "a", "a", "b", "b", "c", "A", "B", "k", "s", "1", " ", "\n", "-", "é", "É"];
const WIDE_LETTERS = ["\u212a", "\u017f", "σ", "ς", "😀", "\ud83d", "\ude00", "𐐀", "𐐨", "\u2028"];
const CLASSES = [
  ".",
  ".",
  "\\w",
  "\\W",
  "\\d",
  "\\s",
  "\\S",
  "[ab]",
  "[^a]",
  "[^b\\n]",
  "[a-k]",
  "[^]",
  "[]",
  "[\\wé]",
  "[😀σ]",
  "\\p{Lu}",
  "\\P{L}",
];
const QUANTIFIERS = ["*", "*", "+", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}"];

const { disjunction } = fc.letrec((tie) => ({
  disjunction: fc
    .array(tie("alternative"), { minLength: 1, maxLength: 3, size: "xsmall" })
    .map((parts) => parts.join("|")),
  alternative: fc.array(tie("term"), { maxLength: 4 }).map((parts) => parts.join("")),
  term: fc.oneof(
    { depthIdentifier: "pattern", maxDepth: 4 },
    { weight: 5, arbitrary: fc.constantFrom(...LETTERS, ...CLASSES) },
    { weight: 1, arbitrary: fc.constantFrom("^", "$", "\\b", "\\B") },
    { weight: 3, arbitrary: tie("atom") },
    {
      weight: 6,
      arbitrary: fc
        .tuple(tie("atom"), fc.constantFrom(...QUANTIFIERS), fc.constantFrom("", "", "?"))
        .map((parts) => parts.join("")),
    },
    {
      weight: 2,
      arbitrary: fc
        .tuple(fc.constantFrom("=", "!", "<=", "<!"), tie("disjunction"))
        .map(([kind, body]) => `(?${kind}${body})`),
    },
  ),
  atom: fc.oneof(
    { depthIdentifier: "pattern", maxDepth: 4 },
    { weight: 8, arbitrary: fc.constantFrom(...LETTERS, ...CLASSES) },
    { weight: 1, arbitrary: fc.constantFrom(...WIDE_LETTERS) },
    { weight: 1, arbitrary: fc.constantFrom("(?:\\1)", "(?:\\2)") },
    {
      weight: 7,
      arbitrary: fc.tuple(fc.constantFrom("", "?:"), tie("disjunction")).map(([kind, body]) => `(${kind}${body})`),
    },
  ),
}));

const textOf = (letters, maxLength) =>
  fc.array(fc.constantFrom(...letters), { maxLength, size: "max" }).map((parts) => parts.join(""));
const padded = fc.tuple(textOf(LETTERS, 6), textOf(LETTERS, 6)).map((ends) => ends.join("\0".repeat(17)));
const subject = fc.oneof(textOf(["a", "b"], 8), textOf(LETTERS, 12), textOf([...LETTERS, ...WIDE_LETTERS], 10), padded);

export const jobs = fc.record({
  pattern: disjunction,
  flags: fc.subarray(["i", "m", "s", "u", "y"]).map((letters) => letters.join("")),
  subjects: fc.array(fc.tuple(subject, fc.constantFrom(0, 0, 0, 1, 3), fc.boolean()), { minLength: 6, maxLength: 6 }),
  steps: fc.constantFrom(1, 7, 1e6),
});

/** What Node finds. It is asked one start at a time, because its own search can start inside a surrogate pair. */
export function expectedMatch(pattern, flags, text, index) {
  const oracle = new RegExp(pattern, `${flags.replace("y", "")}yd`);
  for (let start = index; start <= text.length; start += oracle.unicode && text.codePointAt(start) > 0xffff ? 2 : 1) {
    oracle.lastIndex = start;
    const match = oracle.exec(text);
    if (match && match.index === start) return [...match.indices];
    if (flags.includes("y")) break;
  }
  return null;
}

export function isValid(pattern, flags) {
  try {
    return Boolean(new RegExp(pattern, flags));
  } catch {
    return false;
  }
}
