/** Rejects the promises that dropped jobs would have settled. Their reactions are dropped too, so no guest code runs. */

import { settlePromise, takeMicrotask } from "@flatplane/builtins/kernel";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import {
  Cell,
  Environment,
  FunctionInfo,
  Job,
  JSArray,
  JSFunction,
  JSGenerator,
  JSPromise,
  PromiseState,
  Roots,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  hasType,
  infoOfFunction,
  initialize,
  lengthOf,
  load,
  loadAt,
  loadItem,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import { type Key, loadFastElement, ownValue } from "@flatplane/objects/kernel";
import { RecordKey } from "./record-keys.ts";

export function rejectQuietly(promise: Value, reason: Value): void {
  if (!hasType(promise, Type.JSPromise) || load(promise, JSPromise.state) !== smi(PromiseState.Pending)) return;
  initialize(promise, JSPromise.handled, TRUE);
  settlePromise(promise, PromiseState.Rejected, reason);
}

/** Empties the queue, starting with `running` if that is a job. `keys` has the names of RecordKey. */
export function dropJobs(running: Value, reason: Value, keys: Value): void {
  for (let job = running === UNDEFINED ? takeMicrotask() : running; job !== UNDEFINED; job = takeMicrotask()) {
    const isReaction = load(job, Job.promise) !== UNDEFINED;
    const context = load(job, isReaction ? Job.third : Job.first);
    if (isReaction && load(job, Job.run) !== UNDEFINED) rejectTally(load(job, Job.first), reason, keys, 1);
    if (hasType(context, Type.JSObject)) rejectRecord(context, reason, keys);
    else rejectQuietly(hasType(context, Type.JSAsyncActivation) ? load(context, JSGenerator.pending) : context, reason);
  }
}

function fieldOf(record: Value, keys: Value, key: i32): Value {
  return hasType(record, Type.JSObject) ? ownValue(record, loadItem(keys, key) as Key) : UNDEFINED;
}

/** A capability, a module, a step of an iteration, or the driver of an async generator. */
function rejectRecord(record: Value, reason: Value, keys: Value): void {
  rejectQuietly(fieldOf(record, keys, RecordKey.promise), reason);
  const generator = fieldOf(record, keys, RecordKey.generator);
  if (!hasType(generator, Type.JSAsyncGenerator)) return;
  // Its next request then finds that it was terminated as it ran.
  initialize(generator, JSGenerator.resumePoint, load(loadAt(Roots.runningMark), Cell.value));
  const queue = fieldOf(record, keys, RecordKey.queue);
  for (let index = 0; index < smiValue(load(queue, JSArray.length)); index++) {
    rejectQuietly(fieldOf(loadFastElement(load(queue, JSArray.elements), index), keys, RecordKey.promise), reason);
  }
}

/** The innermost scope of a closure of the library's; otherwise undefined. */
function scopeOf(closure: Value): Value {
  if (!hasType(closure, Type.JSFunction) || load(infoOfFunction(closure), FunctionInfo.script) !== UNDEFINED)
    return UNDEFINED;
  const scope = load(closure, JSFunction.environment);
  return hasType(scope, Type.Environment) ? scope : UNDEFINED;
}

/** `Promise.all` and `allSettled` keep a tally, which now never ends. `race` and `any` may still settle. */
function rejectTally(handler: Value, reason: Value, keys: Value, depth: i32): void {
  const scope = scopeOf(handler);
  for (let index = 0; scope !== UNDEFINED && index < lengthOf(scope); index++) {
    const captured = loadItem(scope, index, Environment.TAIL);
    if (depth > 0) rejectTally(captured, reason, keys, depth - 1);
    const resolving = scopeOf(fieldOf(captured, keys, RecordKey.finish));
    for (let at = 0; resolving !== UNDEFINED && at < lengthOf(resolving); at++) {
      rejectQuietly(loadItem(resolving, at, Environment.TAIL), reason);
    }
  }
}
