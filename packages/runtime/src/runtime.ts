import { browserBackend, EventLoop, type TcpSocket } from "@flatplane/event-loop";
import { Context, LimitError, type Reference } from "@flatplane/isolate";
import { Alarms } from "./alarms.ts";
import type { Host } from "./binding.ts";
import { bootGuest } from "./boot.ts";
import { RUNTIME_OPTIONS, type RuntimeOptions } from "./options.ts";
import { Permissions, requireGrants } from "./permissions.ts";
import { Channel, type Start } from "./protocol.ts";
import { HandleTable, Quota, resolveBounds } from "./quota.ts";
import { requireAmount, requireKnown } from "./validation.ts";

type Outcome = { status: number } | { error: unknown; status?: number };

const IDLE_SLICE_MS = 4;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const INTERRUPTED = Symbol("interrupted");

const endedError = (status: number): Error => new Error(`The program has ended, with status ${status}`);

/** Joins a context to an event loop, and gives it Node's globals and modules. */
export class Runtime implements Host {
  readonly context: Context;
  readonly permissions: Permissions;
  readonly quota: Quota;
  readonly sockets: HandleTable<TcpSocket>;
  readonly #isInterruptible: boolean;
  readonly #loop: EventLoop;
  readonly #alarms: Alarms;
  readonly #dispatch: Reference;
  readonly #deadline: number;
  readonly #disposers: (() => void)[] = [];
  #outcome: Outcome | undefined;
  #turning: Promise<void> | undefined;
  #onEnd: (() => void) | undefined;
  /** The newest of the asynchronous calls into the guest, until all are done. */
  #sending: Promise<void> | undefined;

  constructor(context: Context, options: RuntimeOptions = {}) {
    if (!(context instanceof Context)) throw new TypeError("A runtime needs a Context");
    requireKnown("option", options, RUNTIME_OPTIONS);
    if (options.globals !== undefined && !Array.isArray(options.globals))
      throw new TypeError("The globals of a runtime are a list of names. Give your own values to the context.");
    if (options.output !== undefined && typeof options.output.write !== "function")
      throw new TypeError("The output must be an object with write(fd, data)");
    const { isolate } = context;
    const { backend = browserBackend(), timeoutMs = Infinity, trace } = options;
    this.context = context;
    this.permissions = new Permissions(requireGrants(options.permissions ?? {}));
    this.quota = new Quota(resolveBounds(options.bounds));
    this.sockets = new HandleTable(this.quota);
    this.#isInterruptible = options.interruptible ?? false;
    this.#deadline = performance.now() + requireAmount("timeoutMs", timeoutMs);
    this.#loop = new EventLoop(backend, {
      trace,
      beforeWait: (timeout) => isolate.idle(Math.min(timeout, IDLE_SLICE_MS)),
    });
    this.#alarms = new Alarms(this.#loop, (channel, now) => this.send(channel, now));
    this.#dispatch = bootGuest(this, options, backend, {
      exit: (status) => this.exit(status),
      fail: (error, status) => this.#end({ error, status }),
    });
    this.onDispose(isolate.on("dispose", () => this.dispose()));
    this.onDispose(isolate.on("error", (error) => this.#end({ error })));
    if (timeoutMs <= LONGEST_TIMER_MS) {
      const timer = setTimeout(() => this.#end({ error: new LimitError("wall") }), timeoutMs);
      this.onDispose(() => clearTimeout(timer));
    }
  }

  /** For bindings, and for an embedder's own handles. It runs whenever it has work. */
  get loop(): EventLoop {
    if (!this.#turning) this.#turning = this.#turn();
    return this.#loop;
  }

  /** The status that the program ended with, once it has. */
  get status(): number | undefined {
    return this.#outcome?.status;
  }

  /** Runs a file, a script or a line of a REPL, up to the first time that it waits. */
  start(start: Start): void {
    if (typeof start?.kind !== "string") throw new TypeError('Say what to run, as in { kind: "file", path }');
    this.send(Channel.Start, start);
  }

  /** Runs the program's first step, if one is given, and then all that it leads to. Gives its exit status. */
  async run(start?: Start): Promise<number> {
    if (start && this.#outcome && !("error" in this.#outcome)) throw endedError(this.#outcome.status);
    if (start) this.start(start);
    while (!this.#outcome) {
      await this.#settled();
      this.send(Channel.BeforeExit);
      await this.#sending;
      if (this.#loop.isAlive || this.context.awaitHost()) continue;
      this.send(Channel.Exit);
      await this.#sending;
      this.#end({ status: 0 });
    }
    if ("error" in this.#outcome) throw this.#outcome.error;
    return this.#outcome.status;
  }

  /** Resolves when nothing is left to wait for, or the program has ended. */
  async #settled(): Promise<void> {
    while (!this.#outcome) {
      if (this.#loop.isAlive) this.#turning ??= this.#turn();
      const work = this.#sending ?? (this.#loop.isAlive ? this.#turning : this.context.awaitHost());
      if (!work) return;
      await new Promise<void>((resolve) => {
        this.#onEnd = resolve;
        work.then(resolve);
      });
    }
  }

  /** Stops the callback that is running, and lets the program go on without it. Says whether one was. */
  interrupt(): boolean {
    const { isolate } = this.context;
    if (!isolate.isBusy) return false;
    isolate.terminate(INTERRUPTED);
    return true;
  }

  /** Ends the program as `process.exit` does, but without its `exit` event. */
  exit(status: number): void {
    this.#end({ status });
  }

  /** Closes every timer, file and socket. Disposing of the isolate does this too. */
  dispose(): void {
    this.#end({ error: new Error("The runtime has been disposed") });
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  onDispose(action: () => void): void {
    if (this.#outcome) action();
    else this.#disposers.push(action);
  }

  send(channel: Channel, first?: unknown, second?: unknown, third?: unknown, fourth?: unknown): void {
    if (this.#outcome) return;
    const values = [channel, first, second, third, fourth];
    const options = this.#deadline === Infinity ? undefined : { limits: { wallMs: this.#timeLeft } };
    if (this.#isInterruptible || this.#sending || this.context.isolate.isBusy) {
      const sending = this.context
        .call(this.#dispatch, values, options)
        .then(this.#onReturned)
        .catch(this.#onStopped)
        .finally(() => {
          if (this.#sending === sending) this.#sending = undefined;
        });
      this.#sending = sending;
      return;
    }
    try {
      this.#onReturned(this.#dispatch.apply(undefined, values, options));
    } catch (error) {
      this.#onStopped(error);
    }
  }

  /** The deadline may pass between two callbacks, before its timer has had a turn. */
  get #timeLeft(): number {
    return Math.max(this.#deadline - performance.now(), 0);
  }

  readonly #onReturned = (wanted: unknown): void => {
    if (this.#outcome) return;
    this.#alarms.set(wanted as number);
    if (this.#loop.isAlive) this.#turning ??= this.#turn();
  };

  readonly #onStopped = (reason: unknown): void => {
    if (reason === INTERRUPTED) this.send(Channel.Recover);
    else this.#end({ error: reason });
  };

  async #turn(): Promise<void> {
    // The guest is still running, and about to give the loop its work.
    await undefined;
    try {
      while (this.#loop.isAlive) await this.#loop.run();
    } catch (error) {
      this.#end({ error });
    }
    this.#turning = undefined;
  }

  #end(outcome: Outcome): void {
    if (this.#outcome) return;
    this.#outcome = outcome;
    const { isolate } = this.context;
    const reason = "error" in outcome ? outcome.error : endedError(outcome.status);
    if (isolate.isBusy) isolate.terminate(reason);
    // They may be waiting for a timer or a socket.
    this.context.rejectWaiting(reason);
    for (const action of this.#disposers.splice(0)) action();
    // The last callbacks release what cancelled requests hold.
    this.loop.closeAll();
    this.#onEnd?.();
  }
}
