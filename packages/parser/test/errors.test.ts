import { expect, test } from "vitest";
import { codeFrame, dynamicFunctionSource, lineColumn, ParseError, parse, tokenize } from "../src/index.ts";
import { validateRegExp } from "./support.ts";

function errorOf(source, options) {
  try {
    parse(source, options);
  } catch (error) {
    expect(error).toBeInstanceOf(ParseError);
    return error;
  }
}

/** `«»` marks the range of the error. */
function rejects(marked, message, options = {}) {
  test(`rejects ${marked}`, () => {
    for (const lazy of [false, true]) {
      const error = errorOf(marked.replace(/[«»]/g, ""), { ...options, lazy });
      expect(error?.message).toContain(message);
      expect([error.start, error.end]).toEqual([marked.indexOf("«"), marked.indexOf("»") - 1]);
    }
  });
}

function accepts(source, options = {}) {
  test(`accepts ${source}`, () => {
    for (const lazy of [false, true]) expect(errorOf(source, { ...options, lazy })).toBeUndefined();
  });
}

const module = { sourceType: "module" };
const strict = { strict: true };

rejects("a «b»", "Unexpected identifier 'b'");
rejects("if (a) {«»", "Unexpected end of input");
rejects("f(a «b»)", "missing ) after argument list");
rejects("«'abc»\n'", "Invalid or unexpected token");
rejects("«3a»", "Invalid or unexpected token");
rejects("1«__»0", "Only one underscore");
rejects("'«\\x»g'", "Invalid hexadecimal escape sequence");
rejects("`«\\1»`", "Octal escape sequences are not allowed in template strings");
rejects("«\\u0069f» (a) b", "Keyword must not contain escaped characters");
rejects("/a/«gg»", "Invalid regular expression flags");
rejects("function f() { «/(/» }", "Unterminated group", { validateRegExp });
rejects("«/a/»", "no good", { validateRegExp: () => "no good" });
rejects("«010»", "Octal literals are not allowed in strict mode", strict);
rejects("function f() { «'\\1'»; 'use strict' }", "Octal escape sequences are not allowed in strict mode");
rejects("function f(a, «a») { 'use strict' }", "Duplicate parameter name");
rejects("function «eval»() { 'use strict' }", "Unexpected eval or arguments");
rejects("function f(a = 1) { «'use strict'» }", "non-simple parameter list");
rejects("let a; { var «a» }", "Identifier 'a' has already been declared");
rejects("function f() { { var a } let «a» }", "Identifier 'a' has already been declared");
rejects("function f(a) { let «a» }", "Identifier 'a' has already been declared");
rejects("try {} catch ([e]) { var «e» }", "Identifier 'e' has already been declared");
rejects("const «a»;", "Missing initializer in const declaration");
rejects("let «let»", "let is disallowed");
rejects("«a + b» = c", "Invalid left-hand side in assignment");
rejects("«a?.b» = c", "Invalid left-hand side in assignment");
rejects("«f()» &&= 1", "Invalid left-hand side in assignment");
rejects("«f()» = 1", "Invalid left-hand side in assignment", strict);
rejects("(«{ a }») = b", "Invalid left-hand side in assignment");
rejects("[«...a»,] = b", "Rest element must be last");
rejects("((«a»)) => 1", "Invalid destructuring assignment target");
rejects("[{ a «=» 1 }.b] = c", "Invalid shorthand property initializer");
rejects("({ __proto__: 1, «'__proto__'»: 2 })", "Duplicate __proto__");
rejects("a ?? b «||» c", "Unexpected token '||'");
rejects("«-a **» b", "Unary operator used immediately before exponentiation");
rejects("a + b «=>» c", "Unexpected token '=>'");
rejects("function* g() { «(a = yield)» => 1 }", "Yield expression not allowed in formal parameter");
rejects("function f() { «await» g() }", "await is only valid in async functions");
rejects("«return»", "Illegal return statement");
rejects("a: { function f() { break «a» } }", "Undefined label 'a'");
rejects("a: { for (;;) continue «a» }", "does not denote an iteration statement");
rejects("for (let «a» = 1 of b);", "may not have an initializer");
rejects("while (a) «function» f() {}", "functions can only be declared");
rejects("«using» a = b", "not allowed at the top level of a script");
rejects("class A { m() { this.«#x» } }", "Private field '#x' must be declared");
rejects("class A { get #x() {} static set «#x»(v) {} }", "Identifier '#x' has already been declared");
rejects("class A { constructor() { «super»() } }", "'super' keyword unexpected here");
rejects("class A { x = () => «arguments» }", "'arguments' is not allowed");
rejects("«arguments»", "'arguments' is not allowed", { inClassInitializer: true });
rejects("«import» a from 'a'", "Cannot use import statement outside a module");
rejects("export { «a» }", "Export 'a' is not defined", module);
rejects("export let a; export { a as «'a'» }", "Duplicate export of 'a'", module);
rejects("«<»!-- a", "Unexpected token '<'", module);

accepts("\ufeff#!/usr/bin/env node\r\nlet café = 1\r\n");
accepts("<!-- a\n--> b\n/*\n*/ --> c");
accepts("f() = 1; f()++; for (f() in a);");
accepts("{ function f() {} function f() {} } if (a) function g() {} b: function h() {}");
accepts("try {} catch (e) { var e } for (var a = 1 in b);");
accepts("a: b: for (;;) continue a");
accepts("let\nof\nasync\nusing\nx");
accepts("({ __proto__: a, __proto__: b, c = 1 } = d)");
accepts("for (using of of); for (using a of b); for (async of => 1;;);");
accepts("await using a = b; for await (async of c); import d from 'd' with { type: 'json' }", module);
accepts("using a = b; return", { allowReturn: true });
accepts("await a", { allowAwait: true });
accepts("new.target; super.a; super()", { allowNewTarget: true, allowSuperProperty: true, allowSuperCall: true });
accepts("function f() { this.#x }", { privateNames: ["x"] });

test.each([
  ["a, b // c", "return a // d", true],
  ["/*", "*/) {", false],
  ["a) { /*", "*/", false],
  ["a = function (", "}) {", false],
  ["", "}); (function () {", false],
  ["", "}, function () {", false],
])("new Function(%j, %j) is valid: %s", (parameters, body, valid) => {
  const { source, parametersEnd } = dynamicFunctionSource("function", parameters, body);
  expect(errorOf(source, { parametersEnd }) === undefined).toBe(valid);
});

test("lines end at LF, CRLF, CR and the Unicode separators", () => {
  expect(lineColumn("a\nb\r\nc\rd\u2028 e", 10)).toEqual({ line: 5, column: 2 });
});

test("a code frame keeps tabs, hides control characters and cuts long lines", () => {
  expect(codeFrame("a\r\n\tlet b c\u001b\r\nd", 8, 11)).toBe("\tlet b c\ufffd\n\t    ^^^");
  expect(codeFrame(`${"a".repeat(999)}!${"b".repeat(999)}`, 999)).toMatch(/^…a{60}!b{59}…\n {61}\^$/);
});

test("tokenize tells division from patterns, and stops at an error", () => {
  const tokens = tokenize(`let a = 1 / /b/g + \`c$\{d}\`; ) e`).map(({ type, text }) => `${type} ${text}`);
  expect(tokens.join(", ")).toBe(
    "keyword let, identifier a, punctuator =, number 1, punctuator /, regexp /b/g, punctuator +, template `c${, " +
      "identifier d, template }`, punctuator ;",
  );
});
