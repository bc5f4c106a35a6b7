import type { Node } from "../../hir/graph.ts";
import { kernelFunction } from "../../hir/memory.ts";
import { Op, type Operation } from "../../hir/ops.ts";
import { INT32, within } from "../../hir/types.ts";
import type { Builder } from "../builder.ts";
import { power } from "../handlers/arithmetic.ts";
import { truncated } from "../operands.ts";
import { guessing, type Reducer, type Reducers } from "./reducer.ts";

const TRANSCENDENTALS =
  "Acos Acosh Asin Asinh Atan Atanh Cbrt Cos Cosh Exp Expm1 Log Log10 Log1p Log2 Sign Sin Sinh Tan Tanh";

const ofFloat = (op: Operation): Reducer => guessing((b, { first }) => b.add(op, [b.float64(first)]));

function inKernel(name: string, count: number): Reducer {
  const callee = kernelFunction(name, `${"f".repeat(count)}>f`, { pure: true });
  return guessing((b, { first, second }) =>
    b.kernel(callee, ...[first, second].slice(0, count).map((value) => b.float64(value))),
  );
}

function extreme(ofIntegers: Operation, ofFloats: Operation): Reducer {
  const pick = (b: Builder, left: Node, right: Node): Node =>
    b.add(within(left.type | right.type, INT32) ? ofIntegers : ofFloats, [left, right]);
  return guessing((b, { values }) =>
    values.length === 0
      ? undefined
      : values.map((value) => b.float64(value)).reduce((left, right) => pick(b, left, right)),
  );
}

export const MATH: Reducers = {
  ...Object.fromEntries(TRANSCENDENTALS.split(" ").map((name) => [`math${name}Entry`, inKernel(`math${name}`, 1)])),
  mathAtan2Entry: inKernel("mathAtan2", 2),
  mathAbsEntry: ofFloat(Op.FloatAbs),
  mathSqrtEntry: ofFloat(Op.FloatSqrt),
  mathFloorEntry: ofFloat(Op.FloatFloor),
  mathCeilEntry: ofFloat(Op.FloatCeil),
  mathTruncEntry: ofFloat(Op.FloatTrunc),
  mathRoundEntry: ofFloat(Op.FloatRound),
  mathFroundEntry: ofFloat(Op.FloatNarrow),
  mathMinEntry: extreme(Op.Min, Op.FloatMin),
  mathMaxEntry: extreme(Op.Max, Op.FloatMax),
  mathPowEntry: guessing((b, { first, second }) => power(b, b.float64(first), b.float64(second))),
  mathImulEntry: guessing((b, { first, second }) => b.add(Op.Multiply, [truncated(b, first), truncated(b, second)])),
  mathClz32Entry: guessing((b, { first }) => b.add(Op.LeadingZeros, [truncated(b, first)])),
};
