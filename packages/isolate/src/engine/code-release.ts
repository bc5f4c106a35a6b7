import { FunctionFlag } from "@flatplane/bytecode";
import {
  Executable,
  ExecutableFlag,
  Feedback,
  Frame,
  FunctionInfo,
  JSFunction,
  NULL,
  OptimizedCode,
  Roots,
  Script,
  Shapes,
  State,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "./engine.ts";
import { forgetClosures, isCurrent, resetFeedback } from "./feedback.ts";

/** A period ends with the first full collection after this long, or after this many that were asked for. */
const PERIOD_MS = 30_000;
const REQUESTS_PER_PERIOD = 4;
/** A suspended activation needs its bytecode, and the library and a top level cannot be compiled again. */
const KEPT_KINDS = FunctionFlag.Generator | FunctionFlag.Async | FunctionFlag.Native | FunctionFlag.TopLevel;
/** A function's text is searched in a pause, and compiled again for an old error's places, and neither can be stopped. */
const MAX_RELEASED_LENGTH = 100_000;
const BACKTICK = 0x60;

/**
 * Lets go of the feedback, compiled code and bytecode of the functions that were not called for a whole period. The
 * next collection frees them, and the next call compiles them again from source.
 */
export class CodeRelease {
  private periodStart = performance.now();
  private requests = 0;

  constructor(
    private readonly engine: Engine,
    private readonly usesClock: boolean,
  ) {}

  /** At the end of a marking, while the heap can still list what it found alive. */
  onMarked(wasRequested: boolean): void {
    if (wasRequested) {
      this.requests++;
      this.forgetLibraryClosures();
    }
    const now = performance.now();
    if (this.requests < REQUESTS_PER_PERIOD && !(this.usesClock && now - this.periodStart > PERIOD_MS)) return;
    this.periodStart = now;
    this.requests = 0;
    this.endPeriod();
  }

  /**
   * Feedback and compiled code hold on to the closures and prototypes that they have met, and so to data that the guest
   * can no longer reach. Rather than let it run out of memory, each function that is not running starts afresh.
   */
  onExhausted(): void {
    const { engine } = this;
    const pinned = this.findPinned(new Set());
    for (const feedback of this.listFeedbacks()) {
      if (pinned.has(feedback)) forgetClosures(engine, feedback);
      else {
        engine.code.discard(feedback);
        resetFeedback(engine, feedback);
      }
    }
    engine.view.store32(Roots.thrower, 0, UNDEFINED);
  }

  /** The library's calls meet the closures of every guest function, and would each keep the first alive. */
  private forgetLibraryClosures(): void {
    const { view } = this.engine;
    for (const feedback of this.listFeedbacks()) {
      const flags = view.load32(view.infoOfFeedback(feedback), FunctionInfo.flags);
      if (flags & FunctionFlag.Native) forgetClosures(this.engine, feedback);
    }
  }

  private listFeedbacks(): Value[] {
    const { view, heap } = this.engine;
    return heap.listFixed(Shapes.Feedback).filter((feedback) => isCurrent(view, feedback));
  }

  private endPeriod(): void {
    const { view, heap } = this.engine;
    const feedbacks = this.listFeedbacks();
    const called = feedbacks.filter(
      (feedback) => !this.isUncalled(feedback) || !this.canRelease(view.infoOfFeedback(feedback)),
    );
    const pinned = this.findPinned(new Set(called));
    const kept = new Set([...called, ...pinned]);
    const keptInfos = new Set<Value>();
    for (const feedback of feedbacks) {
      if (!kept.has(feedback)) {
        this.unlink(feedback);
        continue;
      }
      const info = view.infoOfFeedback(feedback);
      keptInfos.add(info);
      this.setUncalled(feedback, !pinned.has(feedback) && this.isOfReleasedKind(info));
    }
    for (const info of heap.listFixed(Shapes.FunctionInfo)) {
      if (view.load(info, FunctionInfo.body) === UNDEFINED || keptInfos.has(info) || !this.canRelease(info)) continue;
      view.store32(info, FunctionInfo.body, UNDEFINED);
    }
  }

  /** The Feedbacks that run without a call: those on the stack, and those that code in use inlines or calls directly. */
  private findPinned(called: ReadonlySet<Value>): Set<Value> {
    const { view, heap } = this.engine;
    const codeOf = new Map<Value, Value[]>();
    const pinned = new Set<Value>();
    for (const code of heap.listFixed(Shapes.OptimizedCode)) {
      const feedback = view.load(code, OptimizedCode.feedback);
      codeOf.set(feedback, [...(codeOf.get(feedback) ?? []), code]);
      const isBeingCompiled = view.load32(code, OptimizedCode.code) === 0;
      if (isBeingCompiled) pinned.add(feedback);
    }
    for (let frame = view.load32(State.frame); frame !== 0; frame = view.load32(frame, Frame.caller)) {
      pinned.add(this.feedbackOf(view.loadAt(frame + Frame.unit)));
    }
    const inUse = new Set([...called, ...pinned]);
    for (const feedback of inUse) {
      for (const code of codeOf.get(feedback) ?? []) {
        for (let index = 0; index < view.load32(code, OptimizedCode.length); index++) {
          const used = this.feedbackOf(view.load(code, OptimizedCode.TAIL, index));
          if (used === feedback || used === UNDEFINED) continue;
          pinned.add(used);
          inUse.add(used);
        }
      }
    }
    return pinned;
  }

  /** Undefined for a value that stands for no function that has run. */
  private feedbackOf(value: Value): Value {
    const { view } = this.engine;
    if ((value & 3) !== 3) return UNDEFINED;
    switch (view.typeOf(value)) {
      case Type.Feedback:
        return value;
      case Type.OptimizedCode:
        return view.load(value, OptimizedCode.feedback);
      case Type.Executable:
        return view.load(value, Executable.feedback);
      case Type.JSFunction:
        return this.feedbackOf(view.load(value, JSFunction.executable));
      default:
        return UNDEFINED;
    }
  }

  private isOfReleasedKind(info: Value): boolean {
    const { view } = this.engine;
    return (
      (view.load32(info, FunctionInfo.flags) & KEPT_KINDS) === 0 && view.load(info, FunctionInfo.outerScope) !== NULL
    );
  }

  /** A tagged template's array lives in feedback, and must stay the same one, in inner functions too. */
  private canRelease(info: Value): boolean {
    const { view, kernel } = this.engine;
    const [start, end] = [view.load32(info, FunctionInfo.start), view.load32(info, FunctionInfo.end)];
    if (!this.isOfReleasedKind(info) || end - start > MAX_RELEASED_LENGTH) return false;
    // It was flattened to be compiled, so this allocates nothing. The host's copy may have been dropped.
    const source = kernel.flatten(view.load(view.load(info, FunctionInfo.script), Script.source));
    const width = view.typeOf(source) & 1;
    const first = kernel.charactersOf(source) >> width;
    return !(width ? view.units : view.bytes).subarray(first + start, first + end).includes(BACKTICK);
  }

  private flagsAddress(feedback: Value): number {
    return this.engine.view.load(feedback, Feedback.executable) + Executable.flags;
  }

  private isUncalled(feedback: Value): boolean {
    return (this.engine.view.bytes[this.flagsAddress(feedback)] & ExecutableFlag.Uncalled) !== 0;
  }

  private setUncalled(feedback: Value, isSet: boolean): void {
    const { bytes } = this.engine.view;
    if (isSet) bytes[this.flagsAddress(feedback)] |= ExecutableFlag.Uncalled;
    else bytes[this.flagsAddress(feedback)] &= ~ExecutableFlag.Uncalled;
  }

  private unlink(feedback: Value): void {
    const { view } = this.engine;
    const executable = view.load(feedback, Feedback.executable);
    const lasting = view.loadU8(executable, Executable.flags) & ExecutableFlag.ClassConstructor;
    view.bytes[executable + Executable.flags] = lasting | ExecutableFlag.NeedsFeedback;
    view.store32(executable, Executable.code, 0);
    view.store32(executable, Executable.feedback, UNDEFINED);
  }
}
