/** Builds a callee's bytecode into its caller's graph. */

import { Register } from "@flatplane/bytecode";
import type { FunctionView } from "@flatplane/interpreter";
import { ACCUMULATOR, Frame } from "@flatplane/layout";
import type { Activation, Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import type { Builder } from "./builder.ts";
import type { Invocation } from "./calls.ts";
import { ENVIRONMENT } from "./fields.ts";
import { Scope } from "./scope.ts";

/** In bytes of bytecode. A tiny function costs little more to compile than a call of it. */
const TINY = 70;
/** Only tiny functions go past a budget, and at most this often over. */
const TINY_OVERDRAFT = 2;
/** The largest callee, and what all may add up to: at first, and once the optimized code has proved to be hot. */
const AT_FIRST = { largest: TINY, largestOfPromise: 400, budget: 500 };
const WHEN_HOT = { largest: 800, largestOfPromise: 800, budget: 2400 };
const MAX_DEPTH = 8;
const MAX_FRAME_BYTES = 4096;
const MAX_ARGUMENTS = 32;

function copiesOnStack(b: Builder, view: FunctionView): number {
  let copies = 0;
  for (let scope: Scope | null = b.scope; scope !== null; scope = scope.caller) if (scope.view === view) copies++;
  return copies;
}

/** Inlining gains most where it lets a callback be inlined in turn, or an allocation go. */
const passesOwnObject = ({ receiver, values }: Invocation): boolean =>
  receiver.op === Op.Allocate || values.some(({ op }) => op === Op.Allocate);

function fits(b: Builder, { size }: FunctionView, call: Invocation, limits: typeof AT_FIRST): boolean {
  if (b.inlinedBytes + size > limits.budget * (size <= TINY ? TINY_OVERDRAFT : 1)) return false;
  return size <= (passesOwnObject(call) ? limits.largestOfPromise : limits.largest);
}

export function isWorthInlining(b: Builder, view: FunctionView, call: Invocation): boolean {
  const { activation } = b.scope;
  const { size } = view;
  if (activation.depth >= MAX_DEPTH || call.values.length > MAX_ARGUMENTS) return false;
  if (activation.frameEnd + view.frameBytes > MAX_FRAME_BYTES || !fits(b, view, call, WHEN_HOT)) return false;
  if (copiesOnStack(b, view) > (size <= 2 * TINY || view.isLibrary ? 1 : 0)) return false;
  if (size > TINY && !view.isWarm && !passesOwnObject(call)) return false;
  if (!b.history.isHot(b.graph.root.feedback) && !fits(b, view, call, AT_FIRST)) {
    b.deferredBytes = Math.min(b.deferredBytes + size, WHEN_HOT.budget);
    return false;
  }
  const analysis = b.analysisOf(view);
  if (analysis.needsInterpreter || !view.mayBeOptimized) return false;
  // A loop pays for its own call, unless it is the library's, which knows nothing until it is specialized.
  return analysis.loops.size === 0 || view.isLibrary || size <= WHEN_HOT.largest / 3;
}

/** Gives the callee's result, or null if it never returns. */
export function inline(
  b: Builder,
  view: FunctionView,
  { callee, newTarget, receiver, values }: Invocation,
): Node | null {
  const { graph, scope: caller } = b;
  const keptBytes = view.keepsArguments ? Frame.arguments + 4 * values.length : 0;
  const activation: Activation = {
    name: b.broker.nameOf(view.executable),
    feedback: view.feedback,
    isLibrary: view.isLibrary,
    depth: caller.activation.depth + 1,
    frameEnd: caller.activation.frameEnd + keptBytes + view.frameBytes,
    argumentCount: values.length,
    caller: caller.origin,
  };
  const registers = new Array<Node>(view.registerCount).fill(graph.undefined);
  registers[Register.callee] = callee;
  registers[Register.environment] = b.load(ENVIRONMENT, callee);
  registers[Register.newTarget] = newTarget;
  registers[Register.receiver] = receiver;
  for (let index = 0; index < values.length && index < view.parameterCount; index++) {
    registers[Register.firstParameter + index] = values[index];
  }
  b.inlinedBytes += view.size;
  b.frameEnd = Math.max(b.frameEnd, activation.frameEnd);
  const scope = new Scope(graph, view, b.analysisOf(view), activation, registers, caller, values);
  const { mayHaveInvalidated, variant } = b;
  b.mayHaveInvalidated = false;
  b.scope = scope;
  b.walk(b, 0);
  if (scope.returns.length > 0) b.join(scope.returns, [ACCUMULATOR]);
  b.scope = caller;
  b.mayHaveInvalidated = mayHaveInvalidated;
  b.variant = variant;
  return scope.returns.length > 0 ? scope.accumulator : null;
}
