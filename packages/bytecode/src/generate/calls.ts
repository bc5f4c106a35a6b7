import type {
  CallExpression,
  Expression,
  NewExpression,
  SpreadElement,
  TaggedTemplateExpression,
} from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { MAX_REGISTER_LIST, MAX_REGISTERS, Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { encodeEvalSite } from "../scopes/encoding.ts";
import { Hidden } from "../scopes/scope.ts";
import { PrivateFlag } from "../syntax.ts";
import { emitArray } from "./arrays.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { environmentOf } from "./environments.ts";
import { emitValue, operand, operands } from "./expressions.ts";
import { emitTemplateObject } from "./templates.ts";
import { hiddenOperand, hiddenVariable, loadUnchecked, storeUnchecked } from "./variables.ts";

type Arguments = readonly (Expression | SpreadElement)[];

/** Past this, arguments go in arrays, which leaves registers for the deepest nest of calls. */
const MAX_ARGUMENT_REGISTER = MAX_REGISTERS - 4096;

function needsArray(out: Emitter, values: Arguments): boolean {
  for (let index = 0; index < values.length; index++) if (values[index].type === "SpreadElement") return true;
  return values.length >= MAX_REGISTER_LIST || out.top + values.length > MAX_ARGUMENT_REGISTER;
}

/** The register of an array of the arguments, which is only to be read. */
function argumentArray(out: Emitter, values: Arguments): number {
  const only = values[0];
  if (values.length !== 1 || only.type !== "SpreadElement") {
    emitArray(out, values, values.at(-1)?.end ?? 0);
    return out.save();
  }
  const slow = new Label();
  const end = new Label();
  emitValue(out, only.argument);
  const array = out.save();
  out.jump(Op.JumpIfNotFastArray, slow);
  out.jump(Op.Jump, end);
  out.bind(slow);
  out.blame(only.argument.start, only.argument);
  out.callRuntime(Runtime.SpreadToArray, array);
  out.store(array);
  out.bind(end);
  return array;
}

/** V8 places a call at the name of its callee, or else at its parenthesis. */
function markCall(out: Emitter, callee: CallExpression["callee"]): void {
  let position = callee.end;
  if (callee.type === "Identifier" || callee.type === "Super") position = callee.start;
  else if (callee.type === "MemberExpression" && !callee.computed) position = callee.property.start;
  out.blame(position, callee);
}

function callWithList(out: Emitter, callee: number, receiver: number, values: number[]): void {
  out.emitWithList(receiver === NO_REGISTER ? Op.Call : Op.CallMethod, values, callee, receiver);
}

function receiverOrUndefined(out: Emitter, receiver: number): number {
  return receiver === NO_REGISTER ? out.savePrimitive(undefined) : receiver;
}

export function emitCall(
  out: Emitter,
  node: CallExpression | TaggedTemplateExpression,
  callee: number,
  receiver: number,
): void {
  if (node.type === "TaggedTemplateExpression") emitTaggedCall(out, node, callee, receiver);
  else if (needsArray(out, node.arguments)) {
    const array = argumentArray(out, node.arguments);
    const thisValue = receiverOrUndefined(out, receiver);
    markCall(out, node.callee);
    out.emit(Op.CallWithArray, callee, thisValue, array);
  } else {
    const values = operands(out, node.arguments, node.end);
    markCall(out, node.callee);
    callWithList(out, callee, receiver, values);
  }
}

function emitTaggedCall(out: Emitter, node: TaggedTemplateExpression, callee: number, receiver: number): void {
  const { expressions } = node.quasi;
  emitTemplateObject(out, node.quasi);
  const values = [out.save()];
  if (needsArray(out, expressions)) {
    out.emitWithList(Op.CreateArray, values);
    const array = out.save();
    out.callRuntime(Runtime.AppendChunk, array, argumentArray(out, expressions));
    const thisValue = receiverOrUndefined(out, receiver);
    out.blame(node.quasi.start, node.tag);
    out.emit(Op.CallWithArray, callee, thisValue, array);
    return;
  }
  values.push(...operands(out, expressions, node.end));
  out.blame(node.quasi.start, node.tag);
  callWithList(out, callee, receiver, values);
}

export function emitPossibleEval(out: Emitter, node: CallExpression, callee: number, receiver: number): void {
  const array = argumentArray(out, node.arguments);
  const thisValue = receiverOrUndefined(out, receiver);
  out.emit(Op.LdaConstant, out.newConstant({ kind: "scope", scope: encodeEvalSite(out.scope, out.strict !== 0) }));
  const scope = out.save();
  markCall(out, node.callee);
  out.callRuntime(Runtime.CallPossibleEval, callee, thisValue, array, scope, environmentOf(out, out.scope));
}

function emitConstruct(out: Emitter, node: NewExpression | CallExpression, callee: number, newTarget: number): void {
  const array = needsArray(out, node.arguments) ? argumentArray(out, node.arguments) : NO_REGISTER;
  const values = array === NO_REGISTER ? operands(out, node.arguments, node.end) : null;
  out.load(newTarget);
  out.blame(node.start, node.callee);
  if (values) out.emitWithList(Op.Construct, values, callee);
  else out.emit(Op.ConstructWithArray, callee, array);
}

export function emitNew(out: Emitter, node: NewExpression): void {
  const callee = operand(out, node.callee, node.end);
  emitConstruct(out, node, callee, callee);
}

/** A new register with the class that the running constructor extends. */
export function superConstructor(out: Emitter): number {
  loadUnchecked(out, hiddenVariable(out, Hidden.callee));
  out.emit(Op.GetPrototype);
  return out.save();
}

export function emitSuperCall(out: Emitter, node: CallExpression): void {
  emitConstruct(out, node, superConstructor(out), hiddenOperand(out, hiddenVariable(out, Hidden.newTarget)));
  const instance = out.save();
  const receiver = hiddenVariable(out, Hidden.this);
  const unbound = new Label();
  loadUnchecked(out, receiver);
  out.jump(Op.JumpIfHole, unbound);
  out.throwFromRuntime(Runtime.ThrowSuperCalledTwice);
  out.bind(unbound);
  out.load(instance);
  storeUnchecked(out, receiver);
  initializeDerivedInstance(out, instance);
}

/** Leaves the instance in the accumulator. */
export function initializeDerivedInstance(out: Emitter, instance: number): void {
  const initializer = hiddenVariable(out, Hidden.initializer);
  const constructorPlan = initializer.scope.owner;
  if (constructorPlan === null || constructorPlan.flags & PrivateFlag.HasFields) {
    const end = new Label();
    const callee = hiddenOperand(out, initializer);
    if (constructorPlan === null) out.jump(Op.JumpIfUndefined, end);
    out.emitWithList(Op.CallMethod, [], callee, instance);
    out.bind(end);
  }
  out.load(instance);
}
