import { baseline } from "@flatplane/baseline";
import { eagerPolicy, type Tier } from "@flatplane/interpreter";
import { Isolate as BareIsolate, type IsolateOptions } from "@flatplane/isolate";
import { optimizer } from "@flatplane/optimizer";

/** The compilers of the default assembly, lowest first. */
export const defaultTiers: readonly Tier[] = [baseline, optimizer];

const KINDS_UP_TO: Record<string, readonly Tier["kind"][]> = {
  interpreter: [],
  baseline: ["baseline"],
  optimizer: ["baseline", "optimizing"],
};

function withDefaults(options: IsolateOptions): IsolateOptions {
  const { flags = {}, tiers = defaultTiers } = options;
  if (!Array.isArray(tiers) || !tiers.every((tier) => typeof tier?.attach === "function"))
    throw new TypeError("The tiers must be a list of compilers, such as [baseline]");
  const highest = flags.jitless ? "interpreter" : `${flags["max-tier"] ?? "optimizer"}`;
  const kinds = KINDS_UP_TO[highest];
  if (!kinds) throw new RangeError(`There is no tier "${highest}". Use interpreter, baseline or optimizer.`);
  const isEager = flags.stress === "tiers" || flags.stress === "deopt";
  return {
    tierUpPolicy: isEager ? eagerPolicy : undefined,
    ...options,
    tiers: tiers.filter(({ kind }) => kinds.includes(kind)),
  };
}

/** A heap and its limits, with every tier. */
export class Isolate extends BareIsolate {
  constructor(options: IsolateOptions = {}) {
    super(withDefaults(options));
  }
}
