import { storeItem } from "@flatplane/heap/kernel";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import { Feedback, JSFunction, MEGAMORPHIC, Shapes, type Value } from "@flatplane/layout";
import { hasShape, isCallable, load, loadItem } from "@flatplane/layout/kernel";

/** Moves a call site on: from nothing, to one function, to the closures of one literal, to anything. */
export function noteCallee(callee: Value, feedback: Value, slot: i32): void {
  const known = loadItem(feedback, slot, Feedback.TAIL);
  if (known === MEGAMORPHIC) return;
  let next = MEGAMORPHIC as Value;
  if (isCallable(callee)) {
    const executable = load(callee, JSFunction.executable);
    if (known === callee || known === executable) return;
    if (known === 0) next = callee;
    else if (!hasShape(known, Shapes.Executable) && load(known, JSFunction.executable) === executable)
      next = executable;
  }
  storeItem(feedback, slot, next, Feedback.TAIL);
}

export function noteConstruct(callee: Value, newTarget: Value, feedback: Value, slot: i32): void {
  noteCallee(callee, feedback, slot);
  noteCallee(newTarget, feedback, slot + 1);
}
