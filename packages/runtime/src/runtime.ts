import { type Backend, browserBackend, EventLoop, type TcpSocket, type TraceEvent } from "@flatplane/event-loop";
import {
  borrowing,
  Context,
  type HostFunction,
  LimitError,
  type Reference,
  RUNTIME_SCRIPT_PREFIX,
} from "@flatplane/isolate";
import { GUEST_MODULES } from "../generated/guest.ts";
import { Alarms } from "./alarms.ts";
import { codedError, type Host } from "./binding.ts";
import { coreBinding, type Ending, type Output } from "./bindings/core.ts";
import { fetchBinding } from "./bindings/fetch.ts";
import type { Bindings } from "./bindings/index.ts";
import { intlBinding } from "./bindings/intl.ts";
import { dnsBinding, netBinding } from "./bindings/net.ts";
import { type ProcessOptions, processBinding } from "./bindings/process.ts";
import { textBinding } from "./bindings/text.ts";
import { timersBinding } from "./bindings/timers.ts";
import { urlBinding } from "./bindings/url.ts";
import { consoleOutput } from "./console-output.ts";
import { type Grants, Permissions, requireGrants } from "./permissions.ts";
import { Channel, type Start } from "./protocol.ts";
import { type Bounds, HandleTable, Quota, requireAmount, resolveBounds } from "./quota.ts";

export type BindingMakers = { [Name in keyof Bindings]?: (host: Host) => Bindings[Name] };

export interface RuntimeOptions {
  /** The globals to define, such as `["console", "setTimeout"]`. By default, all of them. */
  readonly globals?: readonly string[];
  readonly permissions?: Grants;
  readonly bounds?: Partial<Bounds>;
  /** By default, whole lines go to the host's console. */
  readonly output?: Output;
  readonly process?: ProcessOptions;
  readonly backend?: Backend;
  /** Bindings to add, or to use in place of the runtime's own. */
  readonly bindings?: BindingMakers;
  /** For the whole run, waiting included. The isolate's own limits apply to each callback. */
  readonly timeoutMs?: number;
  readonly ignoresRejections?: boolean;
  /** Lets the host's event loop turn during every callback, so that `interrupt` can be called. Callbacks cost more. */
  readonly interruptible?: boolean;
  readonly trace?: (event: TraceEvent) => void;
}

type Outcome = { status: number } | { error: unknown; status?: number };

const IDLE_SLICE_MS = 4;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Reasons for stopping the guest that the runtime has already acted on. */
const ENDED = Symbol("ended");
const INTERRUPTED = Symbol("interrupted");

/** Joins a context to an event loop, and gives it Node's globals and modules. */
export class Runtime implements Host {
  readonly context: Context;
  readonly permissions: Permissions;
  readonly quota: Quota;
  readonly sockets: HandleTable<TcpSocket>;
  readonly #options: RuntimeOptions;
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
    const { isolate } = context;
    const { backend = browserBackend(), timeoutMs = Infinity, trace } = options;
    this.context = context;
    this.permissions = new Permissions(requireGrants(options.permissions ?? {}));
    this.quota = new Quota(resolveBounds(options.bounds));
    this.sockets = new HandleTable(this.quota);
    this.#options = options;
    this.#deadline = performance.now() + requireAmount("timeoutMs", timeoutMs);
    this.#loop = new EventLoop(backend, {
      trace,
      beforeWait: (timeout) => isolate.idle(Math.min(timeout, IDLE_SLICE_MS)),
    });
    this.#alarms = new Alarms(this.#loop, (channel, now) => this.send(channel, now));
    this.#dispatch = this.#boot(backend);
    this.onDispose(isolate.on("dispose", () => this.dispose()));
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
    if (start) this.start(start);
    while (!this.#outcome) {
      await this.#settled();
      this.send(Channel.BeforeExit);
      await this.#sending;
      if (this.#loop.isAlive) continue;
      this.send(Channel.Exit);
      await this.#sending;
      this.#end({ status: 0 });
    }
    if ("error" in this.#outcome) throw this.#outcome.error;
    return this.#outcome.status;
  }

  /** Resolves when nothing is left to wait for, or the program has ended. */
  async #settled(): Promise<void> {
    while (!this.#outcome && (this.#sending || this.#loop.isAlive)) {
      this.#turning ??= this.#turn();
      await new Promise<void>((resolve) => {
        this.#onEnd = resolve;
        (this.#sending ?? this.#turning)!.then(resolve);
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
    const options =
      this.#deadline === Infinity ? undefined : { limits: { wallMs: this.#deadline - performance.now() } };
    if (this.#options.interruptible || this.#sending || this.context.isolate.isBusy) {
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

  readonly #onReturned = (wanted: unknown): void => {
    if (this.#outcome) return;
    this.#alarms.set(wanted as number);
    if (this.#loop.isAlive) this.#turning ??= this.#turn();
  };

  readonly #onStopped = (reason: unknown): void => {
    if (reason === INTERRUPTED) this.send(Channel.Recover);
    else if (reason !== ENDED) this.#end({ error: reason });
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
    if (isolate.isBusy) isolate.terminate("error" in outcome ? outcome.error : ENDED);
    for (const action of this.#disposers.splice(0)) action();
    // The last callbacks release what cancelled requests hold.
    this.loop.closeAll();
    this.#onEnd?.();
  }

  #boot(backend: Backend): Reference {
    const { context } = this;
    const { output = consoleOutput(this), process = {}, globals, ignoresRejections = false, bindings } = this.#options;
    const ending: Ending = {
      exit: (status) => this.exit(status),
      fail: (error, status) => this.#end({ error, status }),
    };
    const makers: BindingMakers = {
      core: () => coreBinding(this, { backend, output, ending, ignoresRejections }),
      process: () => processBinding(this, process),
      timers: timersBinding,
      text: textBinding,
      intl: intlBinding,
      url: urlBinding,
      fetch: fetchBinding,
      net: netBinding,
      dns: dnsBinding,
      ...bindings,
    };
    const bind = (name: keyof Bindings): object => {
      const made = Object.hasOwn(makers, name) ? makers[name]?.(this) : undefined;
      if (!made) throw codedError("ENOSYS", `This runtime has no ${name}`);
      return Object.fromEntries(Object.entries(made).map(([key, action]) => [key, borrowing(this.#whileOpen(action))]));
    };
    const compile = (id: string): Reference => {
      const [source, codeCache] = GUEST_MODULES[id]();
      return context.compileFunction(source, {
        filename: RUNTIME_SCRIPT_PREFIX + id,
        parameters: ["require"],
        codeCache,
      });
    };
    const internals = context.createInternals();
    const { boot } = compile("boot").call() as { boot(...values: unknown[]): void };
    boot(internals, compile, bind, globals, makers.modules !== undefined);
    return internals.getRef("dispatch");
  }

  #whileOpen(action: HostFunction): HostFunction {
    return (...values) => {
      if (this.#outcome) throw new Error("The program has ended");
      return action(...values);
    };
  }
}
