/** Promises' state and the microtask queue. A settled promise's reactions join the queue as they are, in one step. */

import { allocate, store } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  FALSE,
  Job,
  JSPromise,
  Library,
  MISS,
  PromiseState,
  Protectors,
  Roots,
  Shapes,
  TRUE,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  hasShape,
  holds,
  initialize,
  isCallable,
  isReceiver,
  libraryValue,
  load,
  loadAt,
  smi,
} from "@flatplane/layout/kernel";
import { createObject } from "@flatplane/objects/kernel";

/** A ring of one. @inline */
function createJob(run: Value, first: Value, second: Value, third: Value, promise: Value): Value {
  const job = allocate(Shapes.Job, Job.SIZE);
  initialize(job, Job.next, job);
  initialize(job, Job.run, run);
  initialize(job, Job.first, first);
  initialize(job, Job.second, second);
  initialize(job, Job.third, third);
  initialize(job, Job.promise, promise);
  initialize(job, Job.asyncContext, loadAt(Roots.asyncContext));
  return job;
}

/** Puts the ring `later` after the ring `earlier`, which may be undefined, and gives the whole. */
function joinRings(earlier: Value, later: Value): Value {
  if (earlier === UNDEFINED) return later;
  const head = load(earlier, Job.next);
  store(earlier, Job.next, load(later, Job.next));
  store(later, Job.next, head);
  return later;
}

/** @inline */
function enqueueRing(ring: Value): void {
  store32(Roots.microtasks, 0, joinRings(loadAt(Roots.microtasks), ring));
}

export function enqueueMicrotask(run: Value, first: Value, second: Value, third: Value): void {
  enqueueRing(createJob(run, first, second, third, UNDEFINED));
}

/** Undefined when the queue is empty. */
export function takeMicrotask(): Value {
  const last = loadAt(Roots.microtasks);
  const job = last === UNDEFINED ? last : load(last, Job.next);
  store32(Roots.runningJob, 0, job);
  store32(Roots.asyncContext, 0, job === UNDEFINED ? job : load(job, Job.asyncContext));
  if (job === UNDEFINED) return job;
  if (job === last) store32(Roots.microtasks, 0, UNDEFINED);
  else store(last, Job.next, load(job, Job.next));
  // A dead job in the old generation must not keep its successors alive.
  initialize(job, Job.next, UNDEFINED);
  return job;
}

export function runningJob(): Value {
  return loadAt(Roots.runningJob);
}

export function asyncContext(): Value {
  return loadAt(Roots.asyncContext);
}

export function setAsyncContext(context: Value): void {
  store32(Roots.asyncContext, 0, context);
}

/** Makes a new JSPromise pending. @inline */
export function initializePromise(promise: Value): Value {
  initialize(promise, JSPromise.state, smi(PromiseState.Pending));
  initialize(promise, JSPromise.handled, FALSE);
  return promise;
}

export function createPromise(): Value {
  return initializePromise(createObject(libraryValue(Library.PromiseShape)));
}

export function settlePromise(promise: Value, state: i32, result: Value): void {
  const reactions = load(promise, JSPromise.reactions);
  initialize(promise, JSPromise.state, smi(state));
  initialize(promise, JSPromise.reactions, UNDEFINED);
  store(promise, JSPromise.result, result);
  if (reactions !== UNDEFINED) enqueueRing(reactions);
}

/** @inline */
function isUnhandledRejection(promise: Value): boolean {
  return load(promise, JSPromise.state) === smi(PromiseState.Rejected) && load(promise, JSPromise.handled) === FALSE;
}

/** Adds a Job with these fields. */
export function addReaction(promise: Value, run: Value, first: Value, second: Value, third: Value): void {
  const job = createJob(run, first, second, third, promise);
  if (load(promise, JSPromise.state) !== smi(PromiseState.Pending)) enqueueRing(job);
  else store(promise, JSPromise.reactions, joinRings(load(promise, JSPromise.reactions), job));
  initialize(promise, JSPromise.handled, TRUE);
}

/** A promise of this realm whose `then`, `constructor` and species are the built-in ones. @inline */
export function isPlainPromise(value: Value): boolean {
  return hasShape(value, libraryValue(Library.PromiseShape)) && holds(Protectors.promise);
}

export function promiseThenEntry(receiver: Value, onFulfilled: Value, onRejected: Value): Value {
  if (!isPlainPromise(receiver) || isUnhandledRejection(receiver)) return MISS;
  const derived = createPromise();
  const first = isCallable(onFulfilled) ? onFulfilled : UNDEFINED;
  addReaction(
    receiver,
    libraryValue(Library.RunReaction),
    first,
    isCallable(onRejected) ? onRejected : UNDEFINED,
    derived,
  );
  return derived;
}

export function promiseCatchEntry(receiver: Value, onRejected: Value): Value {
  return promiseThenEntry(receiver, UNDEFINED, onRejected);
}

export function promiseResolveEntry(receiver: Value, value: Value): Value {
  if (receiver !== libraryValue(Library.PromiseConstructor)) return MISS;
  if (isReceiver(value)) return isPlainPromise(value) ? value : MISS;
  const promise = createPromise();
  settlePromise(promise, PromiseState.Fulfilled, value);
  return promise;
}

export function resolvePromiseEntry(_receiver: Value, promise: Value, resolution: Value): Value {
  if (isReceiver(resolution)) return MISS;
  settlePromise(promise, PromiseState.Fulfilled, resolution);
  return UNDEFINED;
}

export function hasMicrotasks(): boolean {
  return loadAt(Roots.microtasks) !== UNDEFINED;
}
