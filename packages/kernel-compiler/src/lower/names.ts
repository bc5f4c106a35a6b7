/** Resolves names and property chains, to locals or to what is known at build time. */

import type ts from "typescript";
import { constant, get, type Node, numberConstant, truth } from "../ir/nodes.ts";
import { typeOf } from "../source/annotations.ts";
import { fail } from "../source/error.ts";
import type { ConstantSymbol, ValueSymbol } from "../source/modules.ts";
import { isDoubleLiteral } from "../source/syntax.ts";
import type { Binding, Program, Scope } from "./scope.ts";

const GLOBALS: Record<string, unknown> = { Math, Number, NaN: Number.NaN, Infinity: Number.POSITIVE_INFINITY };

export function lookUp(node: ts.Identifier, scope: Scope): Binding {
  const binding = scope.find(node.text);
  if (binding) return binding;
  const symbol = scope.module.lookUp("values", node.text);
  if (symbol) return fromSymbol(symbol, node, scope.program);
  if (Object.hasOwn(GLOBALS, node.text)) return fromValue(GLOBALS[node.text], scope.program);
  return fail(node, "this name is not declared, or is not exported by the module it is imported from");
}

export function member(object: Binding, name: string, at: ts.Node, program: Program): Binding {
  if (object.kind === "record") {
    return { kind: "local", local: object.fields.get(name) ?? fail(at, `the record has no field ${name}`) };
  }
  if (object.kind === "namespace") {
    const symbol = object.module.lookUpExport("values", name);
    return fromSymbol(symbol ?? fail(at, `the module does not export ${name}`), at, program);
  }
  if (object.kind !== "static") fail(at, "only records, namespaces and constants have properties");
  const value = (object.value as Record<string, unknown> | undefined)?.[name];
  if (value === undefined) fail(at, `the constant has no property ${name}`);
  if (typeof value === "function" && (object.value === Math || object.value === Number)) {
    return { kind: "intrinsic", name: `${object.value === Math ? "Math" : "Number"}.${name}` };
  }
  return fromValue(value, program);
}

function fromSymbol(symbol: ValueSymbol, at: ts.Node | undefined, program: Program): Binding {
  if (symbol.kind === "variable") return fail(at!, "a top-level variable must be const; keep state in memory");
  if (symbol.kind === "namespace") return symbol;
  if (symbol.kind !== "constant") return symbol.module.isMachine ? { kind: "intrinsic", name: symbol.name } : symbol;
  const value = program.values.valueOf(symbol);
  if (typeof value === "number" && isDouble(symbol)) return { kind: "value", node: constant("f64", value) };
  return fromValue(value, program);
}

function isDouble({ node, module }: ConstantSymbol): boolean {
  if (node?.type) return typeOf(node.type, module) === "f64";
  return node?.initializer !== undefined && isDoubleLiteral(node.initializer);
}

export function fromValue(value: unknown, program: Program): Binding {
  if (typeof value === "number") return { kind: "value", node: numberConstant(value) };
  if (typeof value === "boolean") return { kind: "value", node: truth(value) };
  if (value === Number) return { kind: "static", value };
  const symbol = program.values.symbolOf(value);
  return symbol ? fromSymbol(symbol, undefined, program) : { kind: "static", value };
}

/** The JavaScript value of something that is known at build time. */
export function toValue(binding: Binding, at: ts.Node): unknown {
  if (binding.kind === "static") return binding.value;
  if (binding.kind !== "value" || binding.node.kind !== "constant") fail(at, "this must be known at build time");
  return binding.node.type === "boolean" ? binding.node.value !== 0 : binding.node.value;
}

export function toNode(binding: Binding, at: ts.Node): Node {
  if (binding.kind === "value") return binding.node;
  if (binding.kind === "local") return get(binding.local);
  if (binding.kind === "record") fail(at, "a record can only be passed to an @inline function");
  return fail(at, "this is neither a number nor a boolean");
}
