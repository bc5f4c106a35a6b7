import type { Callback, LoopError } from "./errors.ts";
import type { FileSystem } from "./file-system.ts";

/** All that a loop needs of its host. An instance serves one loop. A service that is absent fails with `ENOSYS`. */
export interface Backend {
  /** Monotonic milliseconds. */
  now(): number;
  /**
   * Calls `poller.resume` once, on a later turn of the host: after `timeout` milliseconds (perhaps 0 or Infinity), or
   * after `wake`. It may be a little early. A poll keeps the host's process alive; sockets must not.
   */
  poll(timeout: number, poller: Poller): void;
  /** Ends the current poll early. Does nothing between polls. */
  wake(): void;
  /** How many file, DNS and work requests run at once, unless the loop is given a number. */
  readonly poolSize: number;
  readonly fs?: FileSystem;
  readonly dns?: Resolver;
  readonly tcp?: Network;
  readonly workers?: Workers;
}

export type Services = Pick<Backend, "fs" | "dns" | "tcp" | "workers">;

export interface Poller {
  resume(): void;
  /** Whether requests are running on the pool. The back end is woken as each one ends. */
  isPoolBusy(): boolean;
}

export interface HostAddress {
  address: string;
  family: number;
}

export interface Resolver {
  /** As `getaddrinfo`. A `family` of 0 takes both IPv4 and IPv6. */
  lookup(hostname: string, family: 0 | 4 | 6): Promise<HostAddress[]>;
  /** As `getnameinfo`. */
  lookupService(address: string, port: number): Promise<{ hostname: string; service: string }>;
}

/** Sent to the worker as source text, so it cannot use variables from around it. */
export type Work<Args extends unknown[], Result> = (...args: Args) => Result | Promise<Result>;

export interface Workers {
  /** An abort ends the work, even if it is running, and rejects. */
  run<Args extends unknown[], Result>(work: Work<Args, Result>, args: Args, signal: AbortSignal): Promise<Result>;
  /** Lets the threads go. A later `run` starts new ones. */
  release(): void;
}

export interface Endpoint {
  host: string;
  port: number;
}

export interface ListenOptions extends Endpoint {
  backlog?: number;
}

/** The host's TCP. Callbacks come on the host's turns, and handles carry them into the loop's phases. */
export interface Network {
  connect(endpoint: Endpoint, done: Callback): HostSocket;
  listen(options: ListenOptions, events: ServerEvents): HostServer;
}

export interface ServerEvents {
  listening(address: Endpoint): void;
  connection(socket: HostSocket): void;
  error(error: LoopError): void;
}

export interface HostServer {
  /** Present if it was bound at once. `listening` still follows. */
  readonly address?: Endpoint;
  close(): void;
}

/** Gets each chunk, then either `null` at the end of the stream or an error. */
export type ReadCallback = Callback<Uint8Array | null>;

/** Starts paused, and stays writable after the peer's end. */
export interface HostSocket {
  onRead(callback: ReadCallback): void;
  pause(): void;
  resume(): void;
  /** Writes and the shutdown report in the order that they were made. */
  write(bytes: Uint8Array, done: (error?: LoopError | null) => void): void;
  shutdown(done: (error?: LoopError | null) => void): void;
  close(): void;
  setNoDelay(enable: boolean): void;
  setKeepAlive(enable: boolean, delayMs: number): void;
  localAddress(): Endpoint | undefined;
  remoteAddress(): Endpoint | undefined;
}
