/** `for…of` and what else iterates, and generators. */

import { Op as Bytecode, decode } from "@flatplane/bytecode";
import { ElementFeedback, HOLE, IterableFeedback, Library, Protectors, Realm } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { kernelFunction } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import { Kind, POINTER } from "../../hir/types.ts";
import type { Builder, Handlers } from "../builder.ts";
import { callLibrary, callPlainly, identify } from "../calls.ts";
import {
  expectAbsentHoles,
  FAST_KINDS,
  forLayouts,
  present,
  presentOrUndefined,
  settledKinds,
  shapesOfKinds,
} from "../elements.ts";
import { ARRAY_LENGTH, ELEMENTS, RESUME_POINT, SAVED_REGISTERS, savedRegister } from "../fields.ts";
import { savedRegisters } from "../liveness.ts";

const TEST_FAST_ARRAY = kernelFunction("testFastArray", "ti>b");

/** Gives the element at an index below the length, and moves the iterator's register past it. */
function stepArray(b: Builder, array: Node, index: Node): Node | null {
  const seen = b.feedback(1);
  const advance = (): void => b.scope.set(b.operand("iterator"), b.smallSum(index, 1));
  const mayBeAbsent = (seen & ElementFeedback.Absent) !== 0;
  if (seen & ElementFeedback.Other || b.doubt > 1 || (mayBeAbsent && !expectAbsentHoles(b, array))) {
    advance();
    return callPlainly(b, Library.GetElementSlow, [array, index]);
  }
  const elements = b.load(ELEMENTS, array);
  const kinds = b.doubt === 0 ? settledKinds(b, seen & FAST_KINDS || FAST_KINDS) : FAST_KINDS;
  const value = forLayouts(b, elements, kinds, (item) => {
    const loaded = b.load(item, elements, index);
    // Only a branch keeps it in bounds.
    loaded.pinned = true;
    return (mayBeAbsent ? presentOrUndefined : present)(b, item, loaded);
  });
  advance();
  return value;
}

/** The end goes straight to where the next instruction would send it, so that values are never mixed with the hole. */
function stepFastArray(b: Builder): Node | null {
  const { scope } = b;
  const [array, register] = [b.register("next"), b.operand("iterator")];
  const index = b.exactly(scope.get(register), Kind.Smi);
  const hasMore = b.add(Op.Less, [index, b.exactly(b.load(ARRAY_LENGTH, array), Kind.Smi)]);
  const step = (): Node | null => stepArray(b, array, index);
  const following = decode(scope.analysis.code, scope.at.next);
  if (following.op !== Bytecode.JumpIfHole) return b.select([[() => hasMore, step]], () => b.constant(HOLE), register);
  const done = b.branch(hasMore);
  if (done !== null) done.accumulator = b.constant(HOLE);
  scope.send(done, following.operand("target"));
  return b.block && step();
}

function stepIterator(b: Builder): Node | null {
  const [next] = identify(b, b.register("next"), b.feedback());
  return callLibrary(b, Library.IteratorStepValue, [b.register("iterator"), next]);
}

function savedOnResumption(b: Builder): number[] {
  return savedRegisters(b.operand("count")).filter((register) => b.scope.analysis.isLiveOnResumption(register));
}

export const ITERATION = {
  JumpIfNotFastArray(b) {
    const { broker, scope, accumulator: value } = b;
    const seen = b.feedback();
    if (b.prunes(seen === 0)) return;
    const mayBeFast = seen & IterableFeedback.FastArray;
    const isProtected =
      mayBeFast && broker.rely(Protectors.arrayIterator) && broker.rely(Protectors.noPrototypeElements);
    if (isProtected && seen === IterableFeedback.FastArray && b.doubt === 0) {
      const shapes = [broker.load(broker.realm, Realm.arrayShape)];
      b.checkShapes(value, shapes);
      b.hint(value, shapes);
      b.checkShapes(b.load(ELEMENTS, value), shapesOfKinds(FAST_KINDS), "elements");
    } else if (seen === IterableFeedback.Other && b.doubt === 0) {
      b.check(b.not(b.kernel(TEST_FAST_ARRAY, value, b.site())), "type");
      scope.send(b.leave(), b.operand("target"));
    } else scope.send(b.branch(b.kernel(TEST_FAST_ARRAY, value, b.site())), b.operand("target"));
  },
  IteratorStep(b) {
    const iterator = b.register("iterator");
    const [metIterator, metArray] = [b.feedback() !== 0, b.feedback(1) !== 0];
    b.variant = b.feedback(1) + (metIterator ? 1 : 0);
    if (!metIterator) return stepFastArray(b);
    if (!metArray && !b.failed("type")) return b.checkType(iterator, POINTER) && stepIterator(b);
    const arms = [[() => b.is(iterator, Kind.Smi), () => stepFastArray(b)]] as const;
    return b.select(arms, () => stepIterator(b), b.operand("iterator"));
  },
  SuspendGenerator(b) {
    const generator = b.register("generator");
    const saved = b.load(SAVED_REGISTERS, generator);
    for (const register of savedOnResumption(b)) b.store(savedRegister(register), saved, b.scope.get(register));
    b.store(RESUME_POINT, generator, b.number(b.operand("resumePoint")));
  },
  ResumeGenerator(b) {
    const saved = b.load(SAVED_REGISTERS, b.register("generator"));
    for (const register of savedOnResumption(b)) b.scope.set(register, b.load(savedRegister(register), saved));
  },
  LdaResumePoint: (b) => b.load(RESUME_POINT, b.register("generator")),
} satisfies Handlers;
