import { runInThisContext } from "node:vm";
import { expect, test } from "vitest";
import { parse } from "../src/index.ts";

const valueIn = (source) => parse(source).body[0].expression.value;

test.each(["1.5", "0.25", "10.", "1234567890123", "1.5e1", "1_0.5", ".5", "09.5", "010"])("the number %s", (source) => {
  expect(valueIn(source)).toBe(runInThisContext(source));
});

const PIECES = String.raw`\n \" \' \\ \/ \b \v \0 \101 \x41 \u0041 \u{41} \a`.split(" ");

test.each(['"', "'"])("a long string in %s has the value of its escapes", (quote) => {
  const pieces = [...PIECES, "\t", "\u2028", "\ud800", "\\\r\n", quote === '"' ? "'" : '"'];
  const pairs = pieces.flatMap((first) => pieces.map((second) => `${first}text${second}`));
  const source = `${quote}${pairs.join("")}${"a\\n".repeat(3000)}${quote}`;
  expect(valueIn(`${source}; "\\n"`)).toBe(runInThisContext(source));
});
