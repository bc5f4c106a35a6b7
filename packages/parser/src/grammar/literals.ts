// Literals: primitives, templates, arrays and objects, and the member heads that objects share with classes.
import { scanRegExp, scanTemplateElement, stringValue } from "../scanner/literals.ts";
import { next, peek } from "../scanner/scanner.ts";
import { Token } from "../scanner/tokens.ts";
import { Context, type State } from "../state.ts";
import type {
  ArrayExpression,
  Expression,
  Identifier,
  Literal,
  ObjectExpression,
  Pattern,
  PrivateIdentifier,
  Property,
  Range,
  SpreadElement,
  TemplateLiteral,
} from "../types.ts";
import { eat, expect, failHere, unexpected } from "./cursor.ts";
import { parseAssignment, parseElement, parseExpression } from "./expressions.ts";
import { parseMethod } from "./functions.ts";
import { noteReference, parseIdentifierName } from "./identifiers.ts";
import { checkSimpleTarget } from "./patterns.ts";

/** Without `needsValue` the literal is only checked, and its node is blank. */
export function parseLiteral(p: State, context: Context, needsValue: boolean): Literal {
  const { token, start, end } = p;
  if (token <= Token.Number && p.strictError !== "" && context & Context.Strict) failHere(p, p.strictError);
  let value: Literal["value"] = null;
  let raw = "";
  if (needsValue) {
    raw = p.source.slice(start, end);
    if (token === Token.String) value = stringValue(p);
    else if (token === Token.Number) value = p.value;
    else if (token === Token.BigInt) {
      value = BigInt(p.value!);
      next(p);
      return { type: "Literal", start, end, value, raw, bigint: String(value) };
    } else if (token !== Token.Null) value = token === Token.True;
  }
  next(p);
  return { type: "Literal", start, end, value, raw };
}

export function parseRegExp(p: State): Literal {
  const regex = scanRegExp(p);
  const { start, end } = p;
  let problem: unknown;
  try {
    if (!p.reparsing) problem = p.options.validateRegExp?.(regex.pattern, regex.flags);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    problem = error.message;
  }
  if (typeof problem === "string") failHere(p, problem);
  next(p);
  return { type: "Literal", start, end, value: null, raw: p.source.slice(start, end), regex };
}

export function parseTemplate(p: State, context: Context, tagged: boolean): TemplateLiteral {
  const start = p.start;
  const expressions: Expression[] = [];
  const quasis = [scanTemplateElement(p, tagged)];
  while (!quasis[expressions.length].tail) {
    next(p);
    expressions.push(parseExpression(p, context));
    if (p.token !== Token.RightBrace) failHere(p, "Missing } in template expression");
    quasis.push(scanTemplateElement(p, tagged));
  }
  next(p);
  return { type: "TemplateLiteral", start, end: p.lastEnd, expressions, quasis };
}

export function parseArray(p: State, context: Context): ArrayExpression {
  const start = p.start;
  const elements: (Expression | SpreadElement | null)[] = [];
  next(p);
  while (p.token !== Token.RightBracket) {
    p.storedStart = p.start;
    elements.push(p.token === Token.Comma ? null : parseElement(p, context));
    if (!eat(p, Token.Comma)) break;
  }
  expect(p, Token.RightBracket);
  return { type: "ArrayExpression", start, end: p.lastEnd, elements };
}

export function parseObject(p: State, context: Context): ObjectExpression {
  const node: ObjectExpression = { type: "ObjectExpression", start: p.start, end: 0, properties: [] };
  let hasProto = false;
  next(p);
  while (p.token !== Token.RightBrace) {
    if (p.token === Token.Ellipsis) node.properties.push(parseElement(p, context) as SpreadElement);
    else {
      const property = parseProperty(p, context, node);
      node.properties.push(property);
      if (
        isNamed(property.key, property.computed, "__proto__") &&
        property.kind === "init" &&
        !property.method &&
        !property.shorthand
      ) {
        if (hasProto)
          requirePattern(p, node, property.key, "Duplicate __proto__ fields are not allowed in object literals");
        hasProto = true;
      }
    }
    if (!eat(p, Token.Comma)) break;
  }
  expect(p, Token.RightBrace);
  node.end = p.lastEnd;
  return node;
}

function requirePattern(p: State, object: ObjectExpression, culprit: Range, message: string): void {
  p.coverErrors ??= new Map();
  if (!p.coverErrors.has(object.start))
    p.coverErrors.set(object.start, { message, start: culprit.start, end: culprit.end });
}

export function isNamed(key: Expression | PrivateIdentifier, computed: boolean, name: string): boolean {
  if (computed) return false;
  const type = key.type;
  return type === "Identifier" ? key.name === name : type === "Literal" && key.value === name;
}

export function parsePropertyKey(p: State, context: Context): Expression {
  if (p.token >= Token.Identifier) return parseIdentifierName(p);
  if (p.token >= Token.String && p.token <= Token.BigInt) return parseLiteral(p, context, true);
  expect(p, Token.LeftBracket);
  const key = parseAssignment(p, context & ~Context.NoIn);
  expect(p, Token.RightBracket);
  return key;
}

export enum Modifier {
  None = 0,
  Async = 1,
  Generator = 2,
  Get = 4,
  Set = 8,
}

/** Whether the word before this token was a modifier, and not itself the key. */
export function startsKey(token: Token): boolean {
  return (
    token >= Token.Identifier || token === Token.LeftBracket || (token >= Token.String && token <= Token.PrivateName)
  );
}

/** Consumes `async`, `*`, `get` or `set` before the key of a method. */
export function parseModifiers(p: State): Modifier {
  const token = p.token;
  if (token === Token.Get || token === Token.Set) {
    if (!startsKey(peek(p, false))) return Modifier.None;
    next(p);
    return token === Token.Get ? Modifier.Get : Modifier.Set;
  }
  let modifiers = Modifier.None;
  if (token === Token.Async) {
    const following = peek(p, true);
    if (following !== Token.Star && !startsKey(following)) return Modifier.None;
    next(p);
    modifiers = Modifier.Async;
  }
  return eat(p, Token.Star) ? modifiers | Modifier.Generator : modifiers;
}

function parseProperty(p: State, context: Context, object: ObjectExpression): Property {
  const start = p.start;
  const modifiers = p.token === Token.Identifier ? Modifier.None : parseModifiers(p);
  const { token, name } = p;
  const computed = token === Token.LeftBracket;
  const key = parsePropertyKey(p, context);
  let kind: Property["kind"] = "init";
  let method = false;
  let shorthand = false;
  let value: Expression;
  if (modifiers !== Modifier.None || p.token === Token.LeftParen) {
    if (modifiers >= Modifier.Get) kind = modifiers === Modifier.Get ? "get" : "set";
    else method = true;
    value = parseMethod(p, context, modifiers, Context.None);
  } else if (eat(p, Token.Colon)) {
    p.storedStart = p.start;
    value = parseAssignment(p, context);
  } else {
    if (token < Token.Identifier) unexpected(p);
    shorthand = true;
    const reference: Identifier = { type: "Identifier", start, end: key.end, name: name.text };
    noteReference(p, context, name, reference);
    value = p.token === Token.Assign ? (parseShorthandDefault(p, context, reference, object) as Expression) : reference;
  }
  return { type: "Property", start, end: p.lastEnd, method, shorthand, computed, key, value, kind };
}

function parseShorthandDefault(p: State, context: Context, left: Identifier, object: ObjectExpression): Pattern {
  const message = "Invalid shorthand property initializer";
  requirePattern(p, object, p, message);
  checkSimpleTarget(p, context, left, false, message);
  next(p);
  const right = parseAssignment(p, context);
  return { type: "AssignmentPattern", start: left.start, end: p.lastEnd, left, right };
}
