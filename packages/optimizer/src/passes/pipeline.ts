import { analyzeRanges } from "./analyze-ranges.ts";
import { boxNumbers } from "./box-numbers.ts";
import { foldAllocations } from "./fold-allocations.ts";
import { hoistInvariants } from "./hoist-invariants.ts";
import { numberValues } from "./number-values.ts";
import type { Pass } from "./pass.ts";
import { prunePhis } from "./prune-phis.ts";
import { removeAllocations } from "./remove-allocations.ts";
import { removeDeadCode } from "./remove-dead-code.ts";
import { sinkAllocations } from "./sink-allocations.ts";
import { truncate } from "./truncate.ts";
import { unboxPhis } from "./unbox-phis.ts";

/** Any of these may be left out or repeated, and others put among them. */
export const defaultPasses: readonly Pass[] = [
  prunePhis,
  numberValues,
  removeAllocations,
  unboxPhis,
  hoistInvariants,
  numberValues,
  removeDeadCode,
  truncate,
  analyzeRanges,
  sinkAllocations,
];

/** Lowering needs these, so they always come last. */
export const finalPasses: readonly Pass[] = [removeDeadCode, boxNumbers, foldAllocations];
