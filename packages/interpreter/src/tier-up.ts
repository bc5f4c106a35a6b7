import { FunctionFlag } from "@flatplane/bytecode";
import {
  CompiledBody,
  Executable,
  ExecutableFlag,
  Feedback,
  FixedArray,
  FunctionInfo,
  OptimizedCode,
  State,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { CompileJob, Compiler, Tier, TierHost } from "./tier.ts";

/** How many bytes of bytecode must run before a compilation is worth its time: a base, and so many for each byte. */
export interface Threshold {
  readonly base: number;
  readonly perByte: number;
  /**
   * A compiler's first job takes far longer than the others, since the compiler is cold too. So it gets none until the
   * functions that reached this threshold have together run so many bytes. By default zero.
   */
  readonly patience?: number;
}

/** A function that has reached a threshold. A built-in's script is "native". */
export interface Candidate extends ReturnType<TierHost["identify"]> {
  readonly kind: Tier["kind"];
  /** Whether it did so in a loop, rather than at a call. */
  readonly inLoop: boolean;
  /** How often it has been optimized before. */
  readonly optimizations: number;
}

/** The seam that decides when functions are compiled. */
export interface TierUpPolicy {
  readonly baseline: Threshold;
  readonly optimizing: Threshold;
  /** A function that has been optimized this often stays in the lower tiers. */
  readonly maxOptimizations: number;
  /** Has the last word. A function that it refuses skips the baseline tier, or waits out the optimizing threshold again. */
  allows?(candidate: Candidate): boolean;
}

export const defaultPolicy: TierUpPolicy = {
  baseline: { base: 400_000, perByte: 6000, patience: 64_000_000 },
  optimizing: { base: 3_500_000, perByte: 20_000, patience: 50_000_000 },
  maxOptimizations: 24,
};

/** Compiles as soon as there is any feedback, for testing. */
export const eagerPolicy: TierUpPolicy = {
  baseline: { base: 100, perByte: 1 },
  optimizing: { base: 400, perByte: 6 },
  maxOptimizations: 8,
};

const MAX_BATCH = 32;
/**
 * Of bytecode. A batch is one module, compiled in one pause, and on a page's main thread Chromium refuses a module of
 * over 8 MB. A byte of bytecode can become some tens of bytes of wasm.
 */
const MAX_BATCH_BYTES = 64_000;
const NEVER = 0x7fff0000;
/** Feedback.history: this bit, and above it the count of optimizations. */
const TRIED_BASELINE = 1;
/** More optimizations than any policy allows. Such a function is not inlined either. */
export const NEVER_OPTIMIZED = 1 << 30;

/** Answers a function that has run out of warmth. */
export class TierUp {
  private readonly host: TierHost;
  private readonly policy: TierUpPolicy;
  private readonly tiers: readonly Tier[];
  /** The Feedbacks that are half way to the baseline tier. */
  private readonly waiting = new Set<Value>();
  private readonly compilers = new Map<Tier, Compiler>();
  private mayBeCompiling = false;
  /** The bytes of bytecode still to run before each kind of tier's first compilation. */
  private readonly patience: Record<Tier["kind"], number>;

  constructor(host: TierHost, tiers: readonly Tier[], policy: TierUpPolicy = defaultPolicy) {
    this.host = host;
    this.tiers = tiers;
    this.policy = policy;
    this.patience = { baseline: policy.baseline.patience ?? 0, optimizing: policy.optimizing.patience ?? 0 };
    const first = this.has("baseline") ? policy.baseline : policy.optimizing;
    const halves = this.has("baseline") ? 1 : 0;
    const base = Math.min(first.base, NEVER) >> halves;
    const perByte = Math.min(first.perByte, NEVER) >> halves;
    host.view.store32(State.warmthBase, 0, base);
    host.view.store32(State.warmthPerByte, 0, perByte);
    // The kernel counts in 32 bits.
    host.view.store32(State.warmthMaxBytes, 0, (NEVER - base) / Math.max(perByte, 1));
  }

  onWarm(job: CompileJob): void {
    const { view } = this.host;
    const history = view.load32(job.feedback, Feedback.history);
    const allows = (kind: Tier["kind"]): boolean =>
      this.policy.allows?.({
        ...this.host.identify(job.feedback),
        kind,
        inLoop: job.loop !== 0,
        optimizations: history >> 1,
      }) ?? true;
    const postpone = (): number => {
      this.waiting.delete(job.feedback);
      view.store32(job.feedback, Feedback.history, history | TRIED_BASELINE);
      return this.warmthFor(this.policy.optimizing, job.feedback);
    };
    let warmth = NEVER;
    if (this.has("baseline") && !(history & TRIED_BASELINE)) {
      if (this.patience.baseline > 0) warmth = this.wait("baseline", view.load32(job.feedback, Feedback.firstWarmth));
      else warmth = allows("baseline") ? this.approachBaseline(job) : postpone();
    } else if (this.has("optimizing") && history >> 1 < this.policy.maxOptimizations) {
      if (this.patience.optimizing > 0) warmth = this.wait("optimizing", postpone());
      else warmth = allows("optimizing") ? this.optimize(job) : postpone();
    }
    view.store32(job.feedback, Feedback.warmth, warmth);
  }

  /** At a safepoint. */
  poll(): void {
    if (this.mayBeCompiling)
      this.mayBeCompiling = [...this.compilers.values()].filter((each) => each.poll?.()).length > 0;
  }

  /** For a function that takes more time than its warmth shows. After one optimization, only warmth counts. */
  onHot(feedback: Value): void {
    const { view } = this.host;
    if (view.load32(feedback, Feedback.history) >> 1 === 0) view.store32(feedback, Feedback.warmth, 0);
  }

  /** Has a function optimized at its next call, or in a loop as soon as it is out of warmth. Says whether it can be. */
  hasten(feedback: Value): boolean {
    const { view } = this.host;
    const history = view.load32(feedback, Feedback.history);
    if (!this.has("optimizing") || history & NEVER_OPTIMIZED) return false;
    this.patience.optimizing = 0;
    this.waiting.delete(feedback);
    view.store32(feedback, Feedback.history, TRIED_BASELINE);
    view.bytes[view.load(feedback, Feedback.executable) + Executable.flags] |= ExecutableFlag.WantsTierUp;
    return true;
  }

  forbidOptimizing(feedback: Value): void {
    const { view } = this.host;
    view.store32(feedback, Feedback.history, view.load32(feedback, Feedback.history) | NEVER_OPTIMIZED);
  }

  /** For a Feedback that has died. */
  forget(feedback: Value): void {
    this.waiting.delete(feedback);
  }

  /** Has a function run through its warmth once more. */
  private wait(kind: Tier["kind"], warmth: number): number {
    this.patience[kind] -= warmth;
    return warmth;
  }

  /** The first function to go the whole way takes along those that have gone half. Gives its warmth. */
  private approachBaseline(job: CompileJob): number {
    const { view } = this.host;
    const { waiting } = this;
    if (!waiting.delete(job.feedback) && waiting.size < MAX_BATCH) {
      waiting.add(job.feedback);
      return this.warmthFor(this.policy.baseline, job.feedback) >> 1;
    }
    const companions = this.takeWaiting(MAX_BATCH_BYTES - this.sizeOf(job.feedback));
    for (const feedback of [job.feedback, ...companions]) {
      view.store32(feedback, Feedback.history, view.load32(feedback, Feedback.history) | TRIED_BASELINE);
      view.store32(feedback, Feedback.warmth, this.warmthFor(this.policy.optimizing, feedback));
    }
    this.compile("baseline", { ...job, companions });
    return view.load32(job.feedback, Feedback.warmth);
  }

  /** As many as fit in so many bytes of bytecode. The others wait on. */
  private takeWaiting(room: number): Value[] {
    const { view } = this.host;
    const taken: Value[] = [];
    for (const feedback of this.waiting) {
      const isInUse = view.load(view.load(feedback, Feedback.executable), Executable.feedback) === feedback;
      if (isInUse) {
        const size = this.sizeOf(feedback);
        if (size > room) continue;
        room -= size;
        taken.push(feedback);
      }
      this.waiting.delete(feedback);
    }
    return taken;
  }

  onInvalidated(code: Value, assumption: Value): void {
    for (const compiler of this.compilers.values()) compiler.invalidated?.(code, assumption);
  }

  onDeoptimized(code: Value, guard: number): void {
    for (const compiler of this.compilers.values()) compiler.deoptimized?.(code, guard);
    const { view } = this.host;
    if (view.load32(code, OptimizedCode.invalidated) === 0) return;
    // It is known to be hot, and needs only time to settle: the more, the more often it has not.
    const feedback = view.load(code, OptimizedCode.feedback);
    if (view.load32(feedback, Feedback.warmth) <= 0) return;
    const optimizations = view.load32(feedback, Feedback.history) >> 1;
    const warmth = (this.warmthFor(this.policy.optimizing, feedback) / 8) * 1.5 ** optimizations;
    view.store32(feedback, Feedback.warmth, Math.min(warmth, NEVER));
  }

  /** Gives the warmth until the next question. */
  private optimize(job: CompileJob): number {
    const { view } = this.host;
    const { feedback } = job;
    const warmth = this.warmthFor(this.policy.optimizing, feedback);
    const executable = view.load(feedback, Feedback.executable);
    const optimized = view.load(feedback, Feedback.optimized);
    const isOptimized = optimized !== UNDEFINED && view.load32(optimized, OptimizedCode.invalidated) === 0;
    const flags = view.loadU8(executable, Executable.flags);
    const isTopLevel = view.load32(view.load(executable, Executable.info), FunctionInfo.flags) & FunctionFlag.TopLevel;
    if (job.loop === 0 && isOptimized) return warmth;
    if ([...this.compilers.values()].some((compiler) => compiler.isCompiling?.(feedback))) return warmth;
    // A loop is taken over only when the function shows no sign of being called again.
    if (job.loop !== 0 && !isOptimized && !isTopLevel && !(flags & ExecutableFlag.WantsTierUp)) {
      view.bytes[executable + Executable.flags] = flags | ExecutableFlag.WantsTierUp;
      return warmth >> 1;
    }
    view.store32(feedback, Feedback.history, view.load32(feedback, Feedback.history) + 2);
    return this.compile("optimizing", job) ? warmth : NEVER;
  }

  private warmthFor({ base, perByte }: Threshold, feedback: Value): number {
    return Math.min(base + perByte * this.sizeOf(feedback), NEVER);
  }

  private sizeOf(feedback: Value): number {
    const { view } = this.host;
    const info = view.infoOfFeedback(feedback);
    return view.load32(view.load(view.load(info, FunctionInfo.body), CompiledBody.code), FixedArray.length);
  }

  has(kind: Tier["kind"]): boolean {
    return this.tiers.some((tier) => tier.kind === kind);
  }

  /** The first tier of that kind that will take the job gets it. */
  compile(kind: Tier["kind"], job: CompileJob): boolean {
    return this.tiers.some((tier) => {
      if (tier.kind !== kind) return false;
      if (!this.compilers.has(tier)) this.compilers.set(tier, tier.attach(this.host));
      this.mayBeCompiling = true;
      return this.compilers.get(tier)!.compile(job);
    });
  }
}
