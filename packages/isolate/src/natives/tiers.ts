/** The `%` functions that move a function between tiers, or say which it is in. */

import { invalidate } from "@flatplane/interpreter";
import {
  Executable,
  ExecutableFlag,
  Feedback,
  Frame,
  JSFunction,
  OptimizedCode,
  State,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { smi } from "../engine/values.ts";
import { tierOf } from "../inspection/function-report.ts";
import { type Native, type Natives, truth } from "./native.ts";

/** The bits of V8's OptimizationStatus that mean something here. */
const Status = {
  IsFunction: 1 << 0,
  NeverOptimize: 1 << 1,
  Optimized: 1 << 4,
  TurboFanned: 1 << 6,
  Interpreted: 1 << 7,
  MarkedForOptimization: 1 << 8,
  IsExecuting: 1 << 11,
  TopmostFrameIsTurboFanned: 1 << 12,
  Baseline: 1 << 15,
  TopmostFrameIsInterpreted: 1 << 16,
  TopmostFrameIsBaseline: 1 << 17,
  IsLazy: 1 << 18,
} as const;

const BY_TIER = {
  lazy: Status.IsLazy,
  interpreter: Status.Interpreted,
  baseline: Status.Baseline,
  optimized: Status.Optimized | Status.TurboFanned,
};

function executableOf({ view }: Engine, value: Value): Value {
  if (view.typeOf(value) !== Type.JSFunction) throw new TypeError("The argument must be a function that is not bound");
  return view.load(value, JSFunction.executable);
}

/** It compiles a function that has never run. Objects may move. */
function feedbackOf(engine: Engine, value: Value): Value {
  const { view, kernel } = engine;
  const executable = executableOf(engine, value);
  if (view.load(executable, Executable.feedback) === UNDEFINED) engine.withValue(executable, kernel.prepareExecutable);
  return view.load(executable, Executable.feedback);
}

/** The units of the frames below the native's own, topmost first: each a Feedback or an OptimizedCode. */
function runningUnits({ view }: Engine): Value[] {
  const units: Value[] = [];
  let frame = view.load32(view.load32(State.frame), Frame.caller);
  for (; view.load32(frame, Frame.caller) !== 0; frame = view.load32(frame, Frame.caller)) {
    units.push(view.loadAt(frame + Frame.unit));
  }
  return units;
}

const isOptimized = ({ view }: Engine, unit: Value): boolean => view.typeOf(unit) === Type.OptimizedCode;

function runningUnitsOf(engine: Engine, feedback: Value): Value[] {
  return runningUnits(engine).filter(
    (unit) => (isOptimized(engine, unit) ? engine.view.load(unit, OptimizedCode.feedback) : unit) === feedback,
  );
}

function compileBaseline(engine: Engine, feedback: Value): void {
  if (engine.view.load32(feedback, Feedback.baseline) === 0)
    engine.code.onWarm({ feedback, frame: 0, loop: 0 }, "baseline");
}

function deoptimize(engine: Engine, feedback: Value): void {
  for (const unit of [engine.view.load(feedback, Feedback.optimized), ...runningUnitsOf(engine, feedback)]) {
    if (isOptimized(engine, unit)) invalidate(engine, unit);
  }
}

function statusOf(engine: Engine, value: Value): number {
  const { view } = engine;
  let status = engine.code.tierUp.has("optimizing") ? 0 : Status.NeverOptimize;
  if (view.typeOf(value) !== Type.JSFunction) return status;
  const executable = executableOf(engine, value);
  const feedback = view.load(executable, Executable.feedback);
  if (feedback === UNDEFINED) return status | Status.IsFunction | Status.IsLazy;
  status |= Status.IsFunction | BY_TIER[tierOf(engine, executable)];
  if (view.loadU8(executable, Executable.flags) & ExecutableFlag.WantsTierUp) status |= Status.MarkedForOptimization;
  const [topmost] = runningUnitsOf(engine, feedback);
  if (topmost === undefined) return status;
  if (isOptimized(engine, topmost)) return status | Status.IsExecuting | Status.TopmostFrameIsTurboFanned;
  const hasBaseline = view.load32(feedback, Feedback.baseline) !== 0;
  return status | Status.IsExecuting | (hasBaseline ? Status.TopmostFrameIsBaseline : Status.TopmostFrameIsInterpreted);
}

const hasStatus =
  (bit: number): Native =>
  ({ engine }, value) =>
    truth((statusOf(engine, value) & bit) !== 0);

export const TIERS: Natives = {
  PrepareFunctionForOptimization: ({ engine }, value) => void feedbackOf(engine, value),
  EnsureFeedbackVectorForFunction: ({ engine }, value) => void feedbackOf(engine, value),
  OptimizeFunctionOnNextCall: ({ engine }, value) => void engine.code.tierUp.hasten(feedbackOf(engine, value)),
  OptimizeOsr({ engine }, depth) {
    const unit = runningUnits(engine)[depth === UNDEFINED ? 0 : depth >> 1];
    if (unit === undefined || engine.view.typeOf(unit) !== Type.Feedback) return;
    if (engine.code.tierUp.hasten(unit)) engine.view.store32(unit, Feedback.warmth, 0);
  },
  CompileBaseline: ({ engine }, value) => compileBaseline(engine, feedbackOf(engine, value)),
  BaselineOsr({ engine }) {
    const [unit] = runningUnits(engine);
    if (unit !== undefined && engine.view.typeOf(unit) === Type.Feedback) compileBaseline(engine, unit);
  },
  NeverOptimizeFunction: ({ engine }, value) => engine.code.tierUp.forbidOptimizing(feedbackOf(engine, value)),
  DeoptimizeFunction: ({ engine }, value) => deoptimize(engine, feedbackOf(engine, value)),
  DeoptimizeNow({ engine }) {
    const [unit] = runningUnits(engine);
    if (unit !== undefined && isOptimized(engine, unit)) invalidate(engine, unit);
  },
  GetOptimizationStatus: ({ engine }, value) => smi(statusOf(engine, value)),
  ActiveTierIsIgnition: hasStatus(Status.Interpreted),
  ActiveTierIsSparkplug: hasStatus(Status.Baseline),
  ActiveTierIsMaglev: () => truth(false),
  ActiveTierIsTurbofan: hasStatus(Status.Optimized),
  IsBeingInterpreted: ({ engine }) => truth(!isOptimized(engine, runningUnits(engine)[0] ?? UNDEFINED)),
  IsSparkplugEnabled: ({ engine }) => truth(engine.code.tierUp.has("baseline")),
  IsMaglevEnabled: () => truth(false),
  IsTurbofanEnabled: ({ engine }) => truth(engine.code.tierUp.has("optimizing")),
};
