/** https://tc39.es/ecma262/#sec-moduleevaluation */

import { Cell, KeyFilter } from "@flatplane/layout";
import { mergeSort } from "../array/merge-sort.ts";
import { NEXT, resumeActivation } from "../generator/activation.ts";
import { runningMark } from "../intrinsics.ts";
import { Call, getField, setField } from "../macros.ts";
import { describe, plainError } from "../operations/errors.ts";
import { append, removeLast } from "../operations/lists.ts";
import { ownKeysOf } from "../operations/objects.ts";
import { NewPromise, RejectPromise, ResolvePromise, whenSettled } from "../promise/operations.ts";
import { type Module, Status } from "./record.ts";

let asyncCount = 0;

/** Gives the promise of a module that awaits. https://tc39.es/ecma262/#sec-source-text-module-record-execute-module */
function ExecuteModule(module: Module): object | undefined {
  const { activation, cells } = module;
  module.activation = undefined;
  if (!module.isSynthetic) return resumeActivation(activation, undefined, NEXT);
  const values = Call(module.code, undefined);
  const names = ownKeysOf(cells, KeyFilter.Strings);
  for (let index = 0; index < names.length; index++) setField(cells[names[index]], Cell.value, values[names[index]]);
  return undefined;
}

function ExecuteAsyncModule(module: Module): void {
  whenSettled(ExecuteModule(module) as object, AsyncModuleExecutionFulfilled, AsyncModuleExecutionRejected, module);
}

function fail(module: Module, error: unknown): void {
  module.status = Status.Evaluated;
  module.failed = true;
  module.error = error;
  module.asyncOrder = 0;
}

/** A termination drops queued jobs too, so it fails every module that has begun and not finished. */
export function failIfAbandoned(module: Module): void {
  const isUnderWay = module.status === Status.Evaluating || module.status === Status.EvaluatingAsync;
  if (!isUnderWay || module.mark === getField(runningMark, Cell.value)) return;
  module.cycleRoot = module;
  AsyncModuleExecutionRejected(module, plainError(`The module '${describe(module.key)}' was terminated as it ran`));
}

/** Returns a promise, which is settled already unless some module awaits. The module must be linked. */
export function Evaluate(start: Module): object {
  failIfAbandoned(start);
  const module = start.status >= Status.EvaluatingAsync ? (start.cycleRoot ?? start) : start;
  if (module.promise !== undefined) return module.promise;
  const promise = NewPromise();
  const stack: Module[] = [];
  module.promise = promise;
  try {
    InnerModuleEvaluation(module, stack, 0);
    if (module.status === Status.Evaluated) ResolvePromise(promise, undefined);
  } catch (error) {
    for (let index = 0; index < stack.length; index++) fail(stack[index], error);
    RejectPromise(promise, error);
  }
  return promise;
}

/** https://tc39.es/ecma262/#sec-innermoduleevaluation */
function InnerModuleEvaluation(module: Module, stack: Module[], firstIndex: number): number {
  failIfAbandoned(module);
  if (module.failed) throw module.error;
  if (module.status >= Status.Evaluating) return firstIndex;
  module.status = Status.Evaluating;
  module.mark = getField(runningMark, Cell.value);
  module.dfsIndex = module.dfsAncestorIndex = firstIndex;
  append(stack, module);
  let nextIndex = firstIndex + 1;
  for (let index = 0; index < module.requests.length; index++) {
    let required = module.requests[index].module as Module;
    nextIndex = InnerModuleEvaluation(required, stack, nextIndex);
    if (required.status !== Status.Evaluating) {
      required = required.cycleRoot as Module;
      if (required.failed) throw required.error;
    } else if (required.dfsAncestorIndex < module.dfsAncestorIndex) module.dfsAncestorIndex = required.dfsAncestorIndex;
    if (required.asyncOrder === 0) continue;
    module.pendingDependencies++;
    append(required.asyncParents, module);
  }

  if (module.pendingDependencies === 0 && !module.hasTopLevelAwait) ExecuteModule(module);
  else {
    module.asyncOrder = ++asyncCount;
    if (module.pendingDependencies === 0) ExecuteAsyncModule(module);
  }
  if (module.dfsAncestorIndex < module.dfsIndex) return nextIndex;
  for (;;) {
    const member = removeLast(stack);
    member.status = member.asyncOrder === 0 ? Status.Evaluated : Status.EvaluatingAsync;
    member.cycleRoot = module;
    if (member === module) return nextIndex;
  }
}

/** https://tc39.es/ecma262/#sec-gather-available-ancestors */
function GatherAvailableAncestors(module: Module, available: Module[]): void {
  for (let index = 0; index < module.asyncParents.length; index++) {
    const parent = module.asyncParents[index];
    if (parent.failed || parent.cycleRoot?.failed || --parent.pendingDependencies > 0) continue;
    append(available, parent);
    if (!parent.hasTopLevelAwait) GatherAvailableAncestors(parent, available);
  }
}

function succeed(module: Module): void {
  module.asyncOrder = 0;
  module.status = Status.Evaluated;
  if (module.promise !== undefined) ResolvePromise(module.promise, undefined);
}

/** https://tc39.es/ecma262/#sec-async-module-execution-fulfilled */
function AsyncModuleExecutionFulfilled(module: Module): void {
  if (module.status === Status.Evaluated) return;
  succeed(module);
  const available: Module[] = [];
  GatherAvailableAncestors(module, available);
  const ordered = mergeSort(available, (left: Module, right: Module) => left.asyncOrder - right.asyncOrder);
  for (let index = 0; index < ordered.length; index++) {
    const parent = ordered[index];
    if (parent.status === Status.Evaluated) continue;
    try {
      if (parent.hasTopLevelAwait) ExecuteAsyncModule(parent);
      else {
        ExecuteModule(parent);
        succeed(parent);
      }
    } catch (error) {
      AsyncModuleExecutionRejected(parent, error);
    }
  }
}

/** https://tc39.es/ecma262/#sec-async-module-execution-rejected */
function AsyncModuleExecutionRejected(module: Module, error: unknown): void {
  if (module.status === Status.Evaluated) return;
  fail(module, error);
  if (module.promise !== undefined) RejectPromise(module.promise, error);
  for (let index = 0; index < module.asyncParents.length; index++)
    AsyncModuleExecutionRejected(module.asyncParents[index], error);
}
