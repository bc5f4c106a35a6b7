/** https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation */

import type { Expression, MethodDefinition, PropertyDefinition, Range } from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import { Op } from "../opcodes.ts";
import { MemberKind, Runtime } from "../runtime-functions.ts";
import type { ClassPlan } from "../scopes/plan.ts";
import { computedKeyName, Hidden, PRIVATE_SUFFIXES, type Scope, type Variable } from "../scopes/scope.ts";
import { type ClassNode, looksLikeIndex, memberKindOf, methodFlags, nameOf, PrivateFlag } from "../syntax.ts";
import type { Emitter } from "./emitter.ts";
import { openScope } from "./environments.ts";
import { emitNamed, emitValue } from "./expressions.ts";
import { emitClosure, emitPlannedClosure } from "./functions.ts";
import { NAME_PREFIXES, propertyKey } from "./objects.ts";
import { emitScopedStatements } from "./statements.ts";
import { hiddenOperand, hiddenVariable, initializeVariable, thisOperand } from "./variables.ts";

/** `givenName` is for a class without one: a name, or the register of a property key. */
export function emitClass(out: Emitter, node: ClassNode, givenName: string | number): void {
  const { scope: outerScope, inherited } = out;
  const plan = out.unit.analysis.classes?.get(node) as ClassPlan;
  const { nameScope, bodyScope } = plan;
  const members = node.body.body;
  const name = node.id?.name ?? (typeof givenName === "string" ? givenName : "");
  out.inherited |= FunctionFlag.Strict;
  openScope(out, nameScope);
  if (node.superClass) emitValue(out, node.superClass);
  else out.emit(Op.LdaHole);
  const superClass = out.save();
  if (bodyScope !== nameScope) openScope(out, bodyScope);
  createPrivateNames(out, node, name);

  if (plan.defaultConstructor) emitPlannedClosure(out, plan.defaultConstructor, name);
  else {
    const method = members.find((member) => member.type === "MethodDefinition" && member.kind === "constructor");
    emitClosure(out, (method as MethodDefinition).value, name, plan.constructorFlags, node);
  }
  const constructorRegister = out.save();
  if (!node.id && typeof givenName === "number") out.callRuntime(Runtime.NameFunction, constructorRegister, givenName);
  out.mark((node.superClass ?? node).start);
  out.callRuntime(Runtime.DefineClass, constructorRegister, superClass);
  const prototype = out.save();
  initializeIfUsed(out, bodyScope, Hidden.home, prototype);
  initializeIfUsed(out, bodyScope, Hidden.staticHome, constructorRegister);

  for (const member of members) {
    if (member.type === "MethodDefinition" && member.kind !== "constructor") {
      defineMethod(out, member.static ? constructorRegister : prototype, member);
    } else if (member.type === "PropertyDefinition" && member.computed) {
      initializeIfUsed(out, bodyScope, computedKeyName(member), propertyKey(out, member.key as Expression));
    }
    out.top = prototype + 1;
  }

  if (node.id) initializeIfUsed(out, nameScope, node.id.name, constructorRegister);
  if (plan.instanceInitializer) {
    emitPlannedClosure(out, plan.instanceInitializer, "<instance_members_initializer>");
    initializeVariable(out, hiddenVariable(out, Hidden.fields));
  }
  if (plan.staticInitializer) {
    emitPlannedClosure(out, plan.staticInitializer, "<static_initializer>");
    out.emitWithList(Op.CallMethod, [], out.save(), constructorRegister);
  }
  out.load(constructorRegister);
  out.scope = outerScope;
  out.inherited = inherited;
}

function initializeIfUsed(out: Emitter, scope: Scope, name: string, value: number): void {
  const variable = scope.variables.get(name);
  if (variable === undefined) return;
  out.load(value);
  initializeVariable(out, variable);
}

/** Each private field has a name of its own. Private methods share a brand, and live in the class's scope. */
function createPrivateNames(out: Emitter, node: ClassNode, className: string): void {
  const { variables } = out.scope;
  const { top } = out;
  const create = (variable: Variable | undefined, description: string): void => {
    if (variable === undefined) return;
    out.callRuntime(Runtime.CreatePrivateName, out.savePrimitive(description));
    initializeVariable(out, variable);
    out.top = top;
  };
  create(variables.get(Hidden.brand), `an instance of class ${className || "anonymous"}`);
  create(variables.get(Hidden.staticBrand), `class ${className || "anonymous"}`);
  for (const member of node.body.body) {
    if (member.type === "StaticBlock" || member.key.type !== "PrivateIdentifier") continue;
    const name = nameOf(member.key);
    if (member.type === "PropertyDefinition") create(variables.get(name), name);
    else {
      initializeIfUsed(
        out,
        out.scope,
        name,
        hiddenOperand(out, hiddenVariable(out, member.static ? Hidden.staticBrand : Hidden.brand)),
      );
      out.top = top;
    }
  }
}

/** The text of a method, which does not include `static`. */
function methodText(source: string, method: MethodDefinition): Range {
  if (!method.static) return method;
  const trivia = /(?:\s+|\/\*[\s\S]*?\*\/|\/\/.*)*/y;
  trivia.lastIndex = method.start + "static".length;
  trivia.test(source);
  return { start: trivia.lastIndex, end: method.end };
}

function defineMethod(out: Emitter, target: number, method: MethodDefinition): void {
  const kind = memberKindOf(method);
  const name = method.computed ? null : nameOf(method.key);
  const emitMethod = (): void => {
    const functionName = name === null ? "" : NAME_PREFIXES[kind] + name;
    emitClosure(out, method.value, functionName, methodFlags(method), methodText(out.unit.source, method));
  };
  if (method.key.type === "PrivateIdentifier") {
    emitMethod();
    initializeVariable(out, hiddenVariable(out, name + PRIVATE_SUFFIXES[kind]));
    return;
  }
  const key = name === null ? propertyKey(out, method.key) : out.savePrimitive(name);
  emitMethod();
  const closure = out.save();
  if (name === null) out.callRuntime(Runtime.NameFunction, closure, key, out.savePrimitive(kind));
  if (kind === MemberKind.Method) out.callRuntime(Runtime.DefineClassMethod, target, key, closure);
  else
    out.callRuntime(
      Runtime.DefineGetterOrSetter,
      target,
      key,
      closure,
      out.savePrimitive(kind),
      out.savePrimitive(false),
    );
}

/** The body of the method that gives an instance, or the class itself, its brand and its fields. */
export function emitInitializers(out: Emitter, members: ClassNode["body"]["body"]): void {
  const { plan } = out;
  const receiver = thisOperand(out, 0);
  const { top } = out;
  const brand = plan.scope.parent?.variables.get(plan.flags & PrivateFlag.Static ? Hidden.staticBrand : Hidden.brand);
  if (brand) {
    const key = hiddenOperand(out, brand);
    out.emit(Op.LdaTrue);
    out.emit(Op.DefineKeyed, receiver, key);
  }
  for (const member of members) {
    out.top = top;
    if (member.type === "StaticBlock") emitScopedStatements(out, member, member.body);
    else defineField(out, receiver, member as PropertyDefinition);
  }
}

function defineField(out: Emitter, receiver: number, field: PropertyDefinition): void {
  const name = field.computed ? null : nameOf(field.key);
  const isPrivate = field.key.type === "PrivateIdentifier";
  const isNamed = name !== null && !isPrivate && !looksLikeIndex(name);
  let key: number;
  if (isNamed) key = out.constant(name);
  else if (name === null || isPrivate) key = hiddenOperand(out, hiddenVariable(out, name ?? computedKeyName(field)));
  else key = out.savePrimitive(name);
  if (field.value) emitNamed(out, field.value, name ?? key);
  else out.emit(Op.LdaUndefined);
  out.mark(field.start);
  out.emit(isNamed ? Op.DefineNamed : Op.DefineKeyed, receiver, key);
}
