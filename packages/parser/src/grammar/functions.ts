// Functions of every kind, and the choice for each body: parse it, preparse it or jump over it.
import { intern, type Name } from "../scanner/names.ts";
import { next } from "../scanner/scanner.ts";
import { Token } from "../scanner/tokens.ts";
import { BindingKind, bindUses, closeScope, declare, openScope, ScopeKind } from "../scopes.ts";
import { Context, Depth, fail, type State, Usage } from "../state.ts";
import { summarize } from "../summaries.ts";
import type {
  ArrowFunctionExpression,
  BlockStatement,
  Expression,
  FunctionDeclaration,
  FunctionExpression,
  FunctionNode,
  Identifier,
  Pattern,
  SpreadElement,
  Statement,
} from "../types.ts";
import { eat, expect, failAt, failHere, unexpected } from "./cursor.ts";
import { parseAssignment } from "./expressions.ts";
import { checkStrictBinding, parseIdentifier } from "./identifiers.ts";
import { Modifier } from "./literals.ts";
import { parseBindingElement, toParameter } from "./patterns.ts";
import { parseDirectives, parseStatementList } from "./statements.ts";

/** Stands in a function's node until its body is parsed. */
const PENDING_BODY: BlockStatement = { type: "BlockStatement", start: 0, end: 0, body: [] };

function createFunction<T extends FunctionNode>(
  p: State,
  type: T["type"],
  start: number,
  id: Identifier | null,
  generator: boolean,
  async: boolean,
  params: Pattern[],
): T {
  const body = PENDING_BODY;
  // A lazy parse makes room for the summary, which would otherwise need storage of its own.
  if (p.lazy)
    return { type, start, end: 0, id, expression: false, generator, async, params, body, summary: undefined } as T;
  return { type, start, end: 0, id, expression: false, generator, async, params, body } as T;
}

function functionContext(outer: Context, async: boolean, generator: boolean): Context {
  const own = (async ? Context.Await : 0) | (generator ? Context.Yield : 0);
  return (outer & Context.Strict) | Context.Return | Context.NewTarget | own;
}

/** The current token is `function`; `start` is that of the `async` before it, if any. */
export function parseFunctionDeclaration(
  p: State,
  outer: Context,
  start: number,
  async: boolean,
  nameIsOptional: boolean,
): FunctionDeclaration {
  next(p);
  const generator = eat(p, Token.Star);
  const name = nameIsOptional && p.token === Token.LeftParen ? null : p.name;
  const id = name === null ? null : parseIdentifier(p, outer);
  if (name !== null) declare(p, name, declarationKind(p, outer, async || generator), id!.start);
  const node = createFunction<FunctionDeclaration>(p, "FunctionDeclaration", start, id, generator, async, []);
  parseParametersAndBody(p, functionContext(outer, async, generator), node, name, false);
  return node;
}

function declarationKind(p: State, context: Context, isSpecial: boolean): BindingKind {
  if (p.scope.hoistTarget === null)
    return p.module && p.scope.kind === ScopeKind.Top ? BindingKind.Lexical : BindingKind.Var;
  return isSpecial || context & Context.Strict ? BindingKind.Lexical : BindingKind.SloppyFunction;
}

export function parseFunctionExpression(p: State, outer: Context, start: number, async: boolean): FunctionExpression {
  next(p);
  const generator = eat(p, Token.Star);
  const context = functionContext(outer, async, generator);
  const name = p.token === Token.LeftParen ? null : p.name;
  const usage = p.usage;
  const id = name === null ? null : parseIdentifier(p, context);
  p.usage = usage;
  const node = createFunction<FunctionExpression>(p, "FunctionExpression", start, id, generator, async, []);
  parseParametersAndBody(p, context, node, name, false);
  return node;
}

export function parseMethod(p: State, outer: Context, modifiers: Modifier, extra: Context): FunctionExpression {
  const async = (modifiers & Modifier.Async) !== 0;
  const generator = (modifiers & Modifier.Generator) !== 0;
  const node = createFunction<FunctionExpression>(p, "FunctionExpression", p.start, null, generator, async, []);
  parseParametersAndBody(p, functionContext(outer, async, generator) | Context.SuperProperty | extra, node, null, true);
  const params = node.params;
  if (modifiers === Modifier.Get && params.length > 0) failAt(params[0], "Getter must not have any formal parameters.");
  if (modifiers === Modifier.Set) {
    if (params.length !== 1) fail("Setter must have exactly one formal parameter.", node.start, node.body.start);
    if (params[0].type === "RestElement") failAt(params[0], "Setter function argument must not be a rest parameter");
  }
  return node;
}

function parseParametersAndBody(
  p: State,
  context: Context,
  node: FunctionNode,
  name: Name | null,
  isMethod: boolean,
): void {
  const { start, usage: outerUsage } = p;
  const eager = p.eagerStart === node.start;
  p.usage = Usage.None;
  p.depthLeft -= Depth.Level;
  openScope(p, ScopeKind.Parameters, start);
  expect(p, Token.LeftParen);
  while (p.token !== Token.RightParen) {
    node.params.push(parseBindingElement(p, context, BindingKind.Parameter));
    if (!eat(p, Token.Comma)) break;
  }
  if (p.token !== Token.RightParen) failHere(p, "missing ) after formal parameters");
  if (node.start === 1 && p.start !== (p.options.parametersEnd ?? p.start))
    failHere(p, "Arg string terminates parameters early");
  next(p);
  checkParameterUsage(p, p.usage, start);
  parseBody(p, context, node, name, eager, isMethod);
  p.depthLeft += Depth.Level;
  p.usage = outerUsage | (p.usage & Usage.Eval);
}

function checkParameterUsage(p: State, usage: Usage, start: number): void {
  if (usage & Usage.YieldExpression) fail("Yield expression not allowed in formal parameter", start, p.lastEnd);
  if (usage & Usage.AwaitExpression)
    fail("Illegal await-expression in formal parameters of an async function", start, p.lastEnd);
}

/** The current token is `=>`. `usage` is that of `items`, which were parsed as expressions. */
export function parseArrow(
  p: State,
  outer: Context,
  start: number,
  items: (Expression | SpreadElement)[],
  async: boolean,
  usage: Usage,
): ArrowFunctionExpression {
  if (p.newline) unexpected(p);
  checkParameterUsage(p, usage, start);
  if (async && usage & Usage.AwaitIdentifier)
    fail("'await' is not a valid identifier name in an async function", start, p.lastEnd);
  const outerUsage = p.usage;
  const eager = p.eagerStart === start;
  p.usage = usage;
  p.depthLeft -= Depth.Level;
  openScope(p, ScopeKind.Parameters, start);
  const params = items as Pattern[];
  for (let index = 0; index < items.length; index++) params[index] = toParameter(p, outer, items[index]);
  const node = createFunction<ArrowFunctionExpression>(p, "ArrowFunctionExpression", start, null, false, async, params);
  next(p);

  const context = (outer & Context.InheritedByArrows) | Context.Return | (async ? Context.Await : 0);
  if (p.token === Token.LeftBrace) parseBody(p, context, node, null, eager, true);
  else {
    node.expression = true;
    parseBody(p, context | (outer & Context.NoIn), node, null, eager || p.storedStart !== start, true);
  }
  p.depthLeft += Depth.Level;
  p.usage = outerUsage | (p.usage & Usage.ThroughArrows);
  p.arrowEnd = p.lastEnd;
  return node;
}

/** Parses a body and closes the scope of the parameters. */
function parseBody(
  p: State,
  context: Context,
  node: FunctionNode,
  name: Name | null,
  eager: boolean,
  uniqueParameters: boolean,
): void {
  const start = p.start;
  const wasDiscarding = p.discarding;
  const summaries = p.options.summaries;
  if (p.token !== Token.LeftBrace && !node.expression) unexpected(p);

  const saved = p.reparsing && p.lazy && !eager && !wasDiscarding ? summaries?.get(start) : undefined;
  if (saved !== undefined) {
    closeScope(p);
    p.lastJump = start;
    node.end = p.end = saved.end;
    node.body = { type: "BlockStatement", start, end: saved.end, body: [] };
    node.summary = saved;
    next(p);
    return;
  }

  // A jump in the parameters has hidden references that a summary would have to list.
  const preparse = p.lazy && !eager && p.lastJump < node.start;
  if (preparse) p.discarding = true;
  const isSimple = hasSimpleParameters(node.params);
  node.body = node.expression ? parseConciseBody(p, context, preparse) : parseFunctionBlock(p, context, isSimple);
  node.end = p.lastEnd;
  p.discarding = wasDiscarding;
  const strict = p.bodyWasStrict;
  closeParameters(p, strict, uniqueParameters || !isSimple);
  if (name !== null && strict) checkStrictBinding(name, node.id!.start);
  if (!p.lazy) return;

  if (name !== null && node.type === "FunctionExpression") bindUses(name, node.start);
  if (p.usage & Usage.Arguments && node.type !== "ArrowFunctionExpression")
    bindUses(intern(p, "arguments"), node.start);
  if (preparse && (!wasDiscarding || summaries !== undefined)) {
    node.summary = summarize(p, node.start, p.usage);
    summaries?.set(start, node.summary);
  }
}

function hasSimpleParameters(params: Pattern[]): boolean {
  for (let index = 0; index < params.length; index++) if (params[index].type !== "Identifier") return false;
  return true;
}

function parseConciseBody(p: State, context: Context, preparse: boolean): Expression | BlockStatement {
  const { start, nodeCount } = p;
  const expression = parseAssignment(p, context);
  p.bodyWasStrict = (context & Context.Strict) !== 0;
  if (!preparse) return expression;
  p.nodeCount = nodeCount;
  return { type: "BlockStatement", start, end: p.lastEnd, body: [] };
}

function parseFunctionBlock(p: State, outer: Context, isSimple: boolean): BlockStatement {
  const { start, labels } = p;
  p.labels = null;
  openScope(p, ScopeKind.FunctionBody, start);
  next(p);
  const directives: Statement[] = [];
  const context = p.token === Token.String ? parseDirectives(p, outer, directives, isSimple) : outer;
  const body = parseStatementList(p, context, directives);
  closeScope(p);
  expect(p, Token.RightBrace);
  p.labels = labels;
  p.bodyWasStrict = (context & Context.Strict) !== 0;
  return { type: "BlockStatement", start, end: p.lastEnd, body };
}

function closeParameters(p: State, strict: boolean, unique: boolean): void {
  const scope = p.scope;
  for (let binding = strict || unique ? scope.bindings : null; binding !== null; binding = binding.previousInScope) {
    const { name, position, shadowed } = binding;
    if (strict) checkStrictBinding(name, position);
    if (shadowed !== null && shadowed.scope === scope) {
      fail("Duplicate parameter name not allowed in this context", position, position + name.text.length);
    }
  }
  closeScope(p);
}
