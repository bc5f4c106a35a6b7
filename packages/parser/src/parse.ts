import { eat, failAt, unexpected } from "./grammar/cursor.ts";
import { parseAssignment } from "./grammar/expressions.ts";
import { parseFunctionDeclaration, parseFunctionExpression, parseMethod } from "./grammar/functions.ts";
import { Modifier } from "./grammar/literals.ts";
import { parseModuleItems } from "./grammar/modules.ts";
import { Position, parseDirectives, parseStatement } from "./grammar/statements.ts";
import { Char } from "./scanner/characters.ts";
import { next, peek } from "./scanner/scanner.ts";
import { Token } from "./scanner/tokens.ts";
import { Context, createState, fail, type State } from "./state.ts";
import type { FunctionLocation, FunctionNode, ParseOptions, Program, Statement } from "./types.ts";

/** Parses a script, a module or eval code. Throws `ParseError` or `NestingError`. */
export function parse(source: string, options: ParseOptions = {}): Program {
  return parseProgram(createState(source, 0, source.length, options));
}

export function parseProgram(p: State): Program {
  const { source, options } = p;
  const body: Statement[] = [];
  next(p);
  const context = parseDirectives(p, topContext(options), body, true);
  if (p.module) parseModuleItems(p, context, body);
  else {
    const position = options.allowReturn ? Position.List : Position.ListWithoutUsing;
    while (p.token !== Token.End) body.push(parseStatement(p, context, position));
  }
  for (const error of p.coverErrors?.values() ?? []) failAt(error, error.message);
  checkPrivateNames(p);
  if (options.parametersEnd !== undefined) checkDynamicFunction(source, body);
  return { type: "Program", start: 0, end: source.length, body, sourceType: p.module ? "module" : "script" };
}

function topContext(options: ParseOptions): Context {
  const isModule = options.sourceType === "module";
  let context = Context.None;
  if (isModule || options.strict) context |= Context.Strict;
  if (isModule || options.allowAwait) context |= Context.Await;
  if (options.allowReturn) context |= Context.Return;
  if (options.allowNewTarget) context |= Context.NewTarget;
  if (options.allowSuperProperty) context |= Context.SuperProperty;
  if (options.allowSuperCall) context |= Context.SuperCall;
  if (options.inClassInitializer) context |= Context.NoArguments;
  return context;
}

function checkPrivateNames(p: State): void {
  let outer: Set<string> | undefined;
  for (let use = p.uses; use !== null; use = use.previous) {
    const { name, position } = use;
    if (name.use !== use || name.text.charCodeAt(0) !== Char.Hash) continue;
    outer ??= new Set(p.options.privateNames);
    if (outer.has(name.text.slice(1))) continue;
    fail(`Private field '${name.text}' must be declared in an enclosing class`, position, position + name.text.length);
  }
}

/** A body that closes its function early leaves something other than one function that reaches the last `)`. */
function checkDynamicFunction(source: string, [first]: Statement[]): void {
  const node = first?.type === "ExpressionStatement" ? first.expression : undefined;
  if (node?.type !== "FunctionExpression" || node.end !== source.length - 1) {
    fail("Function body ends early", 0, source.length);
  }
}

/**
 * Parses one function of a source that `parse` has accepted. With `lazy`, its inner functions are jumped over where
 * `summaries` has them, and preparsed where it does not.
 */
export function parseFunction(source: string, location: FunctionLocation, options: ParseOptions = {}): FunctionNode {
  const { start, end, kind, strict } = location;
  // The code was checked in its real context, so the most lenient one will do.
  const context = Context.NewTarget | Context.SuperProperty | Context.SuperCall | (strict ? Context.Strict : 0);
  const p = createState(source, start, end, options);
  // The arrow of `for (var f = () => a in b);` ends before the `in`.
  p.end = end;
  const noIn = kind === "arrow" && peek(p, false) === Token.In ? Context.NoIn : Context.None;
  p.end = start;
  p.reparsing = true;
  p.eagerStart = start;
  next(p);
  if (kind === "arrow") return parseAssignment(p, context | noIn) as FunctionNode;
  if (kind === "method") {
    const modifiers = (location.async ? Modifier.Async : 0) | (location.generator ? Modifier.Generator : 0);
    return parseMethod(p, context, modifiers, Context.SuperCall);
  }
  const async = eat(p, Token.Async);
  if (p.token !== Token.Function) unexpected(p);
  return kind === "declaration"
    ? parseFunctionDeclaration(p, context, start, async, true)
    : parseFunctionExpression(p, context, start, async);
}
