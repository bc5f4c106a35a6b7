// Primary expressions, among them the parenthesized lists that may turn out to be an arrow's parameters.
import { next, peek } from "../scanner/scanner.ts";
import { isIdentifier, Token } from "../scanner/tokens.ts";
import { recordUse } from "../scopes.ts";
import { Context, Depth, type State, Usage } from "../state.ts";
import type { Expression, Identifier, SpreadElement, Super } from "../types.ts";
import { parseClass } from "./classes.ts";
import { at, eat, expect, failAt, failHere, failTooDeep, unexpected } from "./cursor.ts";
import {
  finishCall,
  parseArguments,
  parseAssignment,
  parseElement,
  parseExpression,
  parseSubscripts,
} from "./expressions.ts";
import { parseArrow, parseFunctionExpression } from "./functions.ts";
import { checkNotReserved, noteReference, parseIdentifier, parseIdentifierName } from "./identifiers.ts";
import { parseArray, parseLiteral, parseObject, parseRegExp, parseTemplate } from "./literals.ts";
import { restrict } from "./patterns.ts";

export function parsePrimary(p: State, context: Context): Expression {
  const { token, start, end } = p;
  if (token >= Token.Identifier && token <= Token.Await && token !== Token.Async) {
    const name = p.name;
    const node: Identifier = { type: "Identifier", start, end, name: name.text };
    next(p);
    if (p.token === Token.Arrow && p.assignmentStart === start) {
      checkNotReserved(p, context, name, start, end);
      return parseArrow(p, context, start, [node], false, Usage.None);
    }
    if (token !== Token.Identifier) noteReference(p, context, name, node);
    else if (p.lazy) recordUse(p, name, start);
    return node;
  }
  switch (token) {
    case Token.This:
      p.usage |= Usage.This;
      next(p);
      return { type: "ThisExpression", start, end };
    case Token.String:
    case Token.Number:
    case Token.BigInt:
    case Token.Null:
    case Token.True:
    case Token.False:
      return parseLiteral(p, context, !p.discarding);
    case Token.LeftParen:
      return parseParenthesized(p, context);
    case Token.Function:
      return parseFunctionExpression(p, context, start, false);
    case Token.LeftBrace:
      return parseObject(p, context & ~Context.NoIn);
    case Token.LeftBracket:
      return parseArray(p, context & ~Context.NoIn);
    case Token.New:
      return parseNew(p, context);
    case Token.Slash:
    case Token.SlashAssign:
      return parseRegExp(p);
    case Token.Template:
      return parseTemplate(p, context & ~Context.NoIn, false);
    case Token.Async:
      return parseAsync(p, context);
    case Token.Class:
      return parseClass(p, context & ~Context.NoIn, "ClassExpression", false);
    case Token.Super:
      return parseSuper(p, context & ~Context.NoIn, true);
    case Token.Import:
      return parseImportExpression(p, context & ~Context.NoIn, true);
    case Token.Percent:
      return parseNative(p);
    default:
      unexpected(p);
  }
}

function parseNative(p: State): Identifier {
  const { start, options } = p;
  if (!options.isNative && !p.reparsing) unexpected(p);
  next(p);
  const { name, end } = parseIdentifierName(p);
  if (!p.reparsing && !options.isNative!(name)) failAt({ start, end }, `${name} is not defined`);
  if (!at(p, Token.LeftParen)) unexpected(p);
  return { type: "Identifier", start, end, name: `%${name}` };
}

function parseParenthesized(p: State, outer: Context): Expression {
  const context = outer & ~Context.NoIn;
  const { start, usage: outerUsage } = p;
  const canBeArrow = p.assignmentStart === start;
  const wasEager = p.eagerStart === start;
  p.usage = Usage.None;
  p.useFloor = start;
  next(p);
  const innerStart = p.start;
  p.eagerStart = innerStart;

  const items: (Expression | SpreadElement)[] = at(p, Token.RightParen) ? [] : [parseElement(p, context)];
  let innerEnd = p.lastEnd;
  while (eat(p, Token.Comma) && !at(p, Token.RightParen)) {
    items.push(parseElement(p, context));
    innerEnd = p.lastEnd;
  }
  const close = p.start;
  const isExpression = items.length > 0 && p.lastEnd === innerEnd;
  expect(p, Token.RightParen);
  const usage = p.usage;
  p.usage |= outerUsage;
  if (canBeArrow && p.token === Token.Arrow) {
    if (wasEager) p.eagerStart = start;
    return parseArrow(p, outer, start, items, false, usage);
  }

  if (!isExpression) failAt({ start: close, end: close + 1 }, "Unexpected token ')'");
  for (let index = 0; index < items.length; index++) {
    if (items[index].type === "SpreadElement") failAt(items[index], "Unexpected token '...'");
  }
  const expressions = items as Expression[];
  if (expressions.length > 1) return { type: "SequenceExpression", start: innerStart, end: innerEnd, expressions };
  const expression = expressions[0];
  const type = expression.type;
  if (
    type === "Identifier" ||
    type === "AssignmentExpression" ||
    type === "ObjectExpression" ||
    type === "ArrayExpression"
  ) {
    restrict(p, expression.start);
  }
  return expression;
}

/** `async` starts a function, an arrow or a call, or is just a name. */
function parseAsync(p: State, context: Context): Expression {
  const { start, name } = p;
  const canBeArrow = p.assignmentStart === start;
  const wasEager = p.eagerStart === start;
  const node = parseIdentifierName(p);
  if (!p.newline) {
    if (p.token === Token.Function) return parseFunctionExpression(p, context, start, true);
    if (canBeArrow && p.token === Token.Arrow) return parseArrow(p, context, start, [node], false, Usage.None);
    if (canBeArrow && isIdentifier(p.token) && peek(p, false) === Token.Arrow) {
      return parseArrow(p, context, start, [parseIdentifier(p, context | Context.Await)], true, Usage.None);
    }
    if (canBeArrow && p.token === Token.LeftParen) {
      const outerUsage = p.usage;
      p.usage = Usage.None;
      p.useFloor = start;
      const items = parseArguments(p, context & ~Context.NoIn);
      const usage = p.usage;
      p.usage |= outerUsage;
      if (wasEager) p.eagerStart = start;
      if (at(p, Token.Arrow)) return parseArrow(p, context, start, items, true, usage);
      // Recorded as if it came last, since references are kept in the order of their offsets.
      noteReference(p, context, name, { ...node, start: p.lastEnd - 1 });
      return finishCall(p, start, node, items, false);
    }
  }
  noteReference(p, context, name, node);
  return node;
}

function parseNew(p: State, context: Context): Expression {
  const start = p.start;
  const meta = parseIdentifierName(p);
  if (eat(p, Token.Dot)) {
    if (p.token !== Token.Target) unexpected(p);
    if (!(context & Context.NewTarget)) failAt({ start, end: p.end }, "new.target expression is not allowed here");
    p.usage |= Usage.NewTarget;
    const property = parseIdentifierName(p);
    return { type: "MetaProperty", start, end: p.lastEnd, meta, property };
  }
  p.depthLeft -= Depth.Level;
  if (p.depthLeft < 0) failTooDeep(p);
  const calleeStart = p.start;
  const inner = context & ~Context.NoIn;
  let callee: Expression;
  if (p.token === Token.Super) callee = parseSuper(p, inner, false);
  else if (p.token === Token.Import) callee = parseImportExpression(p, inner, false);
  else callee = parsePrimary(p, inner);
  callee = parseSubscripts(p, inner, callee, calleeStart, false);
  p.depthLeft += Depth.Level;
  const args = p.token === Token.LeftParen ? parseArguments(p, inner) : [];
  return { type: "NewExpression", start, end: p.lastEnd, callee, arguments: args };
}

function parseSuper(p: State, context: Context, allowCall: boolean): Expression {
  const start = p.start;
  const object: Super = { type: "Super", start, end: p.end };
  next(p);
  if (p.token === Token.LeftParen && allowCall && context & Context.SuperCall) {
    p.usage |= Usage.SuperCall | Usage.This | Usage.NewTarget;
    return finishCall(p, start, object, parseArguments(p, context), false);
  }
  const computed = p.token === Token.LeftBracket;
  if (!(context & Context.SuperProperty) || (!computed && p.token !== Token.Dot))
    failAt(object, "'super' keyword unexpected here");
  p.usage |= Usage.SuperProperty | Usage.This;
  next(p);
  if (!computed && at(p, Token.PrivateName)) failHere(p, "Unexpected private field");
  const property = computed ? parseExpression(p, context) : parseIdentifierName(p);
  if (computed) expect(p, Token.RightBracket);
  return { type: "MemberExpression", start, end: p.lastEnd, object, property, computed, optional: false };
}

function parseImportExpression(p: State, context: Context, allowCall: boolean): Expression {
  const start = p.start;
  const meta = parseIdentifierName(p);
  if (eat(p, Token.Dot)) {
    if (p.token !== Token.Meta) unexpected(p);
    if (!p.module) failAt({ start, end: p.end }, "Cannot use 'import.meta' outside a module");
    const property = parseIdentifierName(p);
    return { type: "MetaProperty", start, end: p.lastEnd, meta, property };
  }
  if (p.token !== Token.LeftParen && !p.module) failAt(meta, "Cannot use import statement outside a module");
  if (!allowCall) failAt(meta, "Cannot use new with import");
  expect(p, Token.LeftParen);
  const source = parseAssignment(p, context);
  let options: Expression | null = null;
  if (eat(p, Token.Comma) && p.token !== Token.RightParen) {
    options = parseAssignment(p, context);
    eat(p, Token.Comma);
  }
  expect(p, Token.RightParen);
  return { type: "ImportExpression", start, end: p.lastEnd, source, options };
}
