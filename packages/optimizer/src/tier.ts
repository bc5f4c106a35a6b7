import type { Tier } from "@flatplane/interpreter";
import { BackgroundQueue } from "./background/queue.ts";
import { build, finish } from "./compile.ts";
import { Failures, isUnderTest } from "./failures.ts";
import { History } from "./history.ts";
import type { Pass } from "./passes/pass.ts";
import { defaultPasses } from "./passes/pipeline.ts";
import { Reporter, type Stage } from "./report/stages.ts";

export interface OptimizerOptions {
  readonly passes?: readonly Pass[];
  /** Checks the graph after each pass. The stress modes always do. */
  readonly verify?: boolean;
  /** Inlines at the first compilation all that it otherwise would once the code has proved hot. */
  readonly inlinesEagerly?: boolean;
  /** Is shown each function after each stage. */
  readonly onStage?: (stage: Stage) => void;
}

export function createOptimizer({
  passes = defaultPasses,
  verify = false,
  inlinesEagerly = false,
  onStage,
}: OptimizerOptions = {}): Tier {
  return {
    name: "optimizer",
    kind: "optimizing",
    attach(host) {
      const history = new History(inlinesEagerly || isUnderTest(host));
      const reporter = new Reporter(host, onStage);
      const failures = new Failures(host, history);
      const verifies = verify || host.flags.stress === "tiers" || host.flags.stress === "deopt";
      const pipeline = { host, history, reporter, passes, verifies };
      // A pass is a function, which cannot be posted.
      const isPortable = host.mayUseThreads && passes === defaultPasses && !reporter.showsStages;
      const queue = isPortable ? new BackgroundQueue(pipeline, (compiled) => failures.watch(compiled)) : undefined;
      return {
        compile(job) {
          const built = build(pipeline, job);
          if (built === null) return false;
          if (queue?.add(built)) return true;
          const compiled = finish(pipeline, built);
          if (compiled !== null) failures.watch(compiled);
          // Running out of time says nothing against the function, which may be asked for again.
          return compiled !== null || host.isTerminating();
        },
        isCompiling: (feedback) => queue?.has(feedback) ?? false,
        poll: () => queue?.poll() ?? false,
        invalidated: (code, assumption) => failures.onInvalidated(code, assumption),
        deoptimized: (code, guard) => failures.onExit(code, guard),
      };
    },
  };
}

/** Speculates on feedback, inlines, unboxes, and writes wasm. */
export const optimizer: Tier = createOptimizer();
