import assert from "node:assert/strict";
import type { Program, SourceType } from "@flatplane/parser";
import { GuestError, type Parser, type PlainParser } from "flatplane";
import { behaviourContract } from "./behaviour.ts";
import { type Contract, resultOf, withIsolate } from "./contract.ts";

const EARLY_ERRORS = [
  "let a; let a;",
  "1 = 2",
  "break",
  "return",
  "a: a: ;",
  "'use strict'; with ({}) {}",
  "function f() { new.target = 1 }",
  "class A { m() { this.#missing } }",
  "/(/",
  "import 'a'",
];

/** Guest code that must throw a SyntaxError, although the text that it compiles is allowed somewhere else. */
const OUT_OF_PLACE = [
  "(function () { 'use strict'; eval('with ({}) {}') })()",
  "(function () { eval('return 1') })()",
  "(function () { eval('super.x') })()",
  "(function () { eval('}); (function () {') })()",
  "new (class { x = eval('arguments') })()",
  "new Function('a) { /*', '*/')",
  "new Function('}); (function () {')",
];

export function parserContract(parser: Parser | PlainParser): Contract {
  const parse = (source: string, sourceType: SourceType): Program => parser.parse(source, { sourceType }) as Program;
  return {
    "gives an ESTree Program with offsets in code units": () => {
      const [first, second] = parse("'😀';\nlet é = 1;", "script").body;
      assert.deepEqual(
        [first.type, second.type, second.start, second.end],
        ["ExpressionStatement", "VariableDeclaration", 6, 16],
      );
    },

    "obeys sourceType": () => {
      assert.equal(parse("export {}", "module").body[0].type, "ExportNamedDeclaration");
      assert.throws(() => parse("with (a) {}", "module"), SyntaxError);
      parse("with (await) {}", "script");
    },

    "reports early errors before anything runs": async () => {
      for (const source of EARLY_ERRORS) {
        await assert.rejects(resultOf({ parser }, `${source}\n;throw 1`), { guestName: "SyntaxError" }, source);
      }
    },

    "says where a syntax error is": () =>
      assert.rejects(
        resultOf({ parser }, "1;\n\nlet = = 2;"),
        (error) => error instanceof GuestError && error.location?.line === 3,
      ),

    "refuses what is out of place in eval and new Function": async () => {
      for (const source of OUT_OF_PLACE) {
        assert.equal(await resultOf({ parser }, `try { ${source} } catch (e) { e.name }`), "SyntaxError", source);
      }
    },

    "parses the body of a CommonJS module": () =>
      withIsolate({ parser }, (isolate) => {
        const body = isolate.createContext().compileFunction("#!/bin/run\nreturn a * 2", { parameters: ["a"] });
        assert.equal(body.call(21), 42);
      }),

    ...behaviourContract({ parser }),
  };
}
