import { UNDEFINED, type Value } from "@flatplane/layout";
import { type Boundary, type Held, heldValues } from "./boundary.ts";
import { copyAllIn } from "./copy-in.ts";
import { copyOut } from "./copy-out.ts";
import { isAsyncFunction } from "./function-kinds.ts";
import type { HostFunction } from "./host-functions.ts";
import type { Job } from "./job.ts";
import type { Task } from "./task.ts";

interface Wrapped {
  readonly wrapper: WeakRef<HostFunction>;
  readonly callee: Held;
  readonly receiver: Held | undefined;
}

/** The guest object that a wrapped function was found on, and gets as `this`. */
const receivers = new WeakMap<object, Held>();

/** For a wrapped function that is some object's `then`: the task that it crossed in. */
const thenTasks = new WeakMap<object, Task>();

/** A call of a wrapped function or a reference, with copies of the arguments and of the result. */
export function callJob(
  boundary: Boundary,
  holder: object,
  values: readonly unknown[],
  receiver?: unknown,
): Job<unknown> {
  const callee = heldValues.get(holder);
  if (!callee) throw new TypeError("This is not a guest's function");
  if (callee.boundary !== boundary) throw new TypeError("This function belongs to another isolate");
  if (!Array.isArray(values)) throw new TypeError("The arguments must be an array");
  const bound = receivers.get(holder);
  return {
    realm: callee.realm,
    wrapper: holder,
    prepare() {
      const rest = copyAllIn(boundary, receiver === undefined ? values : [...values, receiver]);
      const given = receiver === undefined ? UNDEFINED : rest.pop()!;
      const thisValue = bound && receiver === undefined ? boundary.valueOf(bound) : given;
      return { callee: boundary.valueOf(callee), receiver: thisValue, values: rest };
    },
    finish: (result) => copyOut(boundary, result),
  };
}

/** The host's functions that run guest code. */
export class GuestFunctions {
  private readonly boundary: Boundary;
  /** By identity hash, so that one guest function is one host function each time it crosses. */
  private readonly wrapped = new Map<number, Wrapped>();
  private listed: Set<object> | undefined;

  constructor(boundary: Boundary) {
    this.boundary = boundary;
  }

  /** Also gives the functions that were wrapped meanwhile. */
  listing<Result>(action: () => Result): [Result, ReadonlySet<object>] {
    const outer = this.listed;
    const listed = new Set<object>();
    this.listed = listed;
    try {
      return [action(), listed];
    } finally {
      this.listed = outer;
    }
  }

  wrap(callee: Value, receiver: Value, name: string): HostFunction {
    const wrapper = this.findOrCreate(callee, receiver, name);
    this.listed?.add(wrapper);
    return wrapper;
  }

  /** The host's promises call a `then` unasked, and again if it gives another. Those calls get no new limits. */
  noteThen(wrapper: object): void {
    thenTasks.set(wrapper, this.boundary.runner.task!);
  }

  private findOrCreate(callee: Value, receiver: Value, name: string): HostFunction {
    const { boundary } = this;
    const hash = boundary.engine.kernel.identityHash(callee);
    const known = this.wrapped.get(hash);
    const existing = known?.wrapper.deref();
    if (known && existing && known.callee.slot >= 0 && boundary.valueOf(known.callee) === callee) {
      if ((known.receiver ? boundary.valueOf(known.receiver) : UNDEFINED) === receiver) return existing;
    }
    const isAsync = isAsyncFunction(boundary.engine, callee);
    const wrapper = (...values: unknown[]): unknown => {
      const isAwaited = values.length === 2 && typeof values[0] === "function" && typeof values[1] === "function";
      const task = isAwaited ? thenTasks.get(wrapper) : undefined;
      const job = callJob(boundary, wrapper, values);
      const { runner, scheduler } = boundary;
      if (!isAsync || task || !runner.isPaused || runner.lent?.has(wrapper)) return runner.run(job, undefined, task);
      // Its caller expects a promise, so it can wait its turn.
      const result = scheduler.run(job);
      result.catch(() => {});
      return result;
    };
    Object.defineProperty(wrapper, "name", { value: name });
    const heldReceiver = receiver === UNDEFINED ? undefined : boundary.hold(wrapper, receiver);
    if (heldReceiver) receivers.set(wrapper, heldReceiver);
    this.wrapped.set(hash, {
      wrapper: new WeakRef(wrapper),
      callee: boundary.hold(wrapper, callee),
      receiver: heldReceiver,
    });
    return wrapper;
  }

  forgetReleased(): void {
    for (const [hash, { callee }] of this.wrapped) if (callee.slot < 0) this.wrapped.delete(hash);
  }
}
