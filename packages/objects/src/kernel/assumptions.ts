/** What caches and compiled code take to be true, and what happens when it no longer is. */

import { allocateFixed, store, storeItem } from "@flatplane/heap/kernel";
import { load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Assumption,
  Executable,
  Feedback,
  type Field,
  HOLE,
  OptimizedCode,
  Protectors,
  Shapes,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  holds,
  initialize,
  initializeItem,
  isSentinel,
  lengthOf,
  load,
  loadItem,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import { allocateFilled, NONE } from "./storage.ts";
import { traceInvalidation } from "./trace.ts";

function createAssumption(): Value {
  const assumption = allocateFixed(Shapes.Assumption, Assumption.SIZE);
  store32(assumption, Assumption.holds, 1);
  initialize(assumption, Assumption.dependents, UNDEFINED);
  return assumption;
}

/** The Assumption in a field, which is made if there is none that holds. */
export function assumptionAt(holder: Value, field: Field): Value {
  const existing = load(holder, field);
  if (existing !== NONE && holds(existing)) return existing;
  const assumption = createAssumption();
  store(holder, field, assumption);
  return assumption;
}

/** @inline */
export function breakAssumptionAt(holder: Value, field: Field): void {
  const assumption = load(holder, field);
  if (assumption === NONE) return;
  initialize(holder, field, NONE);
  breakAssumption(assumption);
}

// The first item of a list of dependents is the index of its last.

/** Recurses only as deep as a chain of prototypes that can be watched. */
export function breakAssumption(assumption: Value): void {
  const dependents = load(assumption, Assumption.dependents);
  store32(assumption, Assumption.holds, 0);
  if (dependents === UNDEFINED) return;
  initialize(assumption, Assumption.dependents, UNDEFINED);
  const last = smiValue(loadItem(dependents, 0));
  charge(last);
  for (let index = 1; index <= last; index++) {
    const dependent = loadItem(dependents, index);
    if (!isCurrent(dependent)) continue;
    traceInvalidation(dependent, assumption);
    invalidate(dependent);
  }
}

function isCurrent(dependent: Value): boolean {
  if (dependent === HOLE) return false;
  if (shapeOf(dependent) === Shapes.Assumption) return holds(dependent);
  return load32(dependent, OptimizedCode.invalidated) === 0;
}

function invalidate(dependent: Value): void {
  if (shapeOf(dependent) === Shapes.Assumption) {
    breakAssumption(dependent);
    return;
  }
  store32(dependent, OptimizedCode.invalidated, 1);
  const feedback = load(dependent, OptimizedCode.feedback);
  const executable = load(feedback, Feedback.executable);
  if (load32(executable, Executable.code) === load32(dependent, OptimizedCode.code)) {
    store32(executable, Executable.code, load32(feedback, Feedback.baseline));
  }
}

/** `dependent`, an OptimizedCode or an Assumption, ends with `assumption`: at once, if that cannot be arranged. */
export function dependOn(assumption: Value, dependent: Value): void {
  if (assumption === Protectors.always) return;
  const dependents = holds(assumption) ? dependentsWithRoom(assumption) : NONE;
  if (dependents === NONE) {
    invalidate(dependent);
    return;
  }
  const index = smiValue(loadItem(dependents, 0)) + 1;
  initializeItem(dependents, 0, smi(index));
  storeItem(dependents, index, dependent);
}

function dependentsWithRoom(assumption: Value): Value {
  const old = load(assumption, Assumption.dependents);
  const last = old === UNDEFINED ? 0 : smiValue(loadItem(old, 0));
  if (old !== UNDEFINED && last + 1 < lengthOf(old)) return old;
  let count = 0;
  for (let index = 1; index <= last; index++) if (isCurrent(loadItem(old, index))) count++;
  const dependents = allocateFilled(Shapes.WeakArray, 2 * count + 3, HOLE);
  if (isSentinel(dependents)) return NONE;
  count = 0;
  for (let index = 1; index <= last; index++) {
    if (!isCurrent(loadItem(old, index))) continue;
    count++;
    initializeItem(dependents, count, loadItem(old, index));
  }
  initializeItem(dependents, 0, smi(count));
  store(assumption, Assumption.dependents, dependents);
  return dependents;
}
