/** A tier-up policy that learns: what was optimized in one run is optimized early in the next, and nothing else is. */

import {
  type Candidate,
  defaultPolicy,
  eagerPolicy,
  type Isolate,
  type IsolateOptions,
  type TierUpPolicy,
} from "flatplane";

/** Few enough bytes of bytecode to save the warm-up, and enough to gather feedback. */
const EARLY = { base: 20_000, perByte: 100 };

const keyOf = ({
  script,
  line,
  column,
  function: name,
}: Omit<Candidate, "kind" | "inLoop" | "optimizations">): string => `${name} ${script}:${line}:${column}`;

/** The set fills as the isolate runs. */
export function recordHotFunctions(isolate: Isolate): Set<string> {
  const hot = new Set<string>();
  isolate.on("tier", (event) => event.tier === "optimizer" && hot.add(keyOf(event)));
  return hot;
}

export function profileGuided(hot: ReadonlySet<string>): TierUpPolicy {
  return {
    ...defaultPolicy,
    baseline: eagerPolicy.baseline,
    optimizing: EARLY,
    // Every function skips the baseline tier.
    allows: (candidate) => candidate.kind === "optimizing" && hot.has(keyOf(candidate)),
  };
}

/** With no profile at hand: built-ins are inlined, but never compiled on their own. */
export default {
  tierUpPolicy: { ...defaultPolicy, allows: ({ script }) => script !== "native" },
} satisfies IsolateOptions;
