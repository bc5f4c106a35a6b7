import { expect, test } from "vitest";
import { NestingError, parse } from "../src/index.ts";

const NESTINGS = [
  ["", "(", "a", ")"],
  ["", "[", "", "]"],
  ["", "{", "", "}"],
  ["x=", "{a:", "1", "}"],
  ["", "f(", "", ")"],
  ["", "!", "a", ""],
  ["", "new ", "a", ""],
  ["", "a=", "a", ""],
  ["", "a?b:", "c", ""],
  ["", "a**", "a", ""],
  ["", "a=>", "a", ""],
  ["", "`${", "a", "}`"],
  ["", "if(a)", ";", ""],
  ["", "function f(){", "", "}"],
  ["x=", "class extends ", "a", "{}"],
  ["", "class A{static{", "", "}}"],
  ["x=", "{m(a=", "1", "){}}"],
  ["f=function(", "[", "a", "]", "){}"],
];

test.each(NESTINGS)("%s%s nests 50 deep, and is refused at 100,000", (head, open, middle, close, tail = "") => {
  const nest = (depth) => head + open.repeat(depth) + middle + close.repeat(depth) + tail;
  expect(parse(nest(50)).body).toHaveLength(1);
  expect(() => parse(nest(100_000))).toThrow(NestingError);
});

test("maxDepth sets the limit", () => {
  expect(() => parse("[[[[[[]]]]]]", { maxDepth: 5 })).toThrow(NestingError);
});

test.each(["+a", "&&a", ".b", "()", "?.b", ",a", ";if(a);else if(b)c", ";else if(b)c"])(
  "a chain of 100,000 %s is no nesting",
  (link) => {
    const source = `if(a)a${link.repeat(100_000)}`;
    expect(parse(source).body.at(-1).end).toBe(source.length);
  },
);

test.each([
  ["references", () => "{ a }"],
  ["names", (index) => `a.b${index};`],
  ["parentheses", () => "(a);"],
])("poll sees the %s that a preparse keeps", (_, statement) => {
  const source = `function f() { ${Array.from({ length: 40_000 }, (_, index) => statement(index)).join("")} }`;
  let nodes = 0;
  parse(source, { lazy: true, poll: (count) => (nodes = count) });
  expect(nodes).toBeGreaterThan(15_000);
});

test("poll sees the nodes that are kept, and can abort", () => {
  const source = `function f() { ${"a.b(c);".repeat(20_000)} }`;
  const peak = (lazy) => {
    const counts = [];
    parse(source, { lazy, poll: (count) => counts.push(count) });
    expect(counts.length).toBeGreaterThan(5);
    return Math.max(...counts);
  };
  expect(peak(false)).toBeGreaterThan(100_000);
  expect(peak(true)).toBeLessThan(100);
  const poll = () => {
    throw new Error("out of time");
  };
  expect(() => parse(source, { poll })).toThrow("out of time");
});

test.each([
  (name) => `let ${name};`,
  (name) => `function f${name.slice(-3)}() { ${name} }`,
  (name) => `import "${name}";`,
  (name) => `export * as "${name}" from "";`,
])("only so many names may be too long for the host to hash (%#)", (statement) => {
  const source = (count) => Array.from({ length: count }, (_, n) => statement("a".repeat(16_383) + (100 + n))).join("");
  expect(parse(source(64), { sourceType: "module" }).body).toHaveLength(64);
  expect(() => parse(source(65), { sourceType: "module" })).toThrow("only 64 names of over 16383 characters");
});
