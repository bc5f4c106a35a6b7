/** What an operator's feedback says of its operands, and the conversions that follow from it. */

import { OperandFeedback } from "@flatplane/layout";
import type { Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { INT32, Kind, NUMBER, within } from "../hir/types.ts";
import type { Builder } from "./builder.ts";

export const NUMBERS = OperandFeedback.Int32 | OperandFeedback.Uint32 | OperandFeedback.Double;
export const PLAIN_NUMERICS = NUMBERS | OperandFeedback.Oddball | OperandFeedback.MixedSmi;
export const STRINGS = OperandFeedback.InternedString | OperandFeedback.String;

/** The current operator's feedback, made more general for each guess at it that has been wrong. */
export function operandsSeen(b: Builder): number {
  const { doubt } = b;
  b.variant = b.feedback();
  if (doubt === 0) return b.variant;
  return doubt === 1 && within(b.variant, PLAIN_NUMERICS) ? b.variant | OperandFeedback.Double : -1;
}

/** The type of the integers that were seen, or zero if there was anything else. */
export function integerLimit(seen: number): number {
  if (seen === 0) return Kind.Smi;
  return seen === OperandFeedback.Int32 ? INT32 : 0;
}

/** The language's ToInt32 of what must be a number. */
export function truncated(b: Builder, value: Node): Node {
  // A loop's variable is unboxed only if a conversion asks for that.
  return b.add(Op.Truncate, [value.op === Op.Phi ? b.float64(value) : b.checkType(value, NUMBER)]);
}
