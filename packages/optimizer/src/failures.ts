/** Counts how often optimized code leaves for the interpreter, and drops the code once that costs more than it saves. */

import { HOT, invalidate, THREW, type TierHost } from "@flatplane/interpreter";
import { Feedback, OptimizedCode, State, type Value } from "@flatplane/layout";
import type { Compiled } from "./compile.ts";
import { type Guard, STRESSED } from "./guards.ts";
import type { History, Reason } from "./history.ts";
import { explainFailure, explainInvalidation } from "./report/deopts.ts";

/** Leaving the code costs about a microsecond, and compiling it again some milliseconds. */
const TOLERATED_FAILURES = 24;
/** These also happen once in a while to code that is as good as it can be. */
const PASSING_REASONS: ReadonlySet<Reason> = new Set(["slow", "elements"]);
const PASSING_FAILURES = 2;
/** Under --stress deopt, at most this many guards pass between two that fail. The number varies, to reach every guard. */
const STRESS_PERIOD = 211;

interface Watched {
  readonly code: Value;
  readonly guards: readonly Guard[];
  readonly reliances: Compiled["reliances"];
  failures: number;
  throws: number;
}

/** Tests of the tiers want everything to happen at the first chance. */
export const isUnderTest = ({ flags }: TierHost): boolean =>
  Boolean(flags["allow-natives-syntax"]) || flags.stress === "tiers" || flags.stress === "deopt";

export class Failures {
  /** By table index, which is used again once its code has died. */
  private readonly watched = new Map<number, Watched>();
  private stressed = 0;

  constructor(
    private readonly host: TierHost,
    private readonly history: History,
  ) {}

  watch({ code, index, guards, reliances }: Compiled): void {
    this.watched.set(index, { code, guards, reliances, failures: 0, throws: 0 });
  }

  onInvalidated(code: Value, assumption: Value): void {
    const watched = this.watched.get(this.host.view.load32(code, OptimizedCode.code));
    const origin = watched?.code === code && watched.reliances.get(assumption);
    if (origin) explainInvalidation(this.host, origin, assumption);
  }

  onExit(code: Value, number: number): void {
    const { view } = this.host;
    const watched = this.watched.get(view.load32(code, OptimizedCode.code));
    if (watched?.code !== code) return;
    if (number === STRESSED) {
      view.store32(State.guardCountdown, 0, (++this.stressed * 37) % STRESS_PERIOD);
      return;
    }
    if (number === HOT) {
      this.promote(code);
      return;
    }
    const guard = number === THREW ? undefined : watched.guards[number];
    if (guard?.reason === "finished") return;
    if (guard !== undefined && guard.failures++ === 0) explainFailure(this.host, guard);
    if (view.load32(code, OptimizedCode.invalidated) !== 0) return;
    if (guard === undefined || guard.reason === "throw") watched.throws++;
    if (++watched.failures > (isUnderTest(this.host) ? 0 : TOLERATED_FAILURES)) this.giveUp(watched);
  }

  private promote(code: Value): void {
    const { view } = this.host;
    if (view.load32(code, OptimizedCode.invalidated) !== 0) return;
    const feedback = view.load(code, OptimizedCode.feedback);
    this.history.noteHot(feedback);
    invalidate(this.host, code);
    view.store32(feedback, Feedback.warmth, 0);
  }

  private giveUp({ code, guards, failures, throws }: Watched): void {
    const { history } = this;
    const feedback = this.host.view.load(code, OptimizedCode.feedback);
    let discoveries = 0;
    for (const guard of guards) {
      const ignored = PASSING_REASONS.has(guard.reason) ? Math.min(PASSING_FAILURES, failures - 1) : 0;
      if (guard.failures > ignored) history.noteFailure(guard);
      if (guard.reason === "unreached") discoveries += guard.failures;
    }
    if (discoveries > failures / 2) history.noteDiscovery(feedback);
    if (throws > failures / 4) history.noteThrowsOften(feedback);
    invalidate(this.host, code);
  }
}
