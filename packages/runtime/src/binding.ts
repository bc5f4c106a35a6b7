import type { EventLoop, TcpSocket } from "@flatplane/event-loop";
import type { Context } from "@flatplane/isolate";
import type { Permissions } from "./permissions.ts";
import { Channel, type Failure, type Outcome } from "./protocol.ts";
import type { HandleTable, Quota } from "./quota.ts";

/**
 * What a binding is given. A binding is a group of host functions for the guest side, and trusts none of their
 * arguments. A typed array among them is a view of the guest's memory, good only until the function returns.
 */
export interface Host {
  readonly context: Context;
  /** Reading this starts the loop, so read it at each use. */
  readonly loop: EventLoop;
  readonly permissions: Permissions;
  readonly quota: Quota;
  /** The connections of `node:net`, to which HTTP adds those that it upgrades. */
  readonly sockets: HandleTable<TcpSocket>;
  /** Calls the guest's handler of a channel, and then its ticks and microtasks. For the loop's callbacks. */
  send(channel: Channel, first?: unknown, second?: unknown, third?: unknown, fourth?: unknown): void;
  onDispose(action: () => void): void;
}

const FAILURE_FIELDS = ["errno", "code", "syscall", "path", "dest", "address", "port", "hostname"] as const;

export function codedError(code: string, message: string, Kind: ErrorConstructor = Error): Error {
  return Object.assign(new Kind(message), { code });
}

export function toFailure(thrown: unknown): Failure {
  // A connection that has tried several addresses fails with one error for each.
  const error = (thrown instanceof AggregateError ? thrown.errors[0] : thrown) as Failure;
  const failure: Failure = { name: error.name, message: error.message };
  for (const field of FAILURE_FIELDS) if (error[field] !== undefined) Object.assign(failure, { [field]: error[field] });
  if (error.cause instanceof Error) failure.cause = toFailure(error.cause);
  return failure;
}

export function attempt<Result>(action: () => Result): Outcome<Result> {
  try {
    return [undefined, action()];
  } catch (error) {
    return [toFailure(error)];
  }
}

export function unlessInvalid<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export type Answer = (error: unknown, result?: unknown) => void;

/** Starts an operation that answers the guest's request once, even if it is refused. It holds `bytes` meanwhile. */
export function answer(host: Host, id: number, start: (done: Answer) => void, bytes = 0): void {
  const release = host.quota.takeRequest(bytes);
  const done: Answer = (error, result) => {
    release();
    host.send(Channel.Request, Number(id), error ? toFailure(error) : undefined, result);
  };
  try {
    start(done);
  } catch (error) {
    // In the poll phase, as if the system had failed it.
    host.loop.request("refused", () => Promise.reject(error), done);
  }
}

/** A copy that outlives the call. */
export function keepBytes(data: string | Uint8Array): Uint8Array<ArrayBuffer> {
  if (typeof data === "string") return new TextEncoder().encode(data);
  return requireBytes(data).slice();
}

export function requireBytes(value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw codedError("ERR_INVALID_ARG_TYPE", "The data must be a string or a Uint8Array", TypeError);
}
