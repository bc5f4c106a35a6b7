/** Finds out what a call calls, and chooses between inlining it, a built-in's fast entry and a real call. */

import { FunctionFlag } from "@flatplane/bytecode";
import { JSArray, JSBoundFunction, JSFunction, Shape, ShapeFlag, Type, UNDEFINED, type Value } from "@flatplane/layout";
import type { Node } from "../hir/graph.ts";
import { type Callee, kernelFunction } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";
import { Kind } from "../hir/types.ts";
import type { Builder, Case } from "./builder.ts";
import { callBuiltIn } from "./builtins/entries.ts";
import { EXECUTABLE, INSTANCE_SHAPE } from "./fields.ts";
import { inline, isWorthInlining } from "./inlining.ts";
import { allocateObject, atSite } from "./objects.ts";

const MAX_TARGETS = 4;

const CREATE_RECEIVER = kernelFunction("createUsualReceiver", "t>t", { type: Kind.Receiver });

export interface Invocation {
  readonly callee: Node;
  readonly newTarget: Node;
  readonly receiver: Node;
  readonly values: readonly Node[];
}

const NOTHING = 0 as Value;

function emitCall(b: Builder, via: Callee, { callee, newTarget, receiver, values }: Invocation): Node {
  const result = b.call(via, [callee, newTarget, receiver, ...values]);
  if (newTarget !== b.graph.undefined) result.type = Kind.Receiver;
  return result;
}

/** Of a closure that the graph knows to be one; otherwise null. */
function executableOf(b: Builder, callee: Node): Value | null {
  const isFunction = b.isKnownAs(callee, Type.JSFunction);
  return isFunction ? (b.load(EXECUTABLE, callee).value as Value) : null;
}

/** Guards that the callee is what the site has seen, and gives it with its Executable. */
export function identify(b: Builder, callee: Node, seenHere: Value): [Node, Value | null] {
  const { broker } = b;
  const seen = (b.doubt === 0 && b.closures.get(callee)) || seenHere;
  if (callee.op === Op.Constant || callee.op === Op.Allocate) return [callee, executableOf(b, callee)];
  const type = b.doubt > 1 ? -1 : broker.typeOf(seen);
  b.variant += type;
  if (type === Type.JSFunction || type === Type.JSBoundFunction) {
    const constant = b.constant(seen);
    b.check(b.same(callee, constant), "callee");
    return [constant, executableOf(b, constant)];
  }
  if (type !== Type.Executable || b.doubt > 0) return [callee, null];
  b.check(b.hasInstanceType(callee, Type.JSFunction), "callee");
  b.check(b.same(b.load(EXECUTABLE, callee), b.constant(seen)), "callee");
  b.closures.set(callee, seen);
  return [callee, seen];
}

/** The callee is a closure of this Executable, and allows this kind of call. */
function callClosure(b: Builder, call: Invocation, executable: Value): Node | null {
  const view = b.broker.functionOfExecutable(executable);
  if (view !== null && isWorthInlining(b, view, call)) return inline(b, view, call);
  const isSelf = view?.feedback === b.graph.root.feedback && !b.isForLoop;
  return emitCall(b, isSelf ? { via: "self" } : { via: "executable", executable }, call);
}

/** A bound function with no arguments of its own is its target with another receiver. */
function unbind(b: Builder, call: Invocation): Invocation | null {
  const { broker } = b;
  if (!b.isKnownAs(call.callee, Type.JSBoundFunction) || call.callee.op !== Op.Constant) return null;
  const bound = call.callee.value as Value;
  const target = broker.load(bound, JSBoundFunction.target);
  const receiver = broker.load(bound, JSBoundFunction.boundThis);
  const addsNothing = broker.load(broker.load(bound, JSBoundFunction.boundArguments), JSArray.length) === 0;
  if (!addsNothing || broker.typeOf(target) !== Type.JSFunction) return null;
  // `call` or `apply` would go on to that receiver, along a chain that may be longer than the host's stack.
  if (broker.typeOf(receiver) === Type.JSBoundFunction) return null;
  return { ...call, callee: b.constant(target), receiver: b.constant(receiver) };
}

/** One case for each function that a polymorphic load of a method can give. */
function casesOfMethod(b: Builder, call: Invocation): Case[] | null {
  const method = b.methods.get(call.callee);
  const targets = [...new Set(call.callee.inputs)];
  if (method === undefined || targets.length > MAX_TARGETS || targets.some(({ op }) => op !== Op.Constant)) return null;
  return targets.map((callee) => ({
    test: () => b.same(call.callee, callee),
    guard: () => {},
    run() {
      const shapes = method.shapes.get(callee);
      if (shapes !== undefined) b.hint(method.receiver, shapes);
      return callValue(b, { ...call, callee });
    },
  }));
}

/** A call without `new`. `seen` is the site's feedback on this callee, if there is any. */
export function callValue(b: Builder, given: Invocation, seen: Value = NOTHING): Node | null {
  const cases = casesOfMethod(b, given);
  if (cases !== null) return b.dispatch(cases);
  const [callee, executable] = identify(b, given.callee, seen);
  const call = { ...given, callee };
  if (executable === null) {
    const unbound = unbind(b, call);
    return unbound === null ? emitCall(b, { via: "call" }, call) : callValue(b, unbound);
  }
  if (b.broker.flagsOf(executable) & FunctionFlag.ClassConstructor) return emitCall(b, { via: "call" }, call);
  const result = callBuiltIn(b, call, executable, () => emitCall(b, { via: "executable", executable }, call));
  return result === undefined ? callClosure(b, call, executable) : result;
}

function libraryCall(b: Builder, slot: number, values: readonly Node[]): Invocation {
  const nothing = b.graph.undefined;
  return { callee: b.constant(b.broker.libraryConstant(slot)!), newTarget: nothing, receiver: nothing, values };
}

export function callLibrary(b: Builder, slot: number, values: readonly Node[]): Node | null {
  const call = libraryCall(b, slot, values);
  const executable = executableOf(b, call.callee)!;
  const hasNotRun = b.broker.functionOfExecutable(executable) === null && b.broker.entryOf(executable) === null;
  return b.prunes(hasNotRun) ? null : callValue(b, call);
}

/** With no guard, for an instruction that has already had an effect. */
export function callPlainly(b: Builder, slot: number, values: readonly Node[]): Node {
  return emitCall(b, { via: "call" }, libraryCall(b, slot, values));
}

/** The `this` of a base constructor; null if the kernel must make it. */
function createReceiver(b: Builder, newTarget: Node): Node | null {
  const isKnown = newTarget.op === Op.Constant && b.isKnownAs(newTarget, Type.JSFunction);
  const shape = isKnown ? b.broker.load(newTarget.value as Value, JSFunction.instanceShape) : UNDEFINED;
  if (shape === UNDEFINED || b.failed("prototype")) {
    return b.failed("slow") ? null : b.tryKernel(CREATE_RECEIVER, newTarget);
  }
  b.check(b.same(b.load(INSTANCE_SHAPE, newTarget), b.constant(shape)), "prototype");
  return atSite(allocateObject(b, shape, [], []), shape, Shape.allocationSite);
}

function isConstructor(b: Builder, callee: Node, flags: number): boolean {
  if (callee.op !== Op.Constant)
    return (flags & (FunctionFlag.Constructor | FunctionFlag.Native)) === FunctionFlag.Constructor;
  return (b.broker.flagsOfShape(b.broker.shapeOf(callee.value as Value)) & ShapeFlag.Constructor) !== 0;
}

export function construct(b: Builder, given: Invocation, seenCallee: Value, seenTarget: Value): Node | null {
  const [callee, executable] = identify(b, given.callee, seenCallee);
  const flags = executable === null ? 0 : b.broker.flagsOf(executable);
  if (executable === null || !isConstructor(b, callee, flags)) return emitCall(b, { via: "construct" }, given);
  const newTarget = given.newTarget === given.callee ? callee : identify(b, given.newTarget, seenTarget)[0];
  const makesOwn = flags & (FunctionFlag.DerivedConstructor | FunctionFlag.Native);
  const receiver = makesOwn ? b.graph.undefined : createReceiver(b, newTarget);
  if (receiver === null) return emitCall(b, { via: "construct" }, given);
  // A new.target is never undefined, which lets the callee's tests of it fold.
  if (newTarget.type !== Kind.Receiver) b.checkType(newTarget, Kind.Receiver);
  return callClosure(b, { callee, newTarget, receiver, values: given.values }, executable);
}
