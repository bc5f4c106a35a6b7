import type ts from "typescript";
import * as ir from "../ir/nodes.ts";
import { signatureOf } from "../source/annotations.ts";
import { fail, KernelError, locationOf } from "../source/error.ts";
import type { FunctionSymbol } from "../source/modules.ts";
import { bindingFor } from "./declarations.ts";
import { lowerBranch, lowerOperand, lowerValue } from "./expressions.ts";
import { lowerIntrinsic } from "./intrinsics.ts";
import { fromValue, member, toNode, toValue } from "./names.ts";
import { convert } from "./operators.ts";
import { type Binding, type Callable, type Destination, type Program, Scope } from "./scope.ts";
import { jumpToCase, lowerBody } from "./statements.ts";

const MAX_INLINE_DEPTH = 48;
/** How many of the calls that led to a fault its message names. */
const MAX_REPORTED_DEPTH = 5;

/** Lowers a function that has a wasm function of its own. */
export function lowerFunction(symbol: FunctionSymbol, program: Program): { parameters: ir.Local[]; body: ir.Node } {
  const result = resultOf(symbol);
  const scope = new Scope({ program, symbol, result, destination: { kind: "return", type: result }, inlineDepth: 0 });
  const parameters = signatureOf(symbol).parameters.map(({ name, type }) => {
    const local = new ir.Local(type as ir.Type, scope.isAssigned(name));
    scope.bind(name, { kind: "local", local });
    return local;
  });
  return { parameters, body: lowerBody(scope) };
}

function resultOf(callee: Callable): ir.Type {
  const { result } = signatureOf(callee);
  return result === "static" ? fail(callee.node, "a kernel function returns a scalar or nothing") : result;
}

function calleeOf(node: ts.CallExpression, scope: Scope): Binding {
  const callee = lowerOperand(node.expression, scope);
  if (callee.kind === "static" && callee.value === Number) return { kind: "intrinsic", name: "Number" };
  return callee.kind === "external" ? scope.program.link(callee) : callee;
}

const isInlined = (callee: Binding): callee is FunctionSymbol =>
  callee.kind === "function" && callee.inline && !callee.constant;
const isDispatch = (callee: Binding): boolean => callee.kind === "intrinsic" && callee.name === "dispatch";
const operandsOf = (node: ts.CallExpression, scope: Scope): Binding[] =>
  node.arguments.map((argument) => lowerOperand(argument, scope));

export function lowerCall(node: ts.CallExpression, scope: Scope): Binding {
  const callee = calleeOf(node, scope);
  if (callee.kind === "function" && callee.constant) return evaluateConstantCall(callee, node, scope);
  const expansion = expansionOf(callee, node, scope);
  if (expansion) {
    const label = new ir.Label(expansion.result === "never" ? "void" : expansion.result);
    return { kind: "value", node: ir.block(label, expansion.expand({ kind: "block", label })) };
  }
  if (callee.kind === "intrinsic") {
    if (callee.name === "assert") return { kind: "value", node: lowerAssert(node, scope) };
    const values = node.arguments.map((argument) => lowerValue(argument, scope));
    return { kind: "value", node: lowerIntrinsic(callee.name, values, node, scope.program.sharedMemory) };
  }
  if (callee.kind !== "function" && callee.kind !== "external") fail(node, "this is not a kernel function");
  return { kind: "value", node: directCall(callee, node, scope, false) };
}

/** Lowers a call whose own `return`s can go straight to the destination, if this is one. */
export function lowerCallInto(
  node: ts.CallExpression,
  scope: Scope,
  type: ir.Type,
  destination: Destination,
): ir.Node | undefined {
  const callee = calleeOf(node, scope);
  const expansion = expansionOf(callee, node, scope);
  if (expansion) return expansion.result === type ? expansion.expand(destination) : undefined;
  const mayJump = destination.kind === "return" && scope.activation.symbol.tail;
  if (!mayJump || callee.kind !== "function" || callee.constant || resultOf(callee) !== type) return undefined;
  return directCall(callee, node, scope, true);
}

interface Expansion {
  readonly result: ir.Type;
  expand(destination: Destination): ir.Node;
}

function expansionOf(callee: Binding, node: ts.CallExpression, scope: Scope): Expansion | undefined {
  if (isDispatch(callee)) return expandDispatch(node, scope);
  if (!isInlined(callee)) return undefined;
  return { result: resultOf(callee), expand: (to) => inline(callee, operandsOf(node, scope), node, scope, to) };
}

function evaluateConstantCall(callee: FunctionSymbol, node: ts.CallExpression, scope: Scope): Binding {
  const values = node.arguments.map((argument) => toValue(lowerOperand(argument, scope), argument));
  try {
    return fromValue(
      (scope.program.values.valueOf(callee) as (...values: unknown[]) => unknown)(...values),
      scope.program,
    );
  } catch (error) {
    return fail(node, `${callee.name} failed at build time (${(error as Error).message})`);
  }
}

function lowerAssert(node: ts.CallExpression, scope: Scope): ir.Node {
  if (!scope.program.checked) return ir.nothing();
  const [holds, fails] = [new ir.Label(), new ir.Label()];
  const test = ir.block(fails, lowerBranch(node.arguments[0], scope, holds, fails));
  return ir.block(holds, ir.sequence(test, ir.unreachable()));
}

/** The operands of a call, followed by the defaults of the parameters that it leaves out. */
function withDefaults(callee: Callable, operands: Binding[], at: ts.Node, caller: Scope): Binding[] {
  const { parameters } = signatureOf(callee);
  if (operands.length > parameters.length) fail(at, `${callee.name} takes ${parameters.length} arguments`);
  return parameters.map(({ name }, index) => {
    if (index < operands.length) return operands[index];
    const fallback = callee.kind === "function" ? callee.node.parameters[index].initializer : undefined;
    if (!fallback) fail(at, `the argument ${name} of ${callee.name} is missing`);
    return lowerOperand(fallback, new Scope({ ...caller.activation, symbol: callee as FunctionSymbol }));
  });
}

function directCall(callee: Callable, node: ts.CallExpression, scope: Scope, tail: boolean): ir.Node {
  const { parameters } = signatureOf(callee);
  const inputs = withDefaults(callee, operandsOf(node, scope), node, scope).map((operand, index) => {
    const { name, type } = parameters[index];
    const at = node.arguments[index] ?? node;
    if (type === "static") fail(at, `${callee.name} must be @inline, as its parameter ${name} is not a scalar`);
    return convert(toNode(operand, at), type, at);
  });
  scope.program.require(callee);
  const result = resultOf(callee);
  if (tail) return { kind: "call", type: "never", inputs, callee, tail };
  if (result !== "never") return { kind: "call", type: result, inputs, callee };
  return ir.sequence({ kind: "call", type: "void", inputs, callee }, ir.unreachable());
}

function inline(
  symbol: FunctionSymbol,
  given: Binding[],
  at: ts.Node,
  caller: Scope,
  destination: Destination,
): ir.Node {
  const inlineDepth = caller.activation.inlineDepth + 1;
  if (inlineDepth > MAX_INLINE_DEPTH) fail(at, `${symbol.name} is inlined into itself`);
  const scope = new Scope({ program: caller.program, symbol, result: resultOf(symbol), destination, inlineDepth });
  const operands = withDefaults(symbol, given, at, caller);
  // The body can change its caller's locals only through a record.
  const isStable = (local: ir.Local): boolean =>
    operands.every((operand) => {
      if (operand.kind === "record") return ![...operand.fields.values()].includes(local);
      return operand.kind !== "value" || !ir.writesLocal(operand.node, local);
    });
  const setUp: ir.Node[] = [];
  signatureOf(symbol).parameters.forEach(({ name, type }, index) => {
    scope.bind(name, bindingFor(operands[index], type, scope.isAssigned(name), at, setUp, isStable));
  });
  try {
    return ir.sequence(...setUp, lowerBody(scope));
  } catch (error) {
    if (error instanceof KernelError && inlineDepth <= MAX_REPORTED_DEPTH)
      error.message += `\n    inlined at ${locationOf(at)}`;
    throw error;
  }
}

function expandDispatch(node: ts.CallExpression, scope: Scope): Expansion {
  const [codesAt, handlersAt, codeAt, stateAt] = node.arguments;
  const codes = toValue(lowerOperand(codesAt, scope), codesAt) as Record<string, unknown>;
  const handlers = lowerOperand(handlersAt, scope);
  const arms = new Map<FunctionSymbol, ir.Label>();
  const cases = Object.entries(codes).flatMap(([name, code]) => {
    if (typeof code !== "number") return [];
    const handler = member(handlers, name, handlersAt, scope.program);
    if (handler.kind !== "function") fail(handlersAt, `the handler ${name} is not a function`);
    if (!arms.has(handler)) arms.set(handler, new ir.Label());
    return [{ value: ir.integer(code), label: arms.get(handler)! }];
  });
  const result = [...arms.keys()].map(resultOf).find((type) => type !== "never") ?? "never";
  const expand = (destination: Destination): ir.Node => {
    const unknown = new ir.Label();
    const subject = convert(lowerValue(codeAt, scope), "i32", codeAt);
    let code = ir.sequence(ir.block(unknown, jumpToCase(subject, cases, unknown, codeAt)), ir.unreachable());
    for (const [handler, label] of arms) {
      if (![result, "never"].includes(resultOf(handler))) fail(handler.node, `every handler must return ${result}`);
      const state = handler.node.parameters.length > 0 ? [lowerOperand(stateAt, scope)] : [];
      code = ir.block(label, code);
      if (code.type !== "never") code = ir.sequence(code, inline(handler, state, node, scope, destination));
    }
    return code;
  };
  return { result, expand };
}
