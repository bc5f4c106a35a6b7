import { next, peek } from "../scanner/scanner.ts";
import { isIdentifier, Token } from "../scanner/tokens.ts";
import { BindingKind, bindUses, closeScope, openScope, ScopeKind } from "../scopes.ts";
import { Context, Depth, fail, type Label, type State } from "../state.ts";
import type {
  BlockStatement,
  CatchClause,
  Expression,
  ExpressionStatement,
  Identifier,
  IfStatement,
  Pattern,
  Statement,
  SwitchCase,
} from "../types.ts";
import { parseClass } from "./classes.ts";
import { atStatementEnd, eat, endStatement, expect, failAt, failHere, failTooDeep, unexpected } from "./cursor.ts";
import { declarationAhead, isUsing, parseFor, parseVariableStatement } from "./declarations.ts";
import { parseExpression } from "./expressions.ts";
import { parseFunctionDeclaration } from "./functions.ts";
import { parseIdentifier } from "./identifiers.ts";
import { parseBindingTarget } from "./patterns.ts";

/** Where a statement stands, which decides the declarations that it may be. */
export enum Position {
  List,
  /** A list that may not have `using`: a `case`, or the top of a script. */
  ListWithoutUsing,
  /** After a label in a list: Annex B allows a plain function. */
  Labelled,
  /** A branch of an `if`: Annex B allows a plain function, as if in a block. */
  Branch,
  Body,
}

/** Parses the strings that open a body into `statements`, and returns the context for the rest. */
export function parseDirectives(p: State, outer: Context, statements: Statement[], allowUseStrict: boolean): Context {
  let context = outer;
  let legacy: { message: string; start: number; end: number } | null = null;
  while (p.token === Token.String) {
    const { start, end, strictError } = p;
    const statement = parseStatement(p, context, Position.List) as ExpressionStatement;
    if (!p.discarding) statements.push(statement);
    if (statement.expression.type !== "Literal") break;
    statement.directive = p.source.slice(start + 1, end - 1);
    if (strictError !== "") legacy ??= { message: strictError, start, end };
    if (statement.directive !== "use strict") continue;
    if (!allowUseStrict) fail("Illegal 'use strict' directive in function with non-simple parameter list", start, end);
    if (legacy !== null) failAt(legacy, legacy.message);
    context |= Context.Strict;
  }
  return context;
}

/** Appends the statements up to a `}`, or up to the next clause of a `switch`. A preparse keeps none. */
export function parseStatementList(
  p: State,
  context: Context,
  statements: Statement[],
  position = Position.List,
): Statement[] {
  while (p.token !== Token.RightBrace && p.token !== Token.Case && p.token !== Token.Default) {
    const nodeCount = p.nodeCount;
    const statement = parseStatement(p, context, position);
    if (p.discarding) p.nodeCount = nodeCount;
    else statements.push(statement);
  }
  return statements;
}

export function parseStatement(p: State, context: Context, position: Position): Statement {
  p.depthLeft -= Depth.Level;
  if (p.depthLeft < 0) failTooDeep(p);
  const statement =
    p.token === Token.Identifier ? parseExpressionOrLabel(p, context, position) : parseByKeyword(p, context, position);
  p.depthLeft += Depth.Level;
  return statement;
}

function parseByKeyword(p: State, context: Context, position: Position): Statement {
  const start = p.start;
  switch (p.token) {
    case Token.LeftBrace:
      return parseBlock(p, context, ScopeKind.Block);
    case Token.If:
      return parseIf(p, context);
    case Token.Return:
      return parseReturn(p, context);
    case Token.Var:
      return parseVariableStatement(p, context, "var");
    case Token.Const:
    case Token.Let:
    case Token.Using:
    case Token.Await:
      return parseLexicalOrExpression(p, context, position);
    case Token.Function:
      return parseFunctionStatement(p, context, position);
    case Token.For:
      return parseFor(p, context);
    case Token.Break:
    case Token.Continue:
      return parseJump(p, context);
    case Token.While:
      return parseWhile(p, context);
    case Token.Do:
      return parseDoWhile(p, context);
    case Token.Switch:
      return parseSwitch(p, context);
    case Token.Throw:
      return parseThrow(p, context);
    case Token.Try:
      return parseTry(p, context);
    case Token.With:
      return parseWith(p, context);
    case Token.Semicolon:
      next(p);
      return { type: "EmptyStatement", start, end: p.lastEnd };
    case Token.Debugger:
      next(p);
      return { type: "DebuggerStatement", start, end: endStatement(p) };
    case Token.Class:
      if (position >= Position.Labelled) failHere(p, "Unexpected token 'class'");
      return parseClass(p, context, "ClassDeclaration", true);
    case Token.Async:
      if (peek(p, true) !== Token.Function) break;
      if (position >= Position.Labelled)
        failHere(p, "Async functions can only be declared at the top level or inside a block.");
      next(p);
      return parseFunctionDeclaration(p, context, start, true, false);
  }
  return parseExpressionOrLabel(p, context, position);
}

function parseLexicalOrExpression(p: State, context: Context, position: Position): Statement {
  const kind = declarationAhead(p, context);
  if (kind === null) return parseExpressionOrLabel(p, context, position);
  if (position >= Position.Labelled) {
    const endsAtNewline = kind === "let" && peek(p, true) === Token.End && peek(p, false) !== Token.LeftBracket;
    if (endsAtNewline) return parseExpressionOrLabel(p, context, position);
    failHere(p, "Lexical declaration cannot appear in a single-statement context");
  }
  if (position === Position.ListWithoutUsing && isUsing(kind)) {
    failHere(p, "Using declarations are not allowed at the top level of a script or directly in a switch clause");
  }
  return parseVariableStatement(p, context, kind);
}

function parseFunctionStatement(p: State, context: Context, position: Position): Statement {
  if (position >= Position.Labelled) {
    if (context & Context.Strict)
      failHere(p, "In strict mode code, functions can only be declared at top level or inside a block.");
    if (position === Position.Body) {
      failHere(
        p,
        "In non-strict mode code, functions can only be declared at top level, inside a block, or as the body of an if statement.",
      );
    }
    if (peek(p, false) === Token.Star)
      failHere(p, "Generators can only be declared at the top level or inside a block.");
  }
  if (position === Position.Branch) openScope(p, ScopeKind.Block, p.start);
  const node = parseFunctionDeclaration(p, context, p.start, false, false);
  if (position === Position.Branch) closeScope(p);
  return node;
}

function parseExpressionOrLabel(p: State, context: Context, position: Position): Statement {
  const { start, name } = p;
  const expression = parseExpression(p, context);
  if (p.token !== Token.Colon || expression.type !== "Identifier" || expression.start !== start) {
    return { type: "ExpressionStatement", start, end: endStatement(p), expression };
  }
  bindUses(name, start);
  return parseLabelled(p, context, position, expression);
}

function findLabel(p: State, name: string): Label | null {
  let label = p.labels;
  while (label !== null && label.name !== name) label = label.outer;
  return label;
}

function parseLabelled(p: State, context: Context, position: Position, label: Identifier): Statement {
  const { name, start } = label;
  const outer = p.labels;
  if (findLabel(p, name) !== null) failAt(label, `Label '${name}' has already been declared`);
  next(p);
  for (let each = outer; each !== null && each.statementStart === start; each = each.outer)
    each.statementStart = p.start;
  const isLoop = p.token === Token.For || p.token === Token.While || p.token === Token.Do;
  p.labels = { name, outer, statementStart: p.start, isLoop };
  for (let each = outer; each !== null && each.statementStart === p.start; each = each.outer) each.isLoop = isLoop;
  const body = parseStatement(p, context, position <= Position.Labelled ? Position.Labelled : Position.Body);
  p.labels = outer;
  return { type: "LabeledStatement", start, end: p.lastEnd, body, label };
}

function parseJump(p: State, context: Context): Statement {
  const { start, end } = p;
  const isBreak = p.token === Token.Break;
  next(p);
  const label = isIdentifier(p.token) && !p.newline ? parseIdentifier(p, context) : null;
  if (label !== null) {
    const target = findLabel(p, label.name);
    if (target === null) failAt(label, `Undefined label '${label.name}'`);
    if (!isBreak && !target.isLoop)
      failAt(label, `Illegal continue statement: '${label.name}' does not denote an iteration statement`);
  } else if (!(context & (isBreak ? Context.Break : Context.Continue))) {
    fail(
      isBreak ? "Illegal break statement" : "Illegal continue statement: no surrounding iteration statement",
      start,
      end,
    );
  }
  return { type: isBreak ? "BreakStatement" : "ContinueStatement", start, end: endStatement(p), label };
}

function parseBlock(p: State, context: Context, kind: ScopeKind): BlockStatement {
  const start = p.start;
  openScope(p, kind, start);
  expect(p, Token.LeftBrace);
  const body = parseStatementList(p, context, []);
  closeScope(p);
  expect(p, Token.RightBrace);
  return { type: "BlockStatement", start, end: p.lastEnd, body };
}

/** A keyword and the parenthesized expression after it. */
function parseHead(p: State, context: Context): Expression {
  next(p);
  expect(p, Token.LeftParen);
  const expression = parseExpression(p, context);
  expect(p, Token.RightParen);
  return expression;
}

/** Reads a chain of `else if` in a loop, so that its length is no depth. */
function parseIf(p: State, context: Context): IfStatement {
  const first = parseIfClause(p, context);
  let last = first;
  while (last.alternate === null && eat(p, Token.Else)) {
    if (p.token === Token.If) last = last.alternate = parseIfClause(p, context);
    else last.alternate = parseStatement(p, context, Position.Branch);
  }
  for (let each = first; each !== last; each = each.alternate as IfStatement) each.end = p.lastEnd;
  last.end = p.lastEnd;
  return first;
}

function parseIfClause(p: State, context: Context): IfStatement {
  const start = p.start;
  const test = parseHead(p, context);
  const consequent = parseStatement(p, context, Position.Branch);
  return { type: "IfStatement", start, end: 0, test, consequent, alternate: null };
}

export function parseLoopBody(p: State, context: Context): Statement {
  return parseStatement(p, context | Context.Break | Context.Continue, Position.Body);
}

function parseWhile(p: State, context: Context): Statement {
  const start = p.start;
  const test = parseHead(p, context);
  const body = parseLoopBody(p, context);
  return { type: "WhileStatement", start, end: p.lastEnd, test, body };
}

function parseDoWhile(p: State, context: Context): Statement {
  const start = p.start;
  next(p);
  const body = parseLoopBody(p, context);
  if (p.token !== Token.While) unexpected(p);
  const test = parseHead(p, context);
  eat(p, Token.Semicolon);
  return { type: "DoWhileStatement", start, end: p.lastEnd, body, test };
}

function parseWith(p: State, context: Context): Statement {
  const start = p.start;
  if (context & Context.Strict) failHere(p, "Strict mode code may not include a with statement");
  const object = parseHead(p, context);
  const body = parseStatement(p, context, Position.Body);
  return { type: "WithStatement", start, end: p.lastEnd, object, body };
}

function parseReturn(p: State, context: Context): Statement {
  const start = p.start;
  if (!(context & Context.Return)) failHere(p, "Illegal return statement");
  next(p);
  const argument = atStatementEnd(p) ? null : parseExpression(p, context);
  return { type: "ReturnStatement", start, end: endStatement(p), argument };
}

function parseThrow(p: State, context: Context): Statement {
  const start = p.start;
  next(p);
  if (p.newline) fail("Illegal newline after throw", start, p.lastEnd);
  const argument = parseExpression(p, context);
  return { type: "ThrowStatement", start, end: endStatement(p), argument };
}

function parseSwitch(p: State, context: Context): Statement {
  const start = p.start;
  const discriminant = parseHead(p, context);
  const cases: SwitchCase[] = [];
  let hasDefault = false;
  openScope(p, ScopeKind.Block, p.start);
  expect(p, Token.LeftBrace);
  while (p.token !== Token.RightBrace) {
    const clauseStart = p.start;
    let test: Expression | null = null;
    if (eat(p, Token.Case)) test = parseExpression(p, context);
    else {
      if (hasDefault && p.token === Token.Default) failHere(p, "More than one default clause in switch statement");
      hasDefault = true;
      expect(p, Token.Default);
    }
    expect(p, Token.Colon);
    const consequent = parseStatementList(p, context | Context.Break, [], Position.ListWithoutUsing);
    cases.push({ type: "SwitchCase", start: clauseStart, end: p.lastEnd, consequent, test });
  }
  closeScope(p);
  next(p);
  return { type: "SwitchStatement", start, end: p.lastEnd, discriminant, cases };
}

function parseTry(p: State, context: Context): Statement {
  const start = p.start;
  next(p);
  const block = parseBlock(p, context, ScopeKind.Block);
  const handler = p.token === Token.Catch ? parseCatch(p, context) : null;
  const finalizer = eat(p, Token.Finally) ? parseBlock(p, context, ScopeKind.Block) : null;
  if (handler === null && finalizer === null) failHere(p, "Missing catch or finally after try");
  return { type: "TryStatement", start, end: p.lastEnd, block, handler, finalizer };
}

function parseCatch(p: State, context: Context): CatchClause {
  const start = p.start;
  openScope(p, ScopeKind.Block, start);
  next(p);
  let param: Pattern | null = null;
  if (eat(p, Token.LeftParen)) {
    param = parseBindingTarget(p, context, isIdentifier(p.token) ? BindingKind.SimpleCatch : BindingKind.Lexical);
    expect(p, Token.RightParen);
  }
  const body = parseBlock(p, context, ScopeKind.CatchBody);
  closeScope(p);
  return { type: "CatchClause", start, end: p.lastEnd, param, body };
}
