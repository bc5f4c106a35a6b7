import type {
  Expression,
  FunctionNode,
  Literal,
  ObjectExpression,
  Property,
  SpreadElement,
  TemplateLiteral,
} from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { FunctionFlag, type Primitive } from "../compiled.ts";
import { MAX_REGISTER_LIST, Op } from "../opcodes.ts";
import { MemberKind, Runtime } from "../runtime-functions.ts";
import { memberKindOf } from "../scopes/analyze-class.ts";
import { Hidden, type Variable } from "../scopes/scope.ts";
import { isAnonymousFunction, isMethod, looksLikeIndex, nameOf } from "../syntax.ts";
import { constantOf, NOT_CONSTANT } from "./constants.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { openScope } from "./environments.ts";
import { emitNamed, emitValue, operand } from "./expressions.ts";
import { emitClosure } from "./functions.ts";
import { initializeVariable } from "./variables.ts";

type Elements = readonly (Expression | SpreadElement | null)[];

export const NAME_PREFIXES = ["", "get ", "set "] as const;

/** How many values a literal may hold in registers at once. Deep nests of wide literals must not use them all up. */
function chunkLength(out: Emitter): number {
  return out.top < 2048 ? 128 : 4;
}

export function loadConstantArray(out: Emitter, elements: readonly Primitive[]): void {
  if (elements.length === 0) out.emitWithList(Op.CreateArray, []);
  else out.emit(Op.CreateConstantArray, out.constant({ kind: "elements", elements }));
}

export function emitArrayOfRegisters(out: Emitter, registers: readonly number[]): void {
  out.emitWithList(Op.CreateArray, registers.slice(0, MAX_REGISTER_LIST));
  for (let start = MAX_REGISTER_LIST; start < registers.length; start += MAX_REGISTER_LIST) {
    const array = out.save();
    out.emitWithList(Op.CreateArray, registers.slice(start, start + MAX_REGISTER_LIST));
    out.callRuntime(Runtime.AppendChunk, array, out.save());
    out.top = array;
  }
}

/** Makes an array of the elements from `start` up to a spread, or as many as fit. Returns where it stopped. */
function emitChunk(out: Emitter, elements: Elements, start: number, until: number): number {
  const constants: Primitive[] = [];
  let index = start;
  for (; index < elements.length; index++) {
    const element = elements[index];
    const value = element === null ? NOT_CONSTANT : constantOf(out, element);
    if (value === NOT_CONSTANT) break;
    constants.push(value as Primitive);
  }
  const { top } = out;
  const limit = chunkLength(out);
  if (index === elements.length || constants.length >= limit) {
    loadConstantArray(out, constants);
    return index;
  }
  const values: number[] = [];
  for (index = start; index < elements.length && values.length < limit; index++) {
    const element = elements[index];
    if (element?.type === "SpreadElement") break;
    if (element === null) out.emit(Op.LdaHole);
    values.push(element === null ? out.save() : operand(out, element, until));
  }
  out.emitWithList(Op.CreateArray, values);
  out.top = top;
  return index;
}

export function emitArray(out: Emitter, elements: Elements): void {
  const until = elements.findLast((element) => element !== null)?.end ?? 0;
  const { top } = out;
  let array = NO_REGISTER;
  let index = 0;
  do {
    const element = elements[index];
    if (element?.type === "SpreadElement") {
      const iterable = operand(out, element.argument, 0);
      out.blame(element.argument.start, element.argument);
      if (array === NO_REGISTER) out.callRuntime(Runtime.SpreadToArray, iterable);
      else out.callRuntime(Runtime.AppendSpread, array, iterable);
      index++;
    } else {
      index = emitChunk(out, elements, index, until);
      if (array !== NO_REGISTER) out.callRuntime(Runtime.AppendChunk, array, out.save());
    }
    // Each step leaves the array in the accumulator.
    out.top = top;
    if (index < elements.length) array = out.save();
  } while (index < elements.length);
}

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
  out.emitWithList(Op.CreateObject, values, out.constant({ kind: "keys", keys }), spare);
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

export function emitRegExp(out: Emitter, node: Literal): void {
  const { pattern, flags } = node.regex as NonNullable<Literal["regex"]>;
  const values = [out.savePrimitive(pattern), out.savePrimitive(flags)];
  out.mark(node.start);
  out.callRuntime(Runtime.CreateRegExpLiteral, ...values);
}

export function emitTemplate(out: Emitter, { quasis, expressions }: TemplateLiteral): void {
  const prefix = out.temporary();
  let isEmpty = true;
  const append = (loadPart: () => void): void => {
    if (!isEmpty) out.store(prefix);
    loadPart();
    if (!isEmpty) out.emit(Op.Add, prefix);
    isEmpty = false;
  };
  for (const [index, { value }] of quasis.entries()) {
    if (value.cooked !== "" || expressions.length === 0) append(() => out.loadPrimitive(value.cooked));
    if (index === expressions.length) break;
    append(() => {
      emitValue(out, expressions[index]);
      out.mark(expressions[index].start);
      out.emit(Op.ToString);
    });
  }
}

/** https://tc39.es/ecma262/#sec-gettemplateobject */
export function emitTemplateObject(out: Emitter, { quasis }: TemplateLiteral): void {
  const end = new Label();
  out.emit(Op.LdaSiteCell);
  const cell = out.save();
  out.emit(Op.LdaCell);
  out.jump(Op.JumpIfNotUndefined, end);
  loadConstantArray(
    out,
    quasis.map(({ value }) => value.cooked ?? undefined),
  );
  const cooked = out.save();
  loadConstantArray(
    out,
    quasis.map(({ value }) => value.raw),
  );
  out.callRuntime(Runtime.GetTemplateObject, cooked, out.save());
  out.emit(Op.StaCell, cell);
  out.bind(end);
  out.top = cell;
}
