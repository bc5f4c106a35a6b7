/** `for…of` and what else iterates, and generators. */

import { Op as Bytecode, decode } from "@flatplane/bytecode";
import {
  ElementFeedback,
  HOLE,
  IterableFeedback,
  IterationKind,
  Library,
  Protectors,
  Realm,
  Type,
} from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { kernelFunction } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import { Kind, POINTER } from "../../hir/types.ts";
import type { Builder, Handlers } from "../builder.ts";
import { callLibrary, callPlainly, identify } from "../calls.ts";
import { expectAbsentHoles, FAST_KINDS, forLayouts, present, presentOrUndefined, shapesOfKinds } from "../elements.ts";
import {
  ARRAY_LENGTH,
  ELEMENTS,
  ITERATOR_KIND,
  ITERATOR_POSITION,
  ITERATOR_SUBJECT,
  RESUME_POINT,
  SAVED_REGISTERS,
  savedRegister,
} from "../fields.ts";
import type { Arm } from "../flow.ts";
import { savedRegisters } from "../liveness.ts";
import { bitOfTyped, placeInView, TYPED_ITEMS, typedLength } from "../typed-arrays.ts";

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
  const kinds = (b.doubt === 0 && seen & FAST_KINDS) || FAST_KINDS;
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
function stepOrEnd(b: Builder, hasMore: Node, step: Arm, finish: () => void = () => {}): Node | null {
  const { scope } = b;
  const following = decode(scope.analysis.code, scope.at.next);
  const end = (): Node | null => {
    finish();
    if (following.op !== Bytecode.JumpIfHole) return b.constant(HOLE);
    const path = b.leave();
    path.accumulator = b.constant(HOLE);
    scope.send(path, following.operand("target"));
    return null;
  };
  return b.select([[() => b.not(hasMore), end]], step, b.operand("iterator"));
}

function stepFastArray(b: Builder): Node | null {
  const array = b.register("next");
  const index = b.exactly(b.register("iterator"), Kind.Smi);
  const hasMore = b.add(Op.Less, [index, b.exactly(b.load(ARRAY_LENGTH, array), Kind.Smi)]);
  return stepOrEnd(b, hasMore, () => stepArray(b, array, index));
}

function stepTypedArray(b: Builder, iterator: Node, type: number): Node | null {
  b.check(b.hasInstanceType(iterator, Type.JSArrayIterator), "elements");
  b.check(b.same(b.load(ITERATOR_KIND, iterator), b.number(IterationKind.Values)), "elements");
  const view = b.load(ITERATOR_SUBJECT, iterator);
  b.check(b.hasInstanceType(view, type), "elements");
  const index = b.exactly(b.load(ITERATOR_POSITION, iterator), Kind.Smi);
  const step = (): Node => {
    b.store(ITERATOR_POSITION, iterator, b.smallSum(index, 1));
    return b.load(TYPED_ITEMS.get(type)!, ...placeInView(b, view, index));
  };
  const hasMore = b.add(Op.Less, [index, typedLength(b, view)]);
  return stepOrEnd(b, hasMore, step, () => b.store(ITERATOR_SUBJECT, iterator, b.graph.undefined));
}

/** The one type of typed array that this loop has been given; otherwise undefined. */
function typedArraySeen(b: Builder): number | undefined {
  const { analysis, view, at } = b.scope;
  const slot = analysis.iterableSlots.get(at.offset);
  if (slot === undefined || b.failed("elements") || b.failed("buffer")) return;
  return [...TYPED_ITEMS.keys()].find((type) => view.word(slot) === (IterableFeedback.Other | bitOfTyped(type)));
}

function stepIterator(b: Builder): Node | null {
  const iterator = b.register("iterator");
  const [next] = identify(b, b.register("next"), b.feedback());
  const type = b.isLibraryFunction(next, Library.ArrayIteratorNext) ? typedArraySeen(b) : undefined;
  if (type !== undefined) return stepTypedArray(b, iterator, type);
  if (b.isLibraryFunction(next, Library.GeneratorNext)) return callLibrary(b, Library.stepGenerator, [iterator]);
  if (b.isLibraryFunction(next, Library.IteratorHelperNext)) return callLibrary(b, Library.stepHelper, [iterator]);
  return callLibrary(b, Library.IteratorStepValue, [iterator, next]);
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
    } else if (!mayBeFast && b.doubt === 0) {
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
