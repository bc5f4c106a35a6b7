/** Tells the host of what shapes and caches do, when someone listens. Nothing here is on a path that hits. */

import { external, type i32, load32 } from "@flatplane/kernel-compiler/machine";
import { Shapes, State, TraceFlag, type Value } from "@flatplane/layout";
import { shapeOf } from "@flatplane/layout/kernel";

// These are leaves: they may read the heap, and must not allocate.
const hostTraceShape = external<(event: i32, shape: Value, name: Value) => void>("hostTraceShape");
const hostTraceInvalidation = external<(code: Value, assumption: Value) => void>("hostTraceInvalidation");
const hostTraceCache =
  external<(feedback: Value, slot: i32, before: Value, shape: Value, name: Value) => void>("hostTraceCache");

/** `event` is an ObjectEvent. @inline */
export function trace(event: i32, shape: Value, name: Value): void {
  if ((load32(State.traceFlags) & TraceFlag.Shapes) !== 0) hostTraceShape(event, shape, name);
}

/** A property site has just dealt with a miss. `before` is what its first word held. @inline */
export function traceCache(feedback: Value, slot: i32, before: Value, shape: Value, name: Value): void {
  if ((load32(State.traceFlags) & TraceFlag.Caches) !== 0) hostTraceCache(feedback, slot, before, shape, name);
}

/** `dependent` is about to end with `assumption`. @inline */
export function traceInvalidation(dependent: Value, assumption: Value): void {
  if ((load32(State.traceFlags) & TraceFlag.Invalidations) !== 0 && shapeOf(dependent) === Shapes.OptimizedCode)
    hostTraceInvalidation(dependent, assumption);
}
