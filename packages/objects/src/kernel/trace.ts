/** Tells the host of what shapes and caches do, when someone listens. Nothing here is on a path that hits. */

import { external, type i32, load32 } from "@flatplane/kernel-compiler/machine";
import { ObjectEvent, State, TraceFlag, type Value } from "@flatplane/layout";

/** A leaf: it may read the heap, and must not allocate. */
const traceObjectEvent = external<(event: i32, shape: Value, name: Value) => void>("traceObjectEvent");

/** @inline */
export function trace(event: i32, shape: Value, name: Value): void {
  const flag = event >= ObjectEvent.Monomorphic ? TraceFlag.Caches : TraceFlag.Shapes;
  if ((load32(State.traceFlags) & flag) !== 0) traceObjectEvent(event, shape, name);
}
