import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";

const context = new Isolate().createContext();
context.evalSync(
  "var a, nest = (open, middle, close, depth = 1e5) => open.repeat(depth) + middle + close.repeat(depth)",
);

/** What the guest itself catches. */
const outcomeOf = (source) => context.evalSync(`try { ${source}; "no error" } catch (error) { String(error) }`);
const OVERFLOW = "RangeError: Maximum call stack size exceeded";

test.each([
  ["(", "1", ")"],
  ["[", "", "]"],
  ["{", "", "}"],
  ["a = { a: ", "1", "}"],
  ["a ? 1 : ", "1", ""],
  ["(function () {", "", "})()"],
  ["try {} finally {", "", "}"],
  ["for (let i of [1])", ";", ""],
  ["(class { static {", "", "} })"],
])("%s nests 90 deep, and is refused at 100,000", (...parts) => {
  const quoted = JSON.stringify(parts);
  expect(outcomeOf(`eval(nest(...${quoted}, 90))`)).toBe("no error");
  expect(outcomeOf(`eval(nest(...${quoted}))`)).toBe(OVERFLOW);
});

test.each([
  "(function again() { eval('again()'); })()",
  "JSON.parse(nest('[', '', ']'), (key, value) => value)",
  "JSON.stringify(JSON.parse(nest('{\"a\":', '1', '}')))",
  "String(JSON.parse(nest('[', '', ']')))",
  "JSON.parse(nest('[', '', ']')).flat(Infinity)",
  "let proxy = {}; for (let i = 0; i < 1e5; i++) proxy = new Proxy(proxy, {}); proxy.a",
  "function* again() { yield* again(); } again().next()",
])("%s overflows the guest's stack alone", (source) => {
  expect(outcomeOf(source)).toBe(OVERFLOW);
});

test("nested source and patterns compile where the guest's stack is all but spent", () => {
  const nested = "eval(nest('[', '', ']', 300)); RegExp(nest('(', '', ')', 250)).test('')";
  expect(outcomeOf(`(function again() { try { again(); } catch { ${nested} } })()`)).toBe("no error");
});

test.each([
  ["JSON.parse('['.repeat(1e5))", /^SyntaxError: Unexpected end of JSON input$/],
  ["RegExp(nest('(', '', ')', 257))", /^SyntaxError.*too deeply nested$/],
  ["RegExp(nest('[', '', ']'), 'v')", /^SyntaxError.*too deeply nested$/],
  ["eval('/' + nest('(?:', '', ')', 1000) + '/')", /^SyntaxError.*too deeply nested$/],
  ["RegExp('a'.repeat(2 ** 18 + 1))", /^SyntaxError.*too large$/],
  ["eval('1'.repeat(1e6) + 'n')", /^SyntaxError: Maximum BigInt size exceeded$/],
])("%s is a SyntaxError", (source, error) => {
  expect(outcomeOf(source)).toMatch(error);
});

test.each([
  ["'a'.repeat(2 ** 29 - 23)", "Invalid string length"],
  ["'a'.padEnd(2 ** 31)", "Invalid string length"],
  ["for (let text = 'a'; ; ) text += text", "Invalid string length"],
  ["Array(2 ** 32 - 1).join('ab')", "Invalid string length"],
  ["Array(2 ** 32)", "Invalid array length"],
  ["Array(2 ** 32 - 1).push(1)", "Invalid array length"],
  ["Array.from({ length: 2 ** 32 })", "Invalid array length"],
  ["1n << (1n << 20n)", "Maximum BigInt size exceeded"],
  ["2n ** 2n ** 40n", "Maximum BigInt size exceeded"],
  ["BigInt.asUintN(2 ** 40, -1n)", "Maximum BigInt size exceeded"],
  ["new ArrayBuffer(2 ** 30)", "Array buffer allocation failed"],
])("%s is past a maximum", (source, message) => {
  expect(outcomeOf(source)).toBe(`RangeError: ${message}`);
});

test.each([
  ["clean", (text) => text],
  ["with a byte order mark", (text) => `\ufeff${text}`],
  ["with CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["with both", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("scripts and modules saved %s run alike", async (_, save) => {
  const body = "const café = `a\nb`;\nconst result = [café, new Error().stack.match(/:\\d+:\\d+/)[0]];\n";
  const modules = {
    "mes données/été.js": save(
      `#!/bin/tool\n${body}export { result };\nexport { default } from './zoë.json' with { type: 'json' };`,
    ),
    "mes données/zoë.json": save('{\n  "prénom": "Zoë"\n}\n'),
  };
  const fresh = new Isolate().createContext({ modules });
  expect(fresh.evalSync(save(`#!/bin/tool\n${body}result`))).toEqual(["a\nb", ":4:23"]);
  expect(await fresh.import("mes données/été.js")).toEqual({ result: ["a\nb", ":4:23"], default: { prénom: "Zoë" } });
});
