import type { Origin } from "./hir/graph.ts";

/** Why code leaves for the interpreter, in words that complete "line 12: `p.x` …". */
export const REASONS = {
  type: "met a new kind of value",
  shape: "met an object of a new shape",
  elements: "met an array that holds a new kind of element",
  bounds: "went past the end",
  hole: "met a hole, or a variable before its initialization",
  overflow: "gave a number that is no small integer",
  callee: "is another function than before",
  closure: "belongs to a function that now has several closures",
  new: "belongs to a function that is now called both with and without `new`",
  key: "used another key than before",
  prototype: "met a prototype that was changed, or a long or exotic chain of them",
  buffer: "met a buffer that was detached or has shrunk",
  list: "spread a list that had been changed",
  slow: "needed its slow path",
  finished: "came after the loop that the code took over",
  unreached: "ran for the first time",
  throw: "threw to a handler",
  invalid: "changed something that the code took to be constant",
} as const;

export type Reason = keyof typeof REASONS;

/** An instruction. One of the library is told apart by the guest's call that it was inlined at. */
type SiteKey = string;

function keyOf({ activation, offset }: Origin): SiteKey {
  const own = `${activation.feedback}@${offset}`;
  return activation.isLibrary && activation.caller !== null ? `${own}<${keyOf(activation.caller)}` : own;
}

interface SiteRecord {
  doubt: number;
  /** The guards that have failed, each with the site that answers for it. */
  readonly failures: Map<number, SiteKey>;
  readonly reasons: Set<Reason>;
}

/** What is kept of a guard once its code is made. */
export interface GuardInfo {
  readonly origin: Origin;
  readonly blame: Origin | null;
  readonly signature: number;
  readonly reason: Reason;
}

const MAX_DOUBT = 3;
const MAX_SITES = 50_000;
/** After this many recompilations for code that had not run, a function is compiled whole. */
const MAX_DISCOVERIES = 3;

/**
 * What an isolate's optimized code has learnt the hard way. Most failures change the feedback, and need no record.
 * Where the same guard would be built again, its instruction is doubted instead, and gets a more general form.
 */
export class History {
  private readonly sites = new Map<SiteKey, SiteRecord>();
  /** The Feedback of the functions that have any site above, so that others need no key. */
  private readonly troubled = new Set<number>();
  private readonly discoveries = new Map<number, number>();
  private readonly throwers = new Set<number>();
  private readonly hot = new Set<number>();

  constructor(private readonly inlinesEagerly: boolean) {}

  doubtAt(origin: Origin): number {
    return Math.floor(this.find(origin)?.doubt ?? 0);
  }

  /** `blame` is the loop that a guard was moved out of, if it was. */
  noteFailure({ origin, signature, blame, reason }: GuardInfo): void {
    if (this.sites.size > MAX_SITES) this.sites.clear();
    const record = this.recordOf(origin);
    // A guard that only a pass makes never comes back through `hasFailed`.
    if (blame === origin) record.doubt += 0.5;
    else record.failures.set(signature, keyOf(blame ?? origin));
    if (blame === null) record.reasons.add(reason);
    else this.recordOf(blame);
  }

  hasFailedFor(origin: Origin, reason: Reason): boolean {
    return this.find(origin)?.reasons.has(reason) ?? false;
  }

  /** If so, the failure turns into doubt, for as long as there is more doubt to be had. */
  hasFailed(origin: Origin, signature: number): boolean {
    const record = this.find(origin);
    const blamed = this.sites.get(record?.failures.get(signature) ?? "");
    if (blamed === undefined || blamed.doubt >= MAX_DOUBT) return false;
    if (blamed !== record) record!.failures.delete(signature);
    blamed.doubt++;
    return true;
  }

  noteDiscovery(feedback: number): void {
    this.discoveries.set(feedback, (this.discoveries.get(feedback) ?? 0) + 1);
  }

  isExhaustive(feedback: number): boolean {
    return (this.discoveries.get(feedback) ?? 0) >= MAX_DISCOVERIES;
  }

  noteHot(feedback: number): void {
    this.hot.add(feedback);
  }

  /** Whether its optimized code has run for long enough to pay for all the inlining there is. */
  isHot(feedback: number): boolean {
    return this.inlinesEagerly || this.hot.has(feedback);
  }

  noteThrowsOften(feedback: number): void {
    this.throwers.add(feedback);
  }

  throwsOften(feedback: number): boolean {
    return this.throwers.has(feedback);
  }

  private find(origin: Origin): SiteRecord | undefined {
    return this.troubled.has(origin.activation.feedback) ? this.sites.get(keyOf(origin)) : undefined;
  }

  private recordOf(origin: Origin): SiteRecord {
    const key = keyOf(origin);
    this.troubled.add(origin.activation.feedback);
    if (!this.sites.has(key)) this.sites.set(key, { doubt: 0, failures: new Map(), reasons: new Set() });
    return this.sites.get(key)!;
  }
}
