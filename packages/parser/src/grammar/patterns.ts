// Patterns: parsed as such in declarations, and converted from expressions before `=` and `=>`.
import { intern } from "../scanner/names.ts";
import { next } from "../scanner/scanner.ts";
import { Token } from "../scanner/tokens.ts";
import { BindingKind, declare } from "../scopes.ts";
import { Context, Depth, type State } from "../state.ts";
import type {
  AssignmentProperty,
  AssignmentTarget,
  Expression,
  Pattern,
  RestElement,
  SpreadElement,
} from "../types.ts";
import { at, eat, expect, failAt, failHere, failTooDeep, unexpected } from "./cursor.ts";
import { parseAssignment } from "./expressions.ts";
import {
  checkNotReserved,
  checkStrictBinding,
  parseBindingIdentifier,
  STRICT_EVAL_OR_ARGUMENTS,
} from "./identifiers.ts";
import { parsePropertyKey } from "./literals.ts";

const INVALID_TARGET = "Invalid destructuring assignment target";
const REST_NOT_LAST = "Rest element must be last element";

/** Notes what the tree does not show: that the node at `start` is in parentheses, or is a spread before a comma. */
export function restrict(p: State, start: number): void {
  p.restricted ??= new Set();
  p.restricted.add(start);
}

function isRestricted(p: State, node: { start: number }): boolean {
  return p.restricted?.has(node.start) === true;
}

/** Checks the operand of an operator that cannot destructure. Annex B lets sloppy code assign to most calls. */
export function checkSimpleTarget(
  p: State,
  context: Context,
  node: Expression,
  allowCall: boolean,
  message: string,
): AssignmentTarget {
  const type = node.type;
  if (type === "MemberExpression") return node;
  if (type === "Identifier") {
    const strict = context & Context.Strict;
    if (strict && (node.name === "eval" || node.name === "arguments")) failAt(node, STRICT_EVAL_OR_ARGUMENTS);
    if (p.lazy) (p.name.text === node.name ? p.name : intern(p, node.name)).use!.assigned = true;
    return node;
  }
  if (type === "CallExpression" && allowCall && !(context & Context.Strict)) return node;
  failAt(node, message);
}

/** The left side of `=`, `in` or `of`. */
export function toAssignmentTarget(p: State, context: Context, node: Expression, message: string): AssignmentTarget {
  const type = node.type;
  const isPattern = (type === "ObjectExpression" || type === "ArrayExpression") && node.end === p.lastEnd;
  return isPattern ? toPattern(p, context, node) : checkSimpleTarget(p, context, node, true, message);
}

function toPattern(p: State, context: Context, node: Expression): Pattern {
  const { start, end } = node;
  if (node.type === "ArrayExpression" && !isRestricted(p, node)) {
    const elements = node.elements.map((element) => element && toPatternElement(p, context, element));
    return { type: "ArrayPattern", start, end, elements };
  }
  if (node.type === "ObjectExpression" && !isRestricted(p, node)) {
    p.coverErrors?.delete(start);
    const properties = node.properties.map((property): AssignmentProperty | RestElement => {
      if (property.type === "Property") return { ...property, value: toPatternElement(p, context, property.value) };
      if (property.argument.type === "ArrayExpression" || property.argument.type === "ObjectExpression") {
        failAt(property.argument, "`...` must be followed by an assignable reference in assignment contexts");
      }
      return toPatternElement(p, context, property) as RestElement;
    });
    return { type: "ObjectPattern", start, end, properties };
  }
  return checkSimpleTarget(p, context, node, false, INVALID_TARGET) as Pattern;
}

function toPatternElement(p: State, context: Context, node: Expression | SpreadElement | Pattern): Pattern {
  const { start, end } = node;
  if (node.type === "AssignmentPattern") return node;
  if (node.type === "SpreadElement") {
    if (isRestricted(p, node)) failAt(node, REST_NOT_LAST);
    return { type: "RestElement", start, end, argument: toPattern(p, context, node.argument) };
  }
  if (node.type === "AssignmentExpression" && node.operator === "=" && !isRestricted(p, node)) {
    if (node.left.type === "CallExpression") failAt(node.left, INVALID_TARGET);
    return { type: "AssignmentPattern", start, end, left: node.left, right: node.right };
  }
  return toPattern(p, context, node as Expression);
}

/** Converts and declares one parameter of an arrow. */
export function toParameter(p: State, context: Context, node: Expression | SpreadElement): Pattern {
  const pattern = node.type === "Identifier" ? node : toPatternElement(p, context, node);
  declareParameter(p, pattern);
  return pattern;
}

function declareParameter(p: State, node: Pattern | AssignmentProperty | null): void {
  if (node === null) return;
  switch (node.type) {
    case "Identifier":
      if (isRestricted(p, node)) failAt(node, INVALID_TARGET);
      declare(p, intern(p, node.name), BindingKind.Parameter, node.start);
      break;
    case "ArrayPattern":
      for (const element of node.elements) declareParameter(p, element);
      break;
    case "ObjectPattern":
      for (const property of node.properties) declareParameter(p, property);
      break;
    case "Property":
      declareParameter(p, node.value);
      break;
    case "AssignmentPattern":
      declareParameter(p, node.left);
      break;
    case "RestElement":
      declareParameter(p, node.argument);
      break;
    default:
      failAt(node, INVALID_TARGET);
  }
}

export function parseBindingTarget(p: State, context: Context, kind: BindingKind): Pattern {
  if (p.token !== Token.LeftBracket && p.token !== Token.LeftBrace) return parseBindingIdentifier(p, context, kind);
  p.depthLeft -= Depth.Level;
  if (p.depthLeft < 0) failTooDeep(p);
  const parse = p.token === Token.LeftBracket ? parseArrayBinding : parseObjectBinding;
  const pattern = parse(p, context & ~Context.NoIn, kind);
  p.depthLeft += Depth.Level;
  return pattern;
}

/** A target with its default, or a rest element. */
export function parseBindingElement(p: State, context: Context, kind: BindingKind): Pattern {
  if (p.token !== Token.Ellipsis) return parseDefault(p, context, parseBindingTarget(p, context, kind));
  const start = p.start;
  next(p);
  const argument = parseBindingTarget(p, context, kind);
  if (at(p, Token.Assign)) failHere(p, "Rest parameter may not have a default initializer");
  if (at(p, Token.Comma)) failHere(p, REST_NOT_LAST);
  return { type: "RestElement", start, end: p.lastEnd, argument };
}

function parseDefault(p: State, context: Context, left: Pattern): Pattern {
  if (p.token !== Token.Assign) return left;
  next(p);
  const right = parseAssignment(p, context);
  return { type: "AssignmentPattern", start: left.start, end: p.lastEnd, left, right };
}

function parseArrayBinding(p: State, context: Context, kind: BindingKind): Pattern {
  const start = p.start;
  const elements: (Pattern | null)[] = [];
  next(p);
  while (p.token !== Token.RightBracket) {
    elements.push(p.token === Token.Comma ? null : parseBindingElement(p, context, kind));
    if (!eat(p, Token.Comma)) break;
  }
  expect(p, Token.RightBracket);
  return { type: "ArrayPattern", start, end: p.lastEnd, elements };
}

function parseObjectBinding(p: State, context: Context, kind: BindingKind): Pattern {
  const start = p.start;
  const properties: (AssignmentProperty | RestElement)[] = [];
  next(p);
  while (p.token !== Token.RightBrace) {
    if (p.token === Token.Ellipsis) {
      const rest = parseBindingElement(p, context, kind) as RestElement;
      if (rest.argument.type !== "Identifier")
        failAt(rest.argument, "`...` must be followed by an identifier in declaration contexts");
      properties.push(rest);
    } else properties.push(parseBindingProperty(p, context, kind));
    if (!eat(p, Token.Comma)) break;
  }
  expect(p, Token.RightBrace);
  return { type: "ObjectPattern", start, end: p.lastEnd, properties };
}

function parseBindingProperty(p: State, context: Context, kind: BindingKind): AssignmentProperty {
  const { start, end, token, name } = p;
  const key = parsePropertyKey(p, context);
  const shorthand = !eat(p, Token.Colon);
  let target: Pattern;
  if (shorthand) {
    if (token < Token.Identifier) unexpected(p);
    checkNotReserved(p, context, name, start, end);
    if (context & Context.Strict) checkStrictBinding(name, start);
    declare(p, name, kind, start);
    target = { type: "Identifier", start, end, name: name.text };
  } else target = parseBindingTarget(p, context, kind);
  const value = parseDefault(p, context, target);
  const computed = token === Token.LeftBracket;
  return { type: "Property", start, end: p.lastEnd, method: false, shorthand, computed, key, value, kind: "init" };
}
