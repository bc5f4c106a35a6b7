import type { Node, Origin } from "./hir/graph.ts";
import { Op } from "./hir/ops.ts";
import type { Representation } from "./hir/types.ts";
import type { GuardInfo, Reason } from "./history.ts";
import type { Lir } from "./lir/lir.ts";

/** In place of a guard: --stress deopt made the code leave. */
export const STRESSED = -2;

/** The value that a guard tests for its type. */
export interface Suspect {
  readonly expected: number;
  readonly held: Representation;
  /** The instruction that loaded it, if one did. */
  readonly source: Origin | null;
}

export interface Guard extends GuardInfo {
  readonly suspect: Suspect | null;
  failures: number;
}

function suspectOf({ op, inputs, value, reason }: Node): Suspect | null {
  if (reason !== "type" || (op !== Op.ToInt32 && op !== Op.ToFloat64 && op !== Op.CheckType)) return null;
  const [input] = inputs;
  return { expected: value, held: input.representation, source: input.op === Op.Load ? input.origin : null };
}

/** What is kept of the guards once their code is made, as plain data. */
export function describeGuards(lir: Lir, withSuspects: boolean): Guard[] {
  return lir.guards.map((node) => {
    const { origin, blame, signature } = node;
    const suspect = withSuspects ? suspectOf(node) : null;
    return { origin: origin!, blame, signature, reason: node.reason as Reason, suspect, failures: 0 };
  });
}
