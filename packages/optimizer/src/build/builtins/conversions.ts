/** The library's conversions and checks, which mostly find nothing to do. */

import { Type } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { Op } from "../../hir/ops.ts";
import { Kind, NUMBER, STRING, within } from "../../hir/types.ts";
import type { Builder } from "../builder.ts";
import { expectArray } from "../elements.ts";
import { ARRAY_LENGTH } from "../fields.ts";
import { guessing, type Reducer, type Reducers } from "./reducer.ts";

const already = (type: number): Reducer => guessing((b, { first }) => b.checkType(first, type));

const ofNumber =
  (reduce: (b: Builder, value: Node) => Node): Reducer =>
  (b, { first }) =>
    within(first.type, NUMBER) ? reduce(b, first) : undefined;

const isNotANumber = (b: Builder, value: Node): Node => b.not(b.add(Op.FloatEqual, [value, value]));

const isBounded = (b: Builder, value: Node): Node =>
  b.add(Op.FloatLess, [b.add(Op.FloatAbs, [value]), b.number(Number.POSITIVE_INFINITY)]);

export const CONVERSIONS: Reducers = {
  toObjectEntry: already(Kind.Receiver),
  toStringEntry: already(STRING),
  toIntegerEntry: guessing((b, { first }) => (first.type === Kind.Undefined ? b.number(0) : b.int32(first))),
  requireCallableEntry: guessing((b, { first }) => {
    b.check(b.isCallable(first), "type");
    return b.graph.undefined;
  }),
  arrayLengthEntry: guessing((b, { first }) => {
    if (!expectArray(b, first)) return;
    return b.exactly(b.load(ARRAY_LENGTH, first), Kind.Smi);
  }),
  isArrayEntry: guessing((b, { first }) => {
    b.check(b.not(b.hasInstanceType(first, Type.JSProxy)), "type");
    return b.hasInstanceType(first, Type.JSArray);
  }),
  booleanEntry: (b, { first }) => b.add(Op.Truthy, [first]),
  numberEntry: (_, { first, values }) => (values.length > 0 && within(first.type, NUMBER) ? first : undefined),
  globalIsNaNEntry: guessing((b, { first }) => isNotANumber(b, b.float64(first))),
  globalIsFiniteEntry: guessing((b, { first }) => isBounded(b, b.float64(first))),
  numberIsNaNEntry: ofNumber(isNotANumber),
  numberIsFiniteEntry: ofNumber(isBounded),
};
