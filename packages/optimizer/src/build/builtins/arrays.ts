import { ElementFeedback, HOLE } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { Op } from "../../hir/ops.ts";
import { INT32, Kind, NUMBER, within } from "../../hir/types.ts";
import type { Builder } from "../builder.ts";
import {
  expectAbsentHoles,
  expectArray,
  FAST_KINDS,
  forLayouts,
  presentOrUndefined,
  storeOrExtend,
} from "../elements.ts";
import { ARRAY_LENGTH, ELEMENTS, FAST_LENGTH } from "../fields.ts";
import { guessing, type Reducers } from "./reducer.ts";

const { Smi, Tagged, Double } = ElementFeedback;

/** A call has no feedback on elements, so the value decides which kinds are worth a fast path. */
function likelyKinds({ type }: Node): number {
  if (within(type, INT32)) return Smi | Tagged;
  return within(type, NUMBER) ? FAST_KINDS : Smi | Tagged | (type & Kind.Double ? Double : 0);
}

function lengthOfPlainArray(b: Builder, array: Node): Node | null {
  if (b.failed("slow") || !expectArray(b, array) || !expectAbsentHoles(b, array)) return null;
  return b.exactly(b.load(ARRAY_LENGTH, array), Kind.Smi);
}

/** Gives the new length. */
function push(b: Builder, array: Node, value: Node): Node | null | undefined {
  const length = lengthOfPlainArray(b, array);
  if (length === null) return;
  const longer = b.smallSum(length, 1);
  return (
    storeOrExtend(b, array, length, value, likelyKinds(value), () => b.store(FAST_LENGTH, array, longer)) && longer
  );
}

function pop(b: Builder, array: Node): Node | null | undefined {
  const length = b.failed("elements") ? null : lengthOfPlainArray(b, array);
  if (length === null) return;
  const elements = b.load(ELEMENTS, array);
  const takeLast = (): Node | null =>
    forLayouts(b, elements, Smi | Tagged, (item) => {
      const last = b.smallSum(length, -1);
      const value = presentOrUndefined(b, item, b.load(item, elements, last));
      b.store(item, elements, last, b.constant(HOLE));
      b.store(FAST_LENGTH, array, last);
      return value;
    });
  const nothing = (): Node | null => forLayouts(b, elements, Smi | Tagged, () => b.graph.undefined);
  return b.choose(b.add(Op.Less, [b.number(0), length]), takeLast, nothing);
}

export const ARRAYS: Reducers = {
  arrayPushEntry: guessing((b, { receiver, first, values }) =>
    values.length === 1 ? push(b, receiver, first) : undefined,
  ),
  arrayPopEntry: guessing((b, { receiver }) => pop(b, receiver)),
  appendEntry: guessing((b, { first, second }) => push(b, first, second) && b.graph.undefined),
  defineElementEntry: guessing((b, { first: array, second, third: value }) => {
    const length = lengthOfPlainArray(b, array);
    if (length === null) return;
    const index = b.int32(second);
    const lengthen = (): Node => b.store(FAST_LENGTH, array, b.add(Op.Max, [length, b.smallSum(index, 1)]));
    return storeOrExtend(b, array, index, value, likelyKinds(value), lengthen) && b.graph.undefined;
  }),
};
