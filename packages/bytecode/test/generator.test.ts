import { NestingError, parse } from "@flatplane/parser";
import { describe, expect, test } from "vitest";
import { decode, FunctionFlag, findPosition, generateLibrary, generator, Op } from "../src/index.ts";
import { compileAll, listing } from "./support.ts";

test.each([
  ["function f(a, b) { return a + b }", "Ldar a1; Add a0; Return"],
  ["function f(a) { return a + (a = 1) }", "Mov a0, r0; LdaSmi 1; Star a0; Add r0; Return"],
  ["function f(a) { return 2 * a - 1 }", "Ldar a0; MultiplySmi 2; SubtractSmi 1; Return"],
  ["function f() { return (1 << 4) + 2 ** 3 }", "LdaSmi 24; Return"],
  ["function f() { return b; let b }", 'LdaHole; ThrowIfHole "b"; Return'],
  ["function f(a) { return typeof a === 'string' }", "Ldar a0; TestTypeOf string; Return"],
  ["function f(o, a) { return o.m(a) }", 'GetNamed a0, "m"; Star r0; CallMethod r0, a0, (a1); Return'],
  ["function f(a = undefined) { return a }", "Ldar a0; Return"],
  ["function f() { return arguments.length }", "LdaArgumentCount; Return"],
  ["function f(a) { return arguments[0] }", "CreateArguments strict:0; Star r0; LdaSmi 0; GetKeyed r0; Return"],
  ["function f(a, b) { return { a, b } }", "CreateObject {a, b}, spare:0, (a0, a1); Return"],
  ["function f() { return [1, -2, 'x'] }", 'CreateConstantArray [1, -2, "x"]; Return'],
  [
    "function f(a, b) { if (a !== undefined && b == null) return 1 }",
    "Ldar a0; JumpIfUndefined @22; Ldar a1; JumpIfNotNullish @22; LdaSmi 1; Return; LdaUndefined; Return",
  ],
  [
    "function g() { const a = 1; return function f() { return a } }",
    "LdaSlot <environment>, depth:0, index:0, immutable:1; Return",
  ],
  [
    "function g() { let a = 1; a++; return function f() { return a } }",
    "LdaSlot <environment>, depth:0, index:0, immutable:0; Return",
  ],
  [
    "function g() { function f() { return a } const a = 1 }",
    'LdaLexicalSlot <environment>, depth:0, index:0, immutable:1, "a"; Return',
  ],
])("%s", (source, expected) => {
  expect(listing(source)).toBe(expected);
  expect(listing(source, { lazy: true })).toBe(expected);
});

test("dense cases use a table", () => {
  expect(listing("function f(a) { switch (a) { case 1: case 2: return 1; case 3: case 5: } }")).toContain(
    "Switch 1, count:5",
  );
});

test("a loop has an environment for each iteration only if a closure needs one", () => {
  expect(listing("function f() { for (let i = 0; ; i++) g(i) }")).not.toContain("Environment");
  expect(listing("function f() { for (let i = 0; ; i++) g(() => i) }")).toContain("CloneEnvironment");
});

test("a call's position has its callee as the culprit", () => {
  const source = "function f(user) {\n  user.save(1);\n}";
  const { code, positions } = compileAll(source)[1].bytecode;
  const at = decode(code);
  while (at.op !== Op.CallMethod) at.advance();
  const { position, start, end } = findPosition(positions, at.next - 1);
  expect([position, source.slice(start, end)]).toEqual([source.indexOf("save"), "user.save"]);
});

describe("the library", () => {
  const compile = (source) =>
    generateLibrary(parse(source, {}), { source, slotOf: (name) => ({ f: 100, g: 101 })[name] });

  test("has native functions, which are not constructors", () => {
    const [{ function: code }] = compile("f = function () { return g() }").bytecode.constants;
    expect(code.flags & (FunctionFlag.Native | FunctionFlag.Constructor)).toBe(FunctionFlag.Native);
    expect(decode(code.bytecode.code).operand("index")).toBe(101);
  });

  test("has no globals", () => {
    expect(() => compile("f = Math")).toThrow("The library has no Math");
  });
});

describe("giant code", () => {
  const times = (count, make, separator = "") =>
    Array.from({ length: count }, (_, index) => make(index)).join(separator);

  test.each([
    ["inner functions", `function f() { ${times(20_000, (n) => `function g${n}() { return g${n >> 1} }`)} }`],
    ["locals", `function f() { ${times(40_000, (n) => `let v${n} = ${n};`)} return v39999 }`],
    ["elements", `[${times(100_000, (n) => `a${n % 9}`, ",")}]`],
    ["properties", `({${times(100_000, (n) => `k${n}: a`, ",")}})`],
    ["arguments", `f(${times(60_000, () => "a", ",")})`],
    ["terms", times(100_000, () => "a", "+")],
    ["conditions", `if (${times(100_000, () => "a", "&&")});`],
    ["links", `a${times(100_000, () => ".b()")}`],
    ["branches", times(50_000, (n) => `if (a === ${n}) b();`, " else ")],
    ["cases", `switch (a) { ${times(50_000, (n) => `case ${n}: let v${n};`)} }`],
    ["writes in one expression", `function f(a) { return ${times(50_000, () => "a + a++", ",")} }`],
  ])("may have very many %s", (_, source) => {
    expect(compileAll(source, { lazy: true }).length).toBeGreaterThan(0);
  });

  test("reaches safepoints", () => {
    expect(listing(`function f(a) { ${"a = [a];".repeat(5000)} }`).split("Safepoint").length).toBeGreaterThan(3);
  });

  test("can be stopped", () => {
    const poll = () => {
      throw new Error("stopped");
    };
    expect(() => compileAll("a();".repeat(10_000), { poll })).toThrow("stopped");
  });

  test.each([
    ["one function", "x;"],
    ["many small functions", "(a) => x;"],
  ])("tells poll of code that far outgrows its tree, in %s", (_, statement) => {
    let nodes = 0;
    const source = `${"with (a) ".repeat(200)}{ ${statement.repeat(200)} }`;
    compileAll(source, { poll: (count) => (nodes = count) });
    expect(nodes).toBeGreaterThan(10_000);
  });

  test("can be stopped in code that is never reached", () => {
    let polls = 0;
    compileAll(`throw 0; ${"with (a) ".repeat(200)}{ ${"x;".repeat(200)} }`, { poll: () => polls++ });
    expect(polls).toBeGreaterThan(5);
  });

  test("may have any amount of space after `static`", () => {
    const source = `class A { static${" ".repeat(10_000_000)}f() {} }`;
    expect(compileAll(source).find(({ name }) => name === "f").start).toBe(source.indexOf("f()"));
  });

  test("shares the keys of like records", () => {
    const [{ bytecode }] = compileAll(`[${"{ a: 1, b: 2 }, { b: 1 },".repeat(500)}]`);
    expect(bytecode.constants.length).toBeLessThan(30);
  });

  test("may not nest without end, whoever parsed it", () => {
    let expression = { type: "Identifier", name: "a", start: 0, end: 0 };
    for (let depth = 0; depth < 100_000; depth++)
      expression = { type: "ArrayExpression", elements: [expression], start: 0, end: 0 };
    const program = { type: "Program", body: [{ type: "ExpressionStatement", expression }], start: 0, end: 0 };
    expect(() => generator.generateTopLevel(program, { kind: "script", source: "" })).toThrow(NestingError);
  });
});
