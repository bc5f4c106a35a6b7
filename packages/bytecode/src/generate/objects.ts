import type { Expression, FunctionNode, ObjectExpression, Property, SpreadElement } from "@flatplane/parser";
import { MAX_INDEXED_LENGTH } from "../assembler.ts";
import { FunctionFlag } from "../compiled.ts";
import { Op } from "../opcodes.ts";
import { MemberKind, Runtime } from "../runtime-functions.ts";
import { Hidden, type Variable } from "../scopes/scope.ts";
import { isAnonymousFunction, isMethod, looksLikeIndex, memberKindOf, nameOf } from "../syntax.ts";
import { chunkLength } from "./arrays.ts";
import type { Emitter } from "./emitter.ts";
import { openScope } from "./environments.ts";
import { emitNamed, emitValue, operand } from "./expressions.ts";
import { emitClosure } from "./functions.ts";
import { initializeVariable } from "./variables.ts";

const MIN_CONSTANTS_TO_SHARE_KEYS = 16;

export const NAME_PREFIXES = ["", "get ", "set "] as const;

function setsPrototype(property: Property, name: string | null): boolean {
  return name === "__proto__" && !property.shorthand && !isMethod(property);
}

function emitPropertyValue(out: Emitter, property: Property, name: string | number): void {
  if (!isMethod(property)) {
    emitNamed(out, property.value, name);
    return;
  }
  const kind = memberKindOf(property);
  const knownName = typeof name === "string" ? NAME_PREFIXES[kind] + name : "";
  emitClosure(out, property.value as FunctionNode, knownName, FunctionFlag.Method, property);
  if (typeof name === "number") out.callRuntime(Runtime.NameFunction, out.save(), name, out.savePrimitive(kind));
}

function keysConstant(out: Emitter, keys: readonly string[]): number {
  const latest = out.keyLists?.get(keys[0]);
  if (latest !== undefined) {
    const known = (out.constants[latest] as { keys: readonly string[] }).keys;
    let same = 0;
    while (same < keys.length && keys[same] === known[same]) same++;
    if (same === keys.length && same === known.length) return latest;
  }
  const index = out.newConstant({ kind: "keys", keys });
  // A small function is not worth a Map.
  if (index >= MIN_CONSTANTS_TO_SHARE_KEYS && (keys[0]?.length ?? 0) <= MAX_INDEXED_LENGTH) {
    out.keyLists ??= new Map();
    out.keyLists.set(keys[0], index);
  }
  return index;
}

export function emitObject(out: Emitter, node: ObjectExpression): void {
  const { scope: outerScope } = out;
  const { properties } = node;
  const homeScope = out.unit.analysis.scopes.get(node);
  if (homeScope) openScope(out, homeScope);

  // The leading plain properties are made in one step.
  const { top } = out;
  const keys: string[] = [];
  const values: number[] = [];
  const limit = Math.min(properties.length, chunkLength(out));
  while (keys.length < limit) {
    const property = properties[keys.length];
    if (property.type !== "Property" || property.computed || property.kind !== "init") break;
    const name = nameOf(property.key);
    if (looksLikeIndex(name) || setsPrototype(property, name) || keys.includes(name)) break;
    keys.push(name);
    if (isAnonymousFunction(property.value)) {
      emitPropertyValue(out, property, name);
      values.push(out.save());
    } else values.push(operand(out, property.value, node.end));
  }
  const spare = Math.min(properties.length - keys.length, 255);
  out.emitWithList(Op.CreateObject, values, keysConstant(out, keys), spare);
  out.top = top;
  if (homeScope) initializeVariable(out, homeScope.variables.get(Hidden.home) as Variable);

  if (spare > 0) {
    const object = out.save();
    for (let index = keys.length; index < properties.length; index++) {
      emitProperty(out, object, properties[index]);
      out.top = object + 1;
    }
    out.load(object);
  }
  out.scope = outerScope;
}

/** A new register with a computed key. */
export function propertyKey(out: Emitter, key: Expression): number {
  emitValue(out, key);
  out.mark(key.start);
  out.emit(Op.ToPropertyKey);
  return out.save();
}

function emitProperty(out: Emitter, object: number, property: Property | SpreadElement): void {
  if (property.type === "SpreadElement") {
    const source = operand(out, property.argument, 0);
    out.mark(property.start);
    out.callRuntime(Runtime.CopyDataProperties, object, source);
    return;
  }
  const name = property.computed ? null : nameOf(property.key);
  const kind = memberKindOf(property);
  if (setsPrototype(property, name)) {
    out.callRuntime(Runtime.SetLiteralPrototype, object, operand(out, property.value, 0));
  } else if (name !== null && kind === MemberKind.Method && !looksLikeIndex(name)) {
    emitPropertyValue(out, property, name);
    out.emit(Op.DefineNamed, object, out.constant(name));
  } else {
    const literal =
      property.key.type === "Literal" && typeof property.key.value === "number" ? property.key.value : name;
    const key = name === null ? propertyKey(out, property.key) : out.savePrimitive(literal);
    emitPropertyValue(out, property, name ?? key);
    if (kind === MemberKind.Method) out.emit(Op.DefineKeyed, object, key);
    else
      out.callRuntime(
        Runtime.DefineGetterOrSetter,
        object,
        key,
        out.save(),
        out.savePrimitive(kind),
        out.savePrimitive(true),
      );
  }
}
