import type { Name } from "../scanner/names.ts";
import { next, peek } from "../scanner/scanner.ts";
import { isIdentifier, Token } from "../scanner/tokens.ts";
import { BindingKind, bindUses, closeScope, declare, failRedeclaration, openScope, ScopeKind } from "../scopes.ts";
import { Context, Depth, type State, Usage } from "../state.ts";
import type {
  ClassBody,
  ClassDeclaration,
  ClassExpression,
  Expression,
  Identifier,
  MethodDefinition,
  PropertyDefinition,
  StaticBlock,
} from "../types.ts";
import { eat, endStatement, expect, failAt, failTooDeep } from "./cursor.ts";
import { parseAssignment, parseSubscripts } from "./expressions.ts";
import { parseMethod } from "./functions.ts";
import { checkStrictBinding, parseIdentifier, parsePrivateIdentifier } from "./identifiers.ts";
import { isNamed, Modifier, parseModifiers, parsePropertyKey, startsKey } from "./literals.ts";
import { parsePrimary } from "./primaries.ts";
import { parseStatementList } from "./statements.ts";

const INITIALIZER_CONTEXT = Context.Strict | Context.NewTarget | Context.SuperProperty | Context.NoArguments;

/** For each private name of a class, the one accessor that may still pair with it, as `${isStatic} ${kind}`, or "". */
type PrivateNames = Map<Name, string>;

export function parseClass<Type extends "ClassDeclaration" | "ClassExpression">(
  p: State,
  outer: Context,
  type: Type,
  needsName: boolean,
): Extract<ClassDeclaration | ClassExpression, { type: Type }> {
  const start = p.start;
  const context = outer | Context.Strict;
  p.depthLeft -= Depth.Level;
  if (p.depthLeft < 0) failTooDeep(p);
  next(p);
  const name = p.name;
  let id: Identifier | null = null;
  if (needsName || isIdentifier(p.token)) {
    id = parseIdentifier(p, context);
    checkStrictBinding(name, id.start);
    if (type === "ClassDeclaration") declare(p, name, BindingKind.Lexical, id.start);
  }
  p.useFloor = p.start;
  let superClass: Expression | null = null;
  if (eat(p, Token.Extends)) {
    const heritageStart = p.start;
    superClass = parseSubscripts(p, context, parsePrimary(p, context), heritageStart, true);
  }
  const body = parseClassBody(p, context, superClass !== null);
  if (id !== null) bindUses(name, start);
  p.depthLeft += Depth.Level;
  return { type, start, end: p.lastEnd, id, superClass, body } as Extract<
    ClassDeclaration | ClassExpression,
    { type: Type }
  >;
}

function parseClassBody(p: State, context: Context, isDerived: boolean): ClassBody {
  const start = p.start;
  const body: ClassBody["body"] = [];
  const privateNames: PrivateNames = new Map();
  let hasConstructor = false;
  p.useFloor = start;
  expect(p, Token.LeftBrace);
  while (p.token !== Token.RightBrace) {
    if (eat(p, Token.Semicolon)) continue;
    const element = parseClassElement(p, context, isDerived, privateNames);
    if (element.type === "MethodDefinition" && element.kind === "constructor") {
      if (hasConstructor) failAt(element.key, "A class may only have one constructor");
      hasConstructor = true;
    }
    body.push(element);
  }
  for (const name of privateNames.keys()) bindUses(name, start);
  next(p);
  return { type: "ClassBody", start, end: p.lastEnd, body };
}

function parseClassElement(
  p: State,
  context: Context,
  isDerived: boolean,
  privateNames: PrivateNames,
): MethodDefinition | PropertyDefinition | StaticBlock {
  const start = p.start;
  let isStatic = false;
  if (p.token === Token.Static) {
    const following = peek(p, false);
    if (following === Token.LeftBrace) return parseStaticBlock(p);
    isStatic = following === Token.Star || startsKey(following);
    if (isStatic) next(p);
  }
  const modifiers = parseModifiers(p);
  const { token, name } = p;
  const computed = token === Token.LeftBracket;
  const key = token === Token.PrivateName ? parsePrivateIdentifier(p) : parsePropertyKey(p, context);
  let kind: MethodDefinition["kind"] =
    modifiers === Modifier.Get ? "get" : modifiers === Modifier.Set ? "set" : "method";

  if (token === Token.PrivateName) {
    if (name.text === "#constructor") failAt(key, "Classes may not have a field named '#constructor'");
    const partner = privateNames.get(name);
    if (partner !== undefined && partner !== `${isStatic} ${kind}`) failRedeclaration(name, key.start);
    const canPair = partner === undefined && kind !== "method";
    privateNames.set(name, canPair ? `${isStatic} ${kind === "get" ? "set" : "get"}` : "");
  }
  if (isStatic && isNamed(key, computed, "prototype"))
    failAt(key, "Classes may not have a static property named 'prototype'");
  const isNamedConstructor = isNamed(key, computed, "constructor");

  if (modifiers === Modifier.None && p.token !== Token.LeftParen) {
    if (isNamedConstructor) failAt(key, "Classes may not have a field named 'constructor'");
    const usage = p.usage;
    const value = eat(p, Token.Assign) ? parseAssignment(p, INITIALIZER_CONTEXT) : null;
    p.usage = usage | (p.usage & Usage.Eval);
    return { type: "PropertyDefinition", start, end: endStatement(p), static: isStatic, computed, key, value };
  }
  if (isNamedConstructor && !isStatic) {
    if (modifiers !== Modifier.None) {
      const what =
        kind !== "method" ? "an accessor" : modifiers & Modifier.Generator ? "a generator" : "an async method";
      failAt(key, `Class constructor may not be ${what}`);
    }
    kind = "constructor";
  }
  const value = parseMethod(
    p,
    context,
    modifiers,
    kind === "constructor" && isDerived ? Context.SuperCall : Context.None,
  );
  return { type: "MethodDefinition", start, end: p.lastEnd, static: isStatic, computed, key, kind, value };
}

function parseStaticBlock(p: State): StaticBlock {
  const { start, usage, labels } = p;
  p.labels = null;
  openScope(p, ScopeKind.StaticBlock, start);
  next(p);
  next(p);
  const body = parseStatementList(p, INITIALIZER_CONTEXT | Context.StaticBlock, []);
  closeScope(p);
  expect(p, Token.RightBrace);
  p.labels = labels;
  p.usage = usage | (p.usage & Usage.Eval);
  return { type: "StaticBlock", start, end: p.lastEnd, body };
}
