/** Property access: by name, by key, by private name and through `super`. */

import type { Expression, MemberExpression } from "@flatplane/parser";
import { Op } from "../opcodes.ts";
import { MemberKind, Runtime } from "../runtime-functions.ts";
import { Hidden, PRIVATE_SUFFIXES, type Variable } from "../scopes/scope.ts";
import { looksLikeIndex, nameOf } from "../syntax.ts";
import type { Emitter } from "./emitter.ts";
import { emitValue, operand } from "./expressions.ts";
import { hiddenOperand, hiddenVariable, loadUnchecked } from "./variables.ts";

/** The name that a member expression always uses, if it suits the named forms. */
export function staticNameOf({ computed, property }: MemberExpression): string | null {
  if (!computed) return property.type === "Identifier" ? property.name : null;
  if (property.type !== "Literal" || typeof property.value !== "string") return null;
  return looksLikeIndex(property.value) ? null : property.value;
}

export function markMember(out: Emitter, node: MemberExpression): void {
  out.mark(node.computed ? node.object.end : node.property.start);
}

/** Evaluates the key, and gets the property. */
export function emitGet(out: Emitter, object: number, node: MemberExpression): void {
  const name = staticNameOf(node);
  if (name !== null) {
    markMember(out, node);
    out.emit(Op.GetNamed, object, out.constant(name));
  } else if (node.computed) {
    emitValue(out, node.property as Expression);
    markMember(out, node);
    out.emit(Op.GetKeyed, object);
  } else emitGetPrivate(out, object, node);
}

function privateMember(key: Variable, kind: number): Variable | undefined {
  return key.scope.variables.get(key.name + PRIVATE_SUFFIXES[kind]);
}

function isPrivateField(key: Variable): boolean {
  return !PRIVATE_SUFFIXES.some((_, kind) => privateMember(key, kind));
}

function throwPrivateAccess(out: Emitter, key: Variable, missing: number): void {
  out.throwFromRuntime(Runtime.ThrowPrivateAccess, out.savePrimitive(key.name), out.savePrimitive(missing));
}

export function emitGetPrivate(out: Emitter, object: number, node: MemberExpression): void {
  const key = hiddenVariable(out, nameOf(node.property));
  loadUnchecked(out, key);
  markMember(out, node);
  // For a method or an accessor, this only checks the class's brand.
  out.emit(Op.GetKeyed, object);
  if (isPrivateField(key)) return;
  const method = privateMember(key, MemberKind.Method);
  const getter = privateMember(key, MemberKind.Getter);
  if (method) loadUnchecked(out, method);
  else if (getter) out.emitWithList(Op.CallMethod, [], hiddenOperand(out, getter), object);
  else throwPrivateAccess(out, key, MemberKind.Getter);
}

export function emitSetPrivate(out: Emitter, object: number, node: MemberExpression, value: number): void {
  const key = hiddenVariable(out, nameOf(node.property));
  const keyRegister = hiddenOperand(out, key);
  if (isPrivateField(key)) {
    out.load(value);
    out.emit(Op.SetKeyed, object, keyRegister, 1);
    return;
  }
  out.load(keyRegister);
  out.emit(Op.GetKeyed, object);
  const setter = privateMember(key, MemberKind.Setter);
  if (setter) out.emitWithList(Op.CallMethod, [value], hiddenOperand(out, setter), object);
  else throwPrivateAccess(out, key, privateMember(key, MemberKind.Method) ? MemberKind.Method : MemberKind.Setter);
}

/** Loads the object at which a lookup through `super` starts. */
export function loadSuperBase(out: Emitter): void {
  loadUnchecked(out, hiddenVariable(out, Hidden.super));
  out.emit(Op.GetPrototype);
}

export function emitGetSuper(out: Emitter, receiver: number, node: MemberExpression): void {
  const name = staticNameOf(node);
  const key = name === null ? operand(out, node.property as Expression, 0) : 0;
  loadSuperBase(out);
  markMember(out, node);
  if (name === null) out.callRuntime(Runtime.GetSuperProperty, out.save(), key, receiver);
  else out.emit(Op.GetNamedFromSuper, receiver, out.constant(name));
}
