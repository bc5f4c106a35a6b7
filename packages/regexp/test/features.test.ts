import { expect, test } from "vitest";
import { compileRegExp, validateRegExp } from "../src/index.ts";
import { exec, machineCode, matcher, wasmKernel } from "./harness.ts";

test.each([
  ["(?i:a)b", "", "Ab AB", ["Ab"]],
  ["(?-i:a)b", "i", "Ab aB", ["aB"]],
  ["(?s:.)(?m:^)b", "", "a\nb", ["\nb"]],
  ["(?:(?<x>a)|(?<x>b))\\k<x>", "", "abb", ["bb", undefined, "b"]],
  ["[\\p{L}--[a-z]]+", "v", "abÉΩc", ["ÉΩ"]],
  ["[\\w&&\\p{Lu}&&[^A]]", "v", "aAB", ["B"]],
  ["[\\q{a|abc|ab|}]c", "v", "abc", ["abc"]],
  ["[\\q{ab|cd}--\\q{AB}]", "vi", "abCD", ["CD"]],
  ["(?<=([\\q{ab|b}]))c", "v", "abc", ["c", "ab"]],
  ["\\p{RGI_Emoji}", "v", "a👩‍👩‍👧b", ["👩‍👩‍👧"]],
  ["\\P{Lu}", "iu", "A", ["A"]],
  ["\\P{Lu}", "iv", "A", null],
  ["\\p{scx=Deva}\\p{sc=Greek}", "u", "\u0951α", ["\u0951α"]],
  ["(𐐀)\\1", "iu", "𐐀𐐨", ["𐐀𐐨", "𐐀"]],
  ["\\1\\8\\c{a]", "", "\x018\\c{a]", ["\x018\\c{a]"]],
  ["(?=(a))?a", "", "a", ["a", undefined]],
  ["a{4294967296}", "", "a", null],
])("/%s/%s on %j", (pattern, flags, subject, expected) => {
  expect(exec(pattern, flags, subject)).toEqual(expected);
});

test.each(["i", "iu"])("every cased character has Node's equivalents under /%s", (flags) => {
  const all = Array.from({ length: flags === "i" ? 0xd800 : 0x1f000 }, (_, point) => String.fromCodePoint(point));
  const cased = all.filter((character) => /\p{Changes_When_Casemapped}/u.test(character));
  for (const character of cased) {
    const others = [character.toUpperCase(), character.toLowerCase(), character.normalize("NFKC")];
    for (const other of others.filter((text) => text.length === character.length)) {
      const found = matcher(character, flags, { kernel: wasmKernel })(other) !== null;
      expect(found, character + other).toBe(new RegExp(character, flags).test(other));
    }
  }
});

test.each([
  ["(?:a|b)*c", `${"ab".repeat(50_000)}c`],
  ["^.*?b$", `${"a".repeat(100_000)}b`],
  ["^.*ab", `ab${"c".repeat(100_000)}`],
  ["[^\\s,;é]+;", `${"aΩ".repeat(5000)};`],
  ["(?:x{5000}){2}", "x".repeat(10_000)],
  ["\\s+$", `${" ".repeat(200_000)}x `],
  ["needle", `${"needl ".repeat(20_000)}needle`],
])("/%s/ crosses a long subject while it is suspended and moved", (pattern, subject) => {
  const expected = pattern === "\\s+$" ? [[200_001, 200_002]] : [...new RegExp(pattern, "d").exec(subject).indices];
  expect(matcher(pattern, "", { kernel: wasmKernel, steps: 2000 })(subject)).toEqual(expected);
  expect(matcher(pattern, "", { kernel: wasmKernel, steps: 2000, prepare: machineCode })(subject)).toEqual(expected);
});

test.each([
  ["(", "", "Invalid regular expression: /(/: Unterminated group"],
  ["a", "gg", "Invalid regular expression flags"],
  ["a", "uv", "Invalid regular expression flags"],
  ["\\p{Nope}", "gu", "Invalid regular expression: /\\p{Nope}/gu: Invalid property name"],
])("/%s/%s is refused", (pattern, flags, message) => {
  expect(() => validateRegExp(pattern, flags)).toThrow(new SyntaxError(message));
});

test.each([
  ["groups", "(".repeat(1e5) + ")".repeat(1e5), "", "too deeply nested"],
  ["classes", "[".repeat(1e5) + "]".repeat(1e5), "v", "too deeply nested"],
  ["length", "a".repeat(1e6), "", "too large"],
  ["captures", "()".repeat(40_000), "", "Too many captures"],
  ["names", `${"(?<a>)|".repeat(20_000)}`, "", "too large"],
  ["properties", "[\\p{L}a]".repeat(20_000), "iu", "too large"],
  ["strings", "\\p{RGI_Emoji}".repeat(10_000), "v", "too large"],
])("too much of %s is a SyntaxError", (_, pattern, flags, message) => {
  expect(() => compileRegExp(pattern, flags)).toThrow(message);
});

test("patterns just within the limits work", () => {
  expect(exec(`${"(?:".repeat(256)}a${")+".repeat(256)}`, "", "a")).toEqual(["a"]);
  expect(exec(`[${"a&&".repeat(50_000)}a]`, "v", "ba")).toEqual(["a"]);
  expect(exec(Array.from({ length: 30_000 }, (_, n) => `w${n};`).join("|"), "", "w29999;")).toEqual(["w29999;"]);
});
