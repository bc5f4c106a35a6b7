import fc from "fast-check";
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { agreesWithNode, run, textOf } from "./oracle.ts";

const pattern = fc.constantFrom(
  "a",
  "",
  "a*",
  "(a)|(b)",
  "(?<x>a)(b)?",
  "\\b",
  "[^a]+?",
  "^|$",
  "(?<=a)",
  ".",
  "(.)(.)(.)?",
  "\\s*(,)\\s*",
);
const flags = fc.subarray([..."dgimuy"]).map((letters) => letters.join(""));
const subject = fc.oneof(textOf("aAb ,\n", 30), textOf("abΩ", 8));
const template = textOf(["$", "$", "1", "2", "0", "&", "`", "'", "<x>", "<y", "é", "Ω"], 5);
const lastIndex = fc.constantFrom(0, 0, 1, 3, 99, -1, 1.5, "2");

const EXPRESSIONS = [
  "[show(r.exec(s)), r.lastIndex, show(r.exec(s)), r.test(s)]",
  "[show(s.match(r)), s.search(r)]",
  "[...r[Symbol.matchAll](s)].map(show)",
  "s.replace(r, t)",
  "s.replace(r, (...all) => JSON.stringify(all))",
  "[s.split(r), s.split(r, 3)]",
  "r.test(s) && [RegExp.$1, RegExp.$2, RegExp.$9, RegExp.lastMatch, RegExp.lastParen, RegExp['$`'], RegExp.rightContext, RegExp.input]",
];

// An instance of a subclass takes none of the fast paths.
test.each(
  EXPRESSIONS.flatMap((expression) => ["RegExp", "(class extends RegExp {})"].map((maker) => [expression, maker])),
)("%s, for %s", (expression, maker) => {
  const source = `(pattern, flags, s, t, lastIndex) => {
    const r = new ${maker}(pattern, flags);
    r.lastIndex = lastIndex;
    const show = (match) => match && JSON.stringify([{ ...match }, { ...match.indices }]);
    return [${expression}, r.lastIndex];
  }`;
  agreesWithNode(source, [pattern, flags, subject, template, lastIndex], { numRuns: 300 });
});

test("a pattern means the same as a draft, and once a wide subject has had it compiled", () => {
  const source = `(pattern, flags, subjects) => {
    const r = new RegExp(pattern, flags);
    return [...subjects, "Ω", ...subjects].map((s) => JSON.stringify([r.exec(s), r.lastIndex, s.replace(r, "<$&>")]));
  }`;
  const atom = fc.constantFrom(
    ..."abB-.^$é_ {}]",
    "\\b",
    "\\B",
    "\\d",
    "\\W",
    "\\s",
    "\\S",
    "\\n",
    "\\.",
    "[a-c]",
    "[^A\\d]",
    "[\\w-]",
    "[]",
  );
  const quantifier = fc.constantFrom("", "", "", "", ..."*+?", "*?", "+?", "{2}", "{1,}", "{0,2}");
  const { disjunction } = fc.letrec((tie) => ({
    group: fc.tuple(fc.constantFrom("(", "(?:"), tie("disjunction")).map(([open, body]) => `${open}${body})`),
    term: fc.tuple(fc.oneof({ maxDepth: 2 }, atom, atom, tie("group")), quantifier).map((parts) => parts.join("")),
    disjunction: fc
      .array(fc.array(tie("term"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
      .map((alternatives) => alternatives.map((terms) => terms.join("")).join("|")),
  }));
  const noise = textOf([..."ab()[]{}|*+?^$\\-,:01dwé", "(?:", "{1", "[^"], 7);
  const inputs = [
    fc.subarray([..."gimsy"]).map((letters) => letters.join("")),
    fc.array(textOf("aabBcA1_-. \néÉ\u00a0{]", 7), { minLength: 3, maxLength: 3 }),
  ];
  const numRuns = Number(process.env.FUZZ_RUNS ?? 1000);
  for (const text of [disjunction, noise]) agreesWithNode(source, [text, ...inputs], { numRuns });
});

test("a draft gives way in the middle of a long match, and when it is used often", () => {
  const source = `const long = "ab".repeat(1e5);
    [/^(?:a|b)*$/.test(long), /b*c/.test(long), long.match(/a(b)/g).length, long.split(/b/).length]`;
  expect(run(source)).toEqual([true, false, 1e5, 1e5 + 1]);
});

test("source is escaped as Node does", () => {
  agreesWithNode("(text) => String(new RegExp(text, 'ig'))", [textOf("/\\[]a\n\u2028", 6)], { numRuns: 1000 });
});

test("a replacer that runs other patterns, or recompiles its own, does not disturb the replacement", () => {
  const source = `const r = /(\\w)(\\d)/g; "a1 b2 c3".replace(r, (_, l, d) => { r.compile("x"); return d + l.replace(/./g, "<$&>"); })`;
  expect(run(source)).toBe("1<a> 2<b> 3<c>");
});

test("fast paths give way when the prototype changes", () => {
  expect(
    run(
      `"a".replace(/a/, "b"); RegExp.prototype.exec = () => null; ["a".replace(/a/, "b"), /a/.test("a"), "a".match(/a/)]`,
    ),
  ).toEqual(["a", false, null]);
});

test("a long match grows its stack, and outlives collections", () => {
  expect(run(`/^(?:(a)|b)*$/.exec("ba".repeat(2e5)).slice(1)`)).toEqual(["a"]);
});

test("a replacement takes no more memory than its result", () => {
  const context = new Isolate({ limits: { memoryMb: 24 } }).createContext();
  expect(context.evalSync(`"a".repeat(2e6).replace(/a/g, "bc").length`)).toBe(4e6);
});

test("endless backtracking is stopped, and the isolate goes on", () => {
  const context = new Isolate({ limits: { cpuMs: 100 } }).createContext();
  expect(() => context.evalSync(`/^(a+)+\\1$/.test("a".repeat(64) + "!")`)).toThrow(
    expect.objectContaining({ limit: "cpu" }),
  );
  expect(context.evalSync(`/b+/.exec("abbc")[0]`)).toBe("bb");
});

test("hot patterns work in a copy of their isolate", () => {
  const isolate = new Isolate();
  isolate.createContext().evalSync(`var count = () => "ab ".repeat(1e5).match(/[a-z]+/g).length; count()`);
  expect(Isolate.restore(isolate.snapshot()).contexts[0].evalSync("count()")).toBe(1e5);
});

test("patterns stay right when the cache and the code are dropped", () => {
  const source = `const kept = /k(\\d+)/;
    let right = 0;
    for (let n = 0; n < 1500; n++) right += new RegExp("a" + n + "(?:b|" + "c".repeat(40) + ")").test("a" + n + "b") && kept.exec("k" + n)[1] == n;
    right`;
  expect(new Isolate({ flags: { stress: "tiers" } }).createContext().evalSync(source)).toBe(1500);
});
