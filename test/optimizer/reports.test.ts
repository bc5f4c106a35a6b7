import { describe, expect, test } from "vitest";
import { runNatives } from "./support.ts";

function printed(flags, source) {
  const lines = [];
  runNatives(source, { flags, print: (text) => lines.push(text) });
  return lines.join("\n");
}

function eventsOf(name, source) {
  const events = [];
  runNatives(source, { listeners: { [name]: (event) => events.push(event) } });
  return events;
}

const optimized = (name, call) => `${call}; ${call}; %OptimizeFunctionOnNextCall(${name}); ${call};`;
const TWO_FUNCTIONS = `function length(p) { return Math.sqrt(p.x * p.x + 1) }
  function other(x) { return x + 1 }
  ${optimized("length", "length({ x: 1.5 })")} ${optimized("other", "other(1)")}`;
const LOOP = `function count() {
    let n = 0;
    for (let i = 0; i < 5; i++) { n += i; if (i === 2) %OptimizeOsr() }
  }
  count()`;

describe("the print flags", () => {
  test.each([
    ["hir", [/^b0:$/m, /CheckShape\[/, /v\d+: float64 = FloatSqrt v\d+/, /Return v\d+/]],
    ["lir", [/f\d+ = FloatSqrt f\d+/, /CheckShape\[.* else exit0/, /^exit0 to length@\d+/m]],
    ["wasm", [/f64\.sqrt/, /br_if/]],
  ])("--print-%s shows the function that it names", (stage, patterns) => {
    const text = printed({ [`print-${stage}`]: "length" }, TWO_FUNCTIONS);
    expect(text.match(/^\w+ of \w+:$/gm)).toEqual([`${stage} of length:`]);
    for (const pattern of patterns) expect(text).toMatch(pattern);
  });

  test("with no name they show every function", () => {
    expect(printed({ "print-hir": true }, TWO_FUNCTIONS).match(/^hir of .*/gm)).toEqual([
      "hir of length:",
      "hir of other:",
    ]);
  });

  test("nothing is printed unless it is asked for", () => expect(printed({}, `${TWO_FUNCTIONS} other("a")`)).toBe(""));
});

describe("the trace flags write a line for each event", () => {
  test("--trace-opt", () => {
    expect(printed({ "trace-opt": true }, `${TWO_FUNCTIONS} %CompileBaseline(other)`).split("\n")).toEqual([
      expect.stringMatching(/^\[optimizer\] length: \d+ bytes/),
      expect.stringMatching(/^\[optimizer\] other: \d+ bytes/),
      expect.stringMatching(/^\[baseline\] other: \d+ bytes/),
    ]);
  });

  test("--trace-osr", () => {
    expect(printed({ "trace-osr": true }, LOOP)).toBe("[osr] count: optimized code takes over the loop at line 3");
  });

  test("--trace-deopt", () => {
    expect(printed({ "trace-deopt": true }, `${TWO_FUNCTIONS} other("a")`)).toBe(
      "[deopt] other, line 2: an operand of `x + 1` was a small integer, now a string",
    );
  });
});

test("a tier event names the function, its place and its tier", () => {
  const about = { script: "test.js", bytes: expect.any(Number), tier: "optimizer" };
  expect(eventsOf("tier", TWO_FUNCTIONS)).toMatchObject([
    { ...about, function: "length", line: 1, osr: false },
    { ...about, function: "other", line: 2, osr: false },
  ]);
  expect(eventsOf("tier", LOOP)).toMatchObject([{ ...about, function: "count", osr: true }]);
});

describe("a deopt event", () => {
  // biome-ignore format: a table
  test.each([
    ["(x) => x + 1", "1", "f(1.5)", "type", "an operand of `x + 1` was a small integer, now a fractional or large number"],
    ["(x) => x * 1.5", "1.5", "f(null)", "type", "an operand of `x * 1.5` was a number, now null"],
    ["(a) => a[0] + 1", "[1, {}]", "f([undefined])", "type", "`a[0]` was a small integer, now undefined"],
    ["(x) => x + 1", "1", "f(2 ** 30 - 1)", "overflow", "`x + 1` gave a number that is no small integer"],
    ["(p) => p.x", "{ x: 1 }", "f({ y: 1 })", "shape", "`p.x` met an object of a new shape"],
    ["(a) => a[1]", "[1, 2]", "f([1])", "bounds", "`a[1]` went past the end"],
    ["(a) => a[1]", "[1, 2]", "f([1, , 3])", "hole", "`a[1]` met a hole, or a variable before its initialization"],
    ["(a) => a[1]", "[1, 2]", "f([1, 2.5])", "elements", "`a[1]` met an array that holds a new kind of element"],
    ["(g) => g(1)", "Math.abs", "f(Math.sign)", "callee", "`g` is another function than before"],
    ["(x) => x && x.y", "0", "f(1)", "unreached", "this code ran for the first time"],
    ["(t) => t[0]", "bytes", "%ArrayBufferDetach(bytes.buffer); f(bytes)", "invalid", "`t[0]` relied on built-ins that have been changed (the steadyBuffers protector)"],
    ["(t) => t[0]", "(%ArrayBufferDetach(new ArrayBuffer(1)), bytes)", "%ArrayBufferDetach(bytes.buffer); f(bytes)", "buffer", "`t[0]` met a buffer that was detached or has shrunk"],
  ])("of %s, warm on %s, at %s", (source, usual, surprise, reason, words) => {
    const program = `const bytes = new Uint8Array(1);\nconst f = ${source};\n${optimized("f", `f(${usual})`)} ${surprise}`;
    expect(eventsOf("deopt", program)).toMatchObject([
      { function: "f", script: "test.js", line: 2, reason, message: `line 2: ${words}` },
    ]);
  });

  test("in an inlined function names that, and the one that was optimized", () => {
    const program = `const inner = (p) => p.x;\nconst outer = (p) => inner(p);\n${optimized("outer", "outer({ x: 1 })")} outer({})`;
    expect(eventsOf("deopt", program)).toMatchObject([
      { function: "inner", optimized: { function: "outer", line: 2 }, line: 1 },
    ]);
  });
});
