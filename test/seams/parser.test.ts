import { parser as stock } from "@flatplane/parser";
import { evaluate } from "flatplane";
import { parserContract } from "flatplane/contracts";
import { parse } from "meriyah";
import { describe, expect, test } from "vitest";
import { acornParser } from "../../examples/parser/acorn.ts";
import { meriyahParser } from "../../examples/parser/meriyah.ts";
import { testCases, testContract } from "./support.ts";

describe("the stock parser", () => testContract(parserContract(stock)));

describe.each([
  ["acorn", acornParser],
  ["meriyah", meriyahParser],
])("%s", (_name, parser) => {
  testContract(parserContract(parser));
  testCases(() => ({ parser }));
});

test("a parser sees all guest source, so what it refuses cannot come in through eval", () => {
  const parser = {
    parse(source, options) {
      if (source.includes("debugger")) throw new SyntaxError("not here");
      return acornParser.parse(source, options);
    },
  };
  const attempt = "({ m() { try { eval('debug' + 'ger') } catch (e) { return e.message } } }).m()";
  expect(evaluate(attempt, { parser })).toBe("not here");
});

test("a tree without offsets is refused, in words", () => {
  expect(() => evaluate("1", { parser: { parse: (source) => parse(source) } })).toThrow(/start and end/);
});

test("the contract finds a parser that misses redeclarations", async () => {
  const careless = { parse: (source) => parse(source, { ranges: true }) };
  await expect(parserContract(careless)["reports early errors before anything runs"]()).rejects.toThrow();
});
