// Variable declarations, and the `for` loops whose heads may be one.
import { next, peek } from "../scanner/scanner.ts";
import { isIdentifier, Token } from "../scanner/tokens.ts";
import { BindingKind, closeScope, openScope, ScopeKind } from "../scopes.ts";
import { Context, type State, Usage } from "../state.ts";
import type { AssignmentTarget, Expression, Statement, VariableDeclaration, VariableDeclarator } from "../types.ts";
import { at, eat, endStatement, expect, failAt, failHere, unexpected } from "./cursor.ts";
import { parseAssignment, parseExpression } from "./expressions.ts";
import { parseBindingTarget, toAssignmentTarget } from "./patterns.ts";
import { parseLoopBody } from "./statements.ts";

type Kind = VariableDeclaration["kind"];

/** The kind of the declaration that starts here, if one does: `let`, `using` and `await` can also start expressions. */
export function declarationAhead(p: State, context: Context): Kind | null {
  switch (p.token) {
    case Token.Var:
      return "var";
    case Token.Const:
      return "const";
    case Token.Let: {
      const following = peek(p, false);
      const binds = isIdentifier(following) || following === Token.LeftBracket || following === Token.LeftBrace;
      return binds || following === Token.EscapedKeyword ? "let" : null;
    }
    case Token.Using:
      return isIdentifier(peek(p, true)) ? "using" : null;
    case Token.Await:
      return context & Context.Await && peek(p, true) === Token.Using && isIdentifier(peek(p, true, 2))
        ? "await using"
        : null;
    default:
      return null;
  }
}

export function parseVariableStatement(p: State, context: Context, kind: Kind): VariableDeclaration {
  const node = parseDeclaration(p, context, kind);
  node.end = endStatement(p);
  return node;
}

function parseDeclaration(p: State, context: Context, kind: Kind): VariableDeclaration {
  const start = p.start;
  if (kind === "await using") {
    p.usage |= Usage.AwaitExpression;
    next(p);
  }
  next(p);
  const declarations = [parseDeclarator(p, context, kind)];
  while (eat(p, Token.Comma)) declarations.push(parseDeclarator(p, context, kind));
  return { type: "VariableDeclaration", start, end: p.lastEnd, declarations, kind };
}

function parseDeclarator(p: State, context: Context, kind: Kind): VariableDeclarator {
  const start = p.start;
  const isPattern = p.token === Token.LeftBracket || p.token === Token.LeftBrace;
  if (isPattern && isUsing(kind)) failHere(p, "Using declarations may not have binding patterns");
  const id = parseBindingTarget(p, context, kind === "var" ? BindingKind.Var : BindingKind.LetOrConst);
  let init: Expression | null = null;
  if (eat(p, Token.Assign)) {
    if (p.scope.kind === ScopeKind.Top) p.storedStart = p.start;
    init = parseAssignment(p, context);
  } else if (isPattern || (kind !== "var" && kind !== "let")) {
    const isLoopTarget = context & Context.NoIn && (p.token === Token.In || p.token === Token.Of);
    if (!isLoopTarget) failAt(id, `Missing initializer in ${isPattern ? "destructuring" : kind} declaration`);
  }
  return { type: "VariableDeclarator", start, end: p.lastEnd, id, init };
}

export function isUsing(kind: Kind): boolean {
  return kind === "using" || kind === "await using";
}

export function parseFor(p: State, context: Context): Statement {
  const start = p.start;
  next(p);
  const isAwait = (context & Context.Await) !== 0 && eat(p, Token.Await);
  openScope(p, ScopeKind.Block, start);
  expect(p, Token.LeftParen);

  const firstToken = p.token;
  let kind = declarationAhead(p, context);
  if (kind === "using" && peek(p, false) === Token.Of && peek(p, false, 2) !== Token.Assign) kind = null;
  let init: VariableDeclaration | Expression | null = null;
  if (kind !== null) init = parseDeclaration(p, context | Context.NoIn, kind);
  else if (firstToken !== Token.Semicolon) init = parseExpression(p, context | Context.NoIn);

  let node: Statement;
  if (init !== null && (p.token === Token.Of || (p.token === Token.In && !isAwait))) {
    const isOf = p.token === Token.Of;
    if (isOf && kind === null) {
      if (firstToken === Token.Let) failAt(init, "The left-hand side of a for-of loop may not be 'let'.");
      if (firstToken === Token.Async && !isAwait && init.type === "Identifier") {
        failAt(init, "The left-hand side of a for-of loop may not be 'async'.");
      }
    }
    const left = toLoopTarget(p, context, init, isOf);
    next(p);
    const right = isOf ? parseAssignment(p, context) : parseExpression(p, context);
    expect(p, Token.RightParen);
    const body = parseLoopBody(p, context);
    node = isOf
      ? { type: "ForOfStatement", start, end: p.lastEnd, await: isAwait, left, right, body }
      : { type: "ForInStatement", start, end: p.lastEnd, left, right, body };
  } else {
    if (isAwait) unexpected(p);
    expect(p, Token.Semicolon);
    const test = at(p, Token.Semicolon) ? null : parseExpression(p, context);
    expect(p, Token.Semicolon);
    const update = at(p, Token.RightParen) ? null : parseExpression(p, context);
    expect(p, Token.RightParen);
    const body = parseLoopBody(p, context);
    node = { type: "ForStatement", start, end: p.lastEnd, init, test, update, body };
  }
  closeScope(p);
  return node;
}

function toLoopTarget(
  p: State,
  context: Context,
  head: VariableDeclaration | Expression,
  isOf: boolean,
): VariableDeclaration | AssignmentTarget {
  if (head.type !== "VariableDeclaration")
    return toAssignmentTarget(p, context, head, "Invalid left-hand side in for-loop");
  const loop = isOf ? "for-of" : "for-in";
  if (head.declarations.length > 1) failAt(head, `Invalid left-hand side in ${loop} loop: Must have a single binding.`);
  if (!isOf && isUsing(head.kind)) failAt(head, "Invalid 'using' in for-in loop");
  const { id, init } = head.declarations[0];
  const allowedByAnnexB = !isOf && head.kind === "var" && id.type === "Identifier" && !(context & Context.Strict);
  if (init !== null && !allowedByAnnexB) failAt(id, `${loop} loop variable declaration may not have an initializer.`);
  return head;
}
