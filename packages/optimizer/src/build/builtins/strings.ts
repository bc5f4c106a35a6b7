import { EMPTY_STRING } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { Op } from "../../hir/ops.ts";
import { STRING } from "../../hir/types.ts";
import type { Builder } from "../builder.ts";
import { truncated } from "../operands.ts";
import { character, readUnit } from "../strings.ts";
import { guessing, type Reducer, type Reducers } from "./reducer.ts";

const FIRST_SURROGATE = 0xd800;

/** `absent` is for an index past the end, which is not expected until it has been met. */
function atIndex(read: (b: Builder, unit: Node) => Node, absent: (b: Builder) => Node): Reducer {
  return guessing((b, { receiver, first, values }) => {
    if (b.doubt > 0) return;
    b.checkType(receiver, STRING);
    const index = values.length === 0 ? b.number(0) : b.int32(first);
    const mayBeAbsent = b.failed("bounds");
    b.variant += mayBeAbsent ? 1 : 0;
    return readUnit(b, receiver, index, (unit) => read(b, unit), mayBeAbsent ? () => absent(b) : null);
  });
}

function codePoint(b: Builder, unit: Node): Node {
  b.check(b.add(Op.Less, [unit, b.number(FIRST_SURROGATE)]), "type");
  return unit;
}

export const STRINGS: Reducers = {
  stringCharCodeAtEntry: atIndex(
    (_, unit) => unit,
    (b) => b.number(Number.NaN),
  ),
  stringCharAtEntry: atIndex(character, (b) => b.constant(EMPTY_STRING)),
  stringCodePointAtEntry: atIndex(codePoint, (b) => b.graph.undefined),
  stringFromCharCodeEntry: guessing((b, { first, values }) =>
    values.length === 1 ? character(b, b.add(Op.And, [truncated(b, first), b.number(0xffff)])) : undefined,
  ),
  thisTextEntry: guessing((b, { first }) => b.checkType(first, STRING)),
};
