/** Control flow within a function, and the ways out of it. */

import { At, FunctionFlag, Register } from "@flatplane/bytecode";
import { Protectors, STRAIGHT_LINE_COST } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { Area, kernelFunction } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import { BOXED_NUMBER, INT32, Kind, NULLISH, within } from "../../hir/types.ts";
import type { Builder, Handler, Handlers } from "../builder.ts";
import type { Path } from "../scope.ts";

const THROW_FROM = kernelFunction("throwFrom", "tti>t", { writes: Area.Internals });
const THROW_AGAIN = kernelFunction("throwValue", "t>t", { writes: Area.Internals });

function jumpIf(test: (b: Builder, value: Node) => Node, expected: boolean): Handler {
  return (b) => b.scope.send(b.branch(test(b, b.accumulator), !expected), b.operand("target"));
}

const truthy = (b: Builder, value: Node): Node => b.add(Op.Truthy, [value]);
const jumpIfType = (type: number, expected: boolean): Handler => jumpIf((b, value) => b.is(value, type), expected);

/** The number of the case that a value takes, which for no case is negative or too large. */
function caseOf(b: Builder, value: Node, first: number): Node {
  const fromFirst = (): Node => b.add(Op.Subtract, [value, b.number(first)]);
  if (within(value.type, INT32)) return fromFirst();
  const none = (): Node => b.number(-1);
  const isZero = (): Node => b.add(Op.FloatEqual, [b.float64(value), b.number(0)]);
  const ofMinusZero = (): Node | null => b.choose(isZero(), () => b.number(0 - first), none);
  return b.select(
    [
      [() => b.is(value, Kind.Smi), fromFirst],
      [() => b.is(value, BOXED_NUMBER), ofMinusZero],
    ],
    none,
  )!;
}

/** A call with `new` gives its receiver in place of anything but an object. */
function resultOfReturn(b: Builder): Node {
  const { scope, accumulator: value } = b;
  const mayNeedReceiver =
    (scope.view.flags & (FunctionFlag.Constructor | FunctionFlag.DerivedConstructor)) === FunctionFlag.Constructor;
  if (!mayNeedReceiver || scope.isLibrary || value.type === Kind.Receiver) return value;
  return b.select(
    [
      [() => b.is(scope.get(Register.newTarget), Kind.Undefined), () => value],
      [() => b.is(value, Kind.Receiver), () => value],
    ],
    () => scope.get(Register.receiver),
  )!;
}

function raise(b: Builder, setException: () => void): null {
  if (!b.compilesHandlers && b.catcher() !== null) return b.deoptimize("throw");
  setException();
  return b.unwind();
}

export const JUMPS = {
  Jump: (b) => b.scope.send(b.leave(), b.operand("target")),
  JumpLoop(b) {
    const { header, registers } = b.scope.openLoops.get(b.operand("target"))!;
    for (const [index, register] of registers.entries()) header.phis[index].inputs.push(b.scope.get(register));
    b.goto(b.block!, header);
  },
  JumpIfTruthy: jumpIf(truthy, true),
  JumpIfFalsy: jumpIf(truthy, false),
  JumpIfUndefined: jumpIfType(Kind.Undefined, true),
  JumpIfNotUndefined: jumpIfType(Kind.Undefined, false),
  JumpIfNull: jumpIfType(Kind.Null, true),
  JumpIfNotNull: jumpIfType(Kind.Null, false),
  JumpIfNullish: jumpIfType(NULLISH, true),
  JumpIfNotNullish: jumpIfType(NULLISH, false),
  JumpIfHole: jumpIfType(Kind.Hole, true),
  JumpIfNotHole: jumpIfType(Kind.Hole, false),
  JumpIfObject: jumpIfType(Kind.Receiver, true),
  JumpIfNothingToClose(b) {
    if (b.accumulator.type & Kind.Smi && b.broker.rely(Protectors.arrayIterator)) jumpIfType(Kind.Smi, true)(b);
  },
  Switch(b) {
    const { scope } = b;
    const count = b.operand("count");
    const index = caseOf(b, b.accumulator, b.operand("first"));
    const send = (path: Path, place: number): void => scope.send(path, scope.at.next + place * At.Jump.SIZE);
    if (index.op === Op.Number || count === 0) send(b.leave(), Math.min(index.value >>> 0, count));
    else b.fork(Op.Switch, index, count + 1).forEach(send);
  },
  Return(b) {
    const { scope } = b;
    if (scope.caller !== null) {
      scope.accumulator = resultOfReturn(b);
      scope.returns.push(b.leave());
    } else b.end(b.graph.node(Op.Return, [resultOfReturn(b)]));
  },
  Throw(b) {
    const { scope } = b;
    const thrower = scope.isLibrary ? b.graph.undefined : scope.get(Register.callee);
    return raise(b, () => b.kernel(THROW_FROM, b.accumulator, thrower, b.number(scope.at.offset)));
  },
  Rethrow: (b) => raise(b, () => b.kernel(THROW_AGAIN, b.accumulator)),
  Safepoint(b) {
    b.checkpoint = b.scope.stateBefore(b.scope.at.next);
    b.add(Op.Safepoint, [], STRAIGHT_LINE_COST).state = b.checkpoint;
  },
} satisfies Handlers;
