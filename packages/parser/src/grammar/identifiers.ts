import type { Name } from "../scanner/names.ts";
import { next } from "../scanner/scanner.ts";
import { isIdentifier, Token } from "../scanner/tokens.ts";
import { type BindingKind, declare, recordUse } from "../scopes.ts";
import { Context, fail, type State, Usage } from "../state.ts";
import type { Identifier, PrivateIdentifier } from "../types.ts";
import { unexpected } from "./cursor.ts";

export const STRICT_EVAL_OR_ARGUMENTS = "Unexpected eval or arguments in strict mode";

/** Any word, reserved or not. */
export function parseIdentifierName(p: State): Identifier {
  if (p.token < Token.Identifier) unexpected(p);
  const node: Identifier = { type: "Identifier", start: p.start, end: p.end, name: p.name.text };
  next(p);
  return node;
}

/** A word that is not reserved here. */
export function parseIdentifier(p: State, context: Context): Identifier {
  if (p.token !== Token.Identifier) {
    if (!isIdentifier(p.token)) unexpected(p);
    checkNotReserved(p, context, p.name, p.start, p.end);
  }
  return parseIdentifierName(p);
}

export function checkNotReserved(p: State, context: Context, name: Name, start: number, end: number): void {
  const token = name.token;
  if (token < Token.Let) return;
  if (token > Token.Await) fail(`Unexpected token '${name.text}'`, start, end);
  if (token === Token.Await) {
    if (p.module || context & (Context.Await | Context.StaticBlock)) fail("Unexpected reserved word", start, end);
    p.usage |= Usage.AwaitIdentifier;
  } else if (context & Context.Strict) fail("Unexpected strict mode reserved word", start, end);
  else if (token === Token.Yield && context & Context.Yield) fail("Unexpected identifier 'yield'", start, end);
}

/** Checks and records a word that refers to a variable. */
export function noteReference(p: State, context: Context, name: Name, node: Identifier): void {
  if (name.token >= Token.Eval) {
    if (name.token === Token.Eval) p.sawEval = true;
    checkNotReserved(p, context, name, node.start, node.end);
    if (name.token === Token.Arguments) {
      if (context & Context.NoArguments) {
        fail(
          "'arguments' is not allowed in class field initializer or static initialization block",
          node.start,
          node.end,
        );
      }
      p.usage |= Usage.Arguments;
    }
  }
  if (p.lazy) recordUse(p, name, node.start);
}

/** Checks a name that strict code binds. A function's own directive can make this due after the fact. */
export function checkStrictBinding(name: Name, start: number): void {
  if (name.token < Token.Eval || name.token === Token.Await) return;
  const message = name.token <= Token.Arguments ? STRICT_EVAL_OR_ARGUMENTS : "Unexpected strict mode reserved word";
  fail(message, start, start + name.text.length);
}

export function parseBindingIdentifier(p: State, context: Context, kind: BindingKind): Identifier {
  const name = p.name;
  const node = parseIdentifier(p, context);
  if (context & Context.Strict) checkStrictBinding(name, node.start);
  declare(p, name, kind, node.start);
  return node;
}

export function parsePrivateIdentifier(p: State): PrivateIdentifier {
  const node: PrivateIdentifier = { type: "PrivateIdentifier", start: p.start, end: p.end, name: p.name.text.slice(1) };
  next(p);
  return node;
}

export function parsePrivateReference(p: State): PrivateIdentifier {
  recordUse(p, p.name, p.start);
  return parsePrivateIdentifier(p);
}
