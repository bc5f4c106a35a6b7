// Operators, from the comma down to member access.
import { next } from "../scanner/scanner.ts";
import { operatorText, precedence, Token } from "../scanner/tokens.ts";
import { Context, Depth, fail, type State, Usage } from "../state.ts";
import type {
  AssignmentOperator,
  BinaryOperator,
  CallExpression,
  Expression,
  LogicalOperator,
  MemberExpression,
  PrivateIdentifier,
  SpreadElement,
  Super,
  UnaryOperator,
} from "../types.ts";
import { at, eat, expect, failAt, failHere, failTooDeep, unexpected } from "./cursor.ts";
import { parseIdentifierName, parsePrivateReference } from "./identifiers.ts";
import { parseTemplate } from "./literals.ts";
import { checkSimpleTarget, restrict, toAssignmentTarget } from "./patterns.ts";
import { parsePrimary } from "./primaries.ts";

export function parseExpression(p: State, context: Context): Expression {
  const start = p.start;
  const first = parseAssignment(p, context);
  if (p.token !== Token.Comma) return first;
  const expressions = [first];
  while (eat(p, Token.Comma)) expressions.push(parseAssignment(p, context));
  return { type: "SequenceExpression", start, end: p.lastEnd, expressions };
}

export function parseAssignment(p: State, context: Context): Expression {
  p.depthLeft -= Depth.Level;
  if (p.depthLeft < 0) failTooDeep(p);
  const start = p.start;
  p.assignmentStart = start;
  let expression: Expression;
  if (p.token === Token.Yield && context & Context.Yield) expression = parseYield(p, context);
  else {
    expression = parseUnary(p, context, 0);
    if (p.token >= Token.Plus && p.lastEnd !== p.arrowEnd) expression = parseOperators(p, context, expression, start);
  }
  p.depthLeft += Depth.Level;
  return expression;
}

function parseTail(p: State, context: Context): Expression {
  p.depthLeft += Depth.Level - Depth.Tail;
  const expression = parseAssignment(p, context);
  p.depthLeft -= Depth.Level - Depth.Tail;
  return expression;
}

/** Parses the assignment, binary and conditional operators that follow a first operand. */
function parseOperators(p: State, context: Context, first: Expression, start: number): Expression {
  const token = p.token;
  if (token >= Token.Assign && token <= Token.CoalesceAssign) {
    const message = "Invalid left-hand side in assignment";
    const left =
      token === Token.Assign
        ? toAssignmentTarget(p, context, first, message)
        : checkSimpleTarget(p, context, first, token < Token.AndAssign, message);
    next(p);
    const right = parseTail(p, context);
    const operator = operatorText[token] as AssignmentOperator;
    return { type: "AssignmentExpression", start, end: p.lastEnd, operator, left, right };
  }
  const test = precedence[token] === 0 ? first : parseBinary(p, context, first, start, 0);
  if (p.token !== Token.Question) {
    if (p.token >= Token.Assign && p.token <= Token.CoalesceAssign)
      failAt(test, "Invalid left-hand side in assignment");
    return test;
  }
  next(p);
  const consequent = parseAssignment(p, context & ~Context.NoIn);
  expect(p, Token.Colon);
  const alternate = parseTail(p, context);
  return { type: "ConditionalExpression", start, end: p.lastEnd, test, consequent, alternate };
}

/** Takes the operators that bind tighter than `floor`. It recurses once per level of precedence, and for `**`. */
function parseBinary(p: State, context: Context, first: Expression, start: number, floor: number): Expression {
  let left = first;
  let previous = Token.End;
  for (;;) {
    const token = p.token;
    const level = precedence[token];
    if (level <= floor || (token === Token.In && context & Context.NoIn)) return left;
    const isLogical = token >= Token.And && token <= Token.Coalesce;
    if (isLogical) {
      if (previous !== Token.End && (previous === Token.Coalesce) !== (token === Token.Coalesce)) unexpected(p);
      previous = token;
    }
    next(p);
    // `**` groups to the right, and `??` must not take an `&&` as its operand.
    const rightFloor = token === Token.Power ? level - 1 : token === Token.Coalesce ? level + 1 : level;
    const rightStart = p.start;
    let right = parseUnary(p, context, rightFloor);
    if (precedence[p.token] > rightFloor) {
      p.depthLeft -= Depth.Level;
      if (p.depthLeft < 0) failTooDeep(p);
      right = parseBinary(p, context, right, rightStart, rightFloor);
      p.depthLeft += Depth.Level;
    }
    const operator = operatorText[token];
    left = isLogical
      ? { type: "LogicalExpression", start, end: p.lastEnd, left, operator: operator as LogicalOperator, right }
      : { type: "BinaryExpression", start, end: p.lastEnd, left, operator: operator as BinaryOperator, right };
  }
}

/** `floor` is the precedence of the operator on the left, which decides whether `#x in` may stand here. */
function parseUnary(p: State, context: Context, floor: number): Expression {
  const { token, start } = p;
  if (token !== Token.Identifier) {
    if (token >= Token.Increment && token <= Token.Minus) return parsePrefix(p, context);
    if (token >= Token.Await && token <= Token.Delete && (token !== Token.Await || context & Context.Await)) {
      return parsePrefix(p, context);
    }
    if (token === Token.PrivateName) return parsePrivateOperand(p, context, floor);
  }
  const primary = parsePrimary(p, context);
  if (p.token < Token.Dot || p.token > Token.Decrement || p.lastEnd === p.arrowEnd) return primary;
  const argument = parseSubscripts(p, context, primary, start, true);
  if ((p.token !== Token.Increment && p.token !== Token.Decrement) || p.newline) return argument;
  checkSimpleTarget(p, context, argument, true, "Invalid left-hand side expression in postfix operation");
  const operator = p.token === Token.Increment ? "++" : "--";
  next(p);
  return { type: "UpdateExpression", start, end: p.lastEnd, operator, prefix: false, argument };
}

/** The result is sure to become the left side of an `in`, the one place where the tree allows it. */
function parsePrivateOperand(p: State, context: Context, floor: number): Expression {
  const node = parsePrivateReference(p);
  if (p.token !== Token.In || context & Context.NoIn || floor >= precedence[Token.In]) {
    failAt(node, `Unexpected identifier '#${node.name}'`);
  }
  return node as Expression | PrivateIdentifier as Expression;
}

function parsePrefix(p: State, context: Context): Expression {
  const { token, start } = p;
  p.depthLeft -= Depth.Level;
  if (p.depthLeft < 0) failTooDeep(p);
  next(p);
  if (token === Token.Not) p.eagerStart = p.start;
  const argument = parseUnary(p, context, precedence[Token.Power]);
  const end = p.lastEnd;
  p.depthLeft += Depth.Level;
  if (token <= Token.Decrement) {
    checkSimpleTarget(p, context, argument, true, "Invalid left-hand side expression in prefix operation");
    return {
      type: "UpdateExpression",
      start,
      end,
      operator: token === Token.Increment ? "++" : "--",
      prefix: true,
      argument,
    };
  }
  if (p.token === Token.Power) {
    fail(
      "Unary operator used immediately before exponentiation expression. Parenthesis must be used to disambiguate operator precedence",
      start,
      p.end,
    );
  }
  if (token === Token.Await) {
    p.usage |= Usage.AwaitExpression;
    return { type: "AwaitExpression", start, end, argument };
  }
  if (token === Token.Delete) checkDelete(context, argument);
  return {
    type: "UnaryExpression",
    start,
    end,
    operator: operatorText[token] as UnaryOperator,
    prefix: true,
    argument,
  };
}

function checkDelete(context: Context, argument: Expression): void {
  if (argument.type === "Identifier" && context & Context.Strict) {
    failAt(argument, "Delete of an unqualified identifier in strict mode.");
  }
  const target = argument.type === "ChainExpression" ? argument.expression : argument;
  if (target.type === "MemberExpression" && target.property.type === "PrivateIdentifier") {
    failAt(target.property, "Private fields can not be deleted");
  }
}

function parseYield(p: State, context: Context): Expression {
  const start = p.start;
  p.usage |= Usage.YieldExpression;
  next(p);
  const delegate = !p.newline && eat(p, Token.Star);
  const isBare = !delegate && (p.newline || p.token <= Token.RightBrace || p.token === Token.In);
  const argument = isBare ? null : parseAssignment(p, context);
  return { type: "YieldExpression", start, end: p.lastEnd, delegate, argument };
}

/** Parses member accesses, tagged templates and, unless this is the operand of `new`, calls. */
export function parseSubscripts(
  p: State,
  outer: Context,
  base: Expression,
  start: number,
  allowCalls: boolean,
): Expression {
  const context = outer & ~Context.NoIn;
  let object = base;
  let isChain = false;
  for (;;) {
    let token = p.token;
    if (token < Token.Dot || token > Token.Template) break;
    const optional = token === Token.QuestionDot;
    if (optional) {
      if (!allowCalls) failHere(p, "Invalid optional chain from new expression");
      isChain = true;
      next(p);
      token =
        p.token >= Token.LeftParen && p.token <= Token.Template && p.token !== Token.QuestionDot ? p.token : Token.Dot;
    }
    if (token === Token.Dot) {
      if (!optional) next(p);
      const property = at(p, Token.PrivateName) ? parsePrivateReference(p) : parseIdentifierName(p);
      object = { type: "MemberExpression", start, end: p.lastEnd, object, property, computed: false, optional };
    } else if (token === Token.LeftParen) {
      if (!allowCalls) break;
      object = finishCall(p, start, object, parseArguments(p, context, !p.discarding), optional);
    } else if (token === Token.LeftBracket) {
      next(p);
      const property = parseExpression(p, context);
      expect(p, Token.RightBracket);
      object = { type: "MemberExpression", start, end: p.lastEnd, object, property, computed: true, optional };
    } else {
      if (isChain) failHere(p, "Invalid tagged template on optional chain");
      const quasi = parseTemplate(p, context, true);
      object = { type: "TaggedTemplateExpression", start, end: p.lastEnd, tag: object, quasi };
    }
  }
  if (!isChain) return object;
  return { type: "ChainExpression", start, end: p.lastEnd, expression: object as MemberExpression | CallExpression };
}

export function finishCall(
  p: State,
  start: number,
  callee: Expression | Super,
  args: (Expression | SpreadElement)[],
  optional: boolean,
): CallExpression {
  if (p.sawEval && !optional && callee.type === "Identifier" && callee.name === "eval") p.usage |= Usage.Eval;
  return { type: "CallExpression", start, end: p.lastEnd, callee, arguments: args, optional };
}

/** Without `needsAll`, only the first is kept. */
export function parseArguments(p: State, context: Context, needsAll = true): (Expression | SpreadElement)[] {
  next(p);
  if (eat(p, Token.RightParen)) return [];
  // Most lists have one item, and an array that starts empty grows to seventeen.
  const items = [parseElement(p, context)];
  while (eat(p, Token.Comma) && p.token !== Token.RightParen) {
    const item = parseElement(p, context);
    if (needsAll) items.push(item);
  }
  if (p.token !== Token.RightParen) failHere(p, "missing ) after argument list");
  next(p);
  return items;
}

/** An item of a list that allows spread. */
export function parseElement(p: State, context: Context): Expression | SpreadElement {
  if (p.token !== Token.Ellipsis) return parseAssignment(p, context);
  const start = p.start;
  next(p);
  const argument = parseAssignment(p, context);
  if (at(p, Token.Comma)) restrict(p, start);
  return { type: "SpreadElement", start, end: p.lastEnd, argument };
}
