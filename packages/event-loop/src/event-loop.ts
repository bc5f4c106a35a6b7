import type { Backend, HostAddress, HostSocket, Work } from "./backend.ts";
import { type Callback, loopError, unsupported } from "./errors.ts";
import type { FileSystem } from "./file-system.ts";
import { Async } from "./handles/async.ts";
import { Immediate } from "./handles/immediate.ts";
import { PhaseHandle } from "./handles/phase.ts";
import { TcpServer } from "./handles/tcp-server.ts";
import { TcpSocket } from "./handles/tcp-socket.ts";
import { Timer } from "./handles/timer.ts";
import { type Request, Requests } from "./requests.ts";
import { isAlive, Run, type RunMode } from "./run.ts";
import { type Hooks, Scheduler } from "./scheduler.ts";

export interface LoopOptions extends Hooks {
  /** How many file, DNS and work requests run at once. */
  poolSize?: number;
}

type FileResult<Name extends keyof FileSystem> = Awaited<ReturnType<FileSystem[Name]>>;

/** libuv's loop: https://docs.libuv.org/en/v1.x/design.html */
export class EventLoop {
  /** May be changed at any time. */
  readonly hooks: Hooks;
  private readonly scheduler: Scheduler;
  private readonly requests: Requests;
  private current: Run | undefined;

  constructor(
    readonly backend: Backend,
    { poolSize = backend.poolSize, ...hooks }: LoopOptions = {},
  ) {
    if (!Number.isInteger(poolSize) || poolSize < 1)
      throw new RangeError(`poolSize must be a positive integer, not ${poolSize}`);
    this.hooks = hooks;
    this.scheduler = new Scheduler(backend, hooks);
    this.requests = new Requests(this.scheduler, poolSize);
  }

  /** Whole milliseconds since the loop was made. */
  now(): number {
    return this.scheduler.updateTime();
  }

  get isAlive(): boolean {
    return isAlive(this.scheduler);
  }

  get isRunning(): boolean {
    return this.current !== undefined;
  }

  /** Resolves to whether the loop is still alive. */
  run(mode: RunMode = "default"): Promise<boolean> {
    return new Promise((resolve, reject) => {
      if (this.current) throw loopError("EBUSY", "the loop is already running");
      this.current = new Run(this.scheduler, this.requests, mode, (failure) => {
        this.current = undefined;
        // Idle threads would keep the host's process alive.
        if (mode === "default" || failure || !this.isAlive) this.backend.workers?.release();
        if (failure) reject(failure.error);
        else resolve(this.isAlive);
      });
      this.current.begin();
    });
  }

  /** Ends the current run after this iteration, which will not wait. */
  stop(): void {
    if (this.current) this.current.stopRequested = true;
    this.scheduler.wake();
  }

  /** Closes every handle and cancels what can be cancelled. A run then delivers the last callbacks, and ends. */
  closeAll(): void {
    const { timers, immediates, watchers, openHandles } = this.scheduler;
    for (let timer = timers.earliest(); timer; timer = timers.earliest()) (timer as Timer).close();
    while (!immediates.isEmpty()) immediates.shift()!.close();
    for (const handles of [...Object.values(watchers), openHandles]) for (const handle of handles) handle.close();
    this.requests.cancelAll();
    this.backend.workers?.release();
  }

  timer(): Timer {
    return new Timer(this.scheduler);
  }

  idle(): PhaseHandle {
    return new PhaseHandle(this.scheduler, "idle");
  }

  prepare(): PhaseHandle {
    return new PhaseHandle(this.scheduler, "prepare");
  }

  check(): PhaseHandle {
    return new PhaseHandle(this.scheduler, "check");
  }

  immediate(callback: () => void): Immediate {
    return new Immediate(this.scheduler, callback);
  }

  async(callback: (handle: Async) => void): Async {
    return new Async(this.scheduler, callback);
  }

  tcpSocket(connected?: HostSocket): TcpSocket {
    return new TcpSocket(this.scheduler, connected);
  }

  tcpServer(): TcpServer {
    return new TcpServer(this.scheduler);
  }

  /** Calls back in the next pending phase. */
  defer(callback: () => void): void {
    const { scheduler } = this;
    const source = { kind: "deferred", id: ++scheduler.lastId };
    scheduler.post("pending", () => scheduler.invoke(source, callback));
  }

  fs<Name extends keyof FileSystem>(
    name: Name,
    args: Parameters<FileSystem[Name]>,
    callback: Callback<FileResult<Name>>,
  ): Request {
    return this.pooled(
      `fs.${name}`,
      () => {
        const fs = this.service("fs");
        return Reflect.apply(fs[name], fs, args);
      },
      callback,
    );
  }

  lookup(hostname: string, family: 0 | 4 | 6, callback: Callback<HostAddress[]>): Request {
    return this.pooled("dns.lookup", () => this.service("dns").lookup(hostname, family), callback);
  }

  lookupService(address: string, port: number, callback: Callback<{ hostname: string; service: string }>): Request {
    return this.pooled("dns.lookupService", () => this.service("dns").lookupService(address, port), callback);
  }

  /** Runs `work` on another thread. Arguments and result cross by structured clone. */
  queueWork<Args extends unknown[], Result>(work: Work<Args, Result>, args: Args, callback: Callback<Result>): Request {
    const controller = new AbortController();
    const start = () => this.service("workers").run(work, args, controller.signal);
    return this.requests.submit({ kind: "work", pooled: true, start, abort: () => controller.abort() }, callback);
  }

  /** Makes a request of any asynchronous host operation, such as `fetch`. It takes no place in the pool. */
  request<Result>(kind: string, start: (signal: AbortSignal) => Promise<Result>, callback: Callback<Result>): Request {
    const controller = new AbortController();
    return this.requests.submit(
      { kind, pooled: false, start: () => start(controller.signal), abort: () => controller.abort() },
      callback,
    );
  }

  private pooled<Result>(kind: string, start: () => Promise<Result>, callback: Callback<Result>): Request {
    return this.requests.submit({ kind, pooled: true, start }, callback);
  }

  private service<Name extends "fs" | "dns" | "workers">(name: Name): NonNullable<Backend[Name]> {
    const service = this.backend[name];
    if (!service) throw unsupported(name);
    return service;
  }
}
