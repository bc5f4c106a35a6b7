import { EXCEPTION, FALSE, TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import { Refusal, smi } from "../engine/values.ts";
import { copyArguments } from "./arguments.ts";
import type { Boundary } from "./boundary.ts";
import { copyIn } from "./copy-in.ts";

// biome-ignore lint/suspicious/noExplicitAny: a guest may pass anything.
export type HostFunction = (...values: any[]) => unknown;

/** What a guest's call of a host function does. `values` is a guest array. A throw reaches the guest. */
export interface Callback {
  invoke(receiver: Value, values: Value, newTarget: Value): Value;
}

const blockingFunctions = new WeakSet<object>();
const borrowingFunctions = new WeakSet<object>();

/**
 * Marks a host function whose Uint8Array arguments are views of the guest's memory, not copies. A view is good until
 * the function returns or calls into the isolate. Never keep one, or use its `buffer`.
 */
export function borrowing<Action extends HostFunction>(action: Action): Action {
  borrowingFunctions.add(action);
  return action;
}

/**
 * Makes an asynchronous host function look synchronous to the guest, which is paused until it settles.
 * The guest must have been entered by an asynchronous call, such as `eval`.
 */
export function blocking<Values extends unknown[], Result>(
  action: (...values: Values) => Result,
): (...values: Values) => Result {
  if (typeof action !== "function")
    throw new TypeError("Only a function can be blocking. Pass it, and do not call it.");
  const wrapper = function (this: unknown, ...values: Values): Result {
    return action.apply(this, values);
  };
  blockingFunctions.add(wrapper);
  return Object.defineProperties(wrapper, { name: { value: action.name }, length: { value: action.length } });
}

/** An embedder's plain function: its arguments and its result are copied. */
export class CopyingCallback implements Callback {
  readonly boundary: Boundary;
  readonly realm: Value;
  readonly target: HostFunction;
  /** The host object that it was found on, which it gets as `this`. */
  readonly holder: unknown;
  /** Where it stood among a context's globals, by which a snapshot binds it again. */
  readonly path: readonly string[] | undefined;
  /** Its other places there, as JSON. */
  aliases: Set<string> | undefined;
  private readonly blocks: boolean;
  private readonly borrows: boolean;

  constructor(boundary: Boundary, realm: Value, target: HostFunction, holder: unknown, path?: readonly string[]) {
    this.boundary = boundary;
    this.realm = realm;
    this.target = target;
    this.holder = holder;
    this.path = path;
    this.blocks = blockingFunctions.has(target);
    this.borrows = borrowingFunctions.has(target);
  }

  addAlias(path: readonly string[]): void {
    this.aliases ??= new Set();
    this.aliases.add(JSON.stringify(path));
  }

  /** All of its places among the globals. */
  get paths(): (readonly string[])[] {
    return [...(this.path ? [this.path] : []), ...Array.from(this.aliases ?? [], (text) => JSON.parse(text))];
  }

  invoke(_receiver: Value, values: Value): Value {
    const { boundary } = this;
    if (this.blocks) return this.invokeBlocking(values);
    const copies = copyArguments(boundary, values, this.borrows);
    const result = Reflect.apply(this.target, this.holder, copies);
    return boundary.engine.limits.reached ? abandon(result) : copyIn(boundary, result);
  }

  private invokeBlocking(values: Value): Value {
    const { boundary } = this;
    const { runner, hostFunctions } = boundary;
    if (!runner.canPause) {
      throw new Error("A blocking host function needs an asynchronous call, such as context.eval, to pause");
    }
    const [copies, lent] = boundary.guestFunctions.listing(() => copyArguments(boundary, values, this.borrows));
    const result = Reflect.apply(this.target, this.holder, copies);
    if (boundary.engine.limits.reached) return abandon(result);
    const onValue = (value: unknown) => () => hostFunctions.guarded(() => copyIn(boundary, value));
    const onError = (error: unknown) => () => runner.thrown.throwInGuest(error);
    return runner.pauseFor(Promise.resolve(result).then(onValue, onError), lent);
  }
}

/** The guest was to handle this result. A rejection that nobody handles would end a Node process. */
function abandon(result: unknown): Value {
  if (result instanceof Promise) result.catch(() => {});
  return EXCEPTION;
}

/** The guest's functions that run host code. */
export class HostFunctions {
  private readonly boundary: Boundary;
  /** So that one host function is one guest function each time it crosses. */
  private wrapped: WeakMap<HostFunction, { id: number; callback: CopyingCallback }> | undefined;

  constructor(boundary: Boundary) {
    this.boundary = boundary;
    boundary.engine.callHostFunction = (_, id, receiver, values, newTarget) =>
      this.call(id >> 1, receiver, values, newTarget);
  }

  create(callback: Callback, name = "", length = 0, constructs = false): Value {
    return this.createWithId(this.boundary.attachments.add(callback), name, length, constructs);
  }

  wrap(target: HostFunction, holder: unknown, name: string, path?: readonly string[]): Value {
    const { attachments, engine } = this.boundary;
    this.wrapped ??= new WeakMap();
    const known = this.wrapped.get(target);
    if (known && known.callback.holder === holder && known.callback.realm === engine.realm) {
      const existing = attachments.ownerOf(known.id, known.callback);
      if (existing !== undefined) {
        if (path) known.callback.addAlias(path);
        return existing;
      }
    }
    const callback = new CopyingCallback(this.boundary, engine.realm, target, holder, path);
    const id = attachments.add(callback);
    this.wrapped.set(target, { id, callback });
    return this.createWithId(id, target.name || name, target.length & 0xffff, false);
  }

  /** The embedder's function that a guest function wraps, if it does. Objects may move. */
  unwrap(value: Value): HostFunction | undefined {
    const id = this.boundary.perform("getHostId", value);
    const callback = id === UNDEFINED ? undefined : this.boundary.attachments.get(id >> 1);
    return callback instanceof CopyingCallback ? callback.target : undefined;
  }

  /** Runs host code for the guest, and gives its value, or EXCEPTION for what it threw. */
  guarded(action: () => Value): Value {
    try {
      return action();
    } catch (error) {
      return this.failed(error);
    }
  }

  private createWithId(id: number, name: string, length: number, constructs: boolean): Value {
    const { boundary } = this;
    const guestName = boundary.engine.write(`${name}`);
    const made = boundary.perform("createHostFunction", smi(id), guestName, smi(length), constructs ? TRUE : FALSE);
    boundary.attachments.setOwner(id, made);
    return made;
  }

  private call(id: number, receiver: Value, values: Value, newTarget: Value): Value {
    const { attachments, engine } = this.boundary;
    const mark = engine.handles.mark;
    try {
      const result = (attachments.get(id) as Callback).invoke(receiver, values, newTarget);
      engine.kernel.charge(HOST_CALL_COST);
      return engine.limits.reached ? EXCEPTION : result;
    } catch (error) {
      return this.failed(error);
    } finally {
      engine.handles.release(mark);
    }
  }

  private failed(error: unknown): Value {
    const { engine, runner } = this.boundary;
    if (!(error instanceof Refusal)) return runner.thrown.throwInGuest(error);
    // A RETRY must not run the embedder's function a second time.
    if (error.sentinel !== EXCEPTION) engine.limits.terminate("memory");
    return EXCEPTION;
  }
}

const HOST_CALL_COST = 10;
