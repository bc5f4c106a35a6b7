import { invalidType } from "../errors.ts";
import { type Callback, nextTick, reportUncaught, requireFunction } from "../tasks.ts";
import type { AsyncLocalStorage } from "./async_hooks.ts";

type Name = string | symbol;

const channels = new Map<Name, Channel>();

/** A subscriber's error must not reach the code that is observed. */
function guarded(action: Callback, ...values: unknown[]): unknown {
  try {
    return action(...values);
  } catch (error) {
    return nextTick(reportUncaught, error);
  }
}

class Channel {
  #subscribers: Callback[] = [];
  readonly #stores = new Map<AsyncLocalStorage, Callback>();

  constructor(readonly name: Name) {
    channels.set(name, this);
  }

  get hasSubscribers(): boolean {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  subscribe(subscriber: Callback): void {
    requireFunction(subscriber, "subscription");
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber: Callback): boolean {
    const at = this.#subscribers.indexOf(subscriber);
    if (at >= 0) this.#subscribers = this.#subscribers.toSpliced(at, 1);
    return at >= 0;
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) guarded(subscriber, message, this.name);
  }

  bindStore(storage: AsyncLocalStorage, transform: Callback = (message) => message): void {
    this.#stores.set(storage, transform);
  }

  unbindStore(storage: AsyncLocalStorage): boolean {
    return this.#stores.delete(storage);
  }

  runStores(message: unknown, action: Callback, receiver?: unknown, ...values: unknown[]): unknown {
    let run = (): unknown => {
      this.publish(message);
      return Reflect.apply(action, receiver, values);
    };
    for (const [storage, transform] of this.#stores) {
      const inner = run;
      run = () => storage.run(guarded(transform, message), inner);
    }
    return run();
  }
}

function channel(name: Name): Channel {
  if (typeof name !== "string" && typeof name !== "symbol") throw invalidType("channel", "string or symbol", name);
  return channels.get(name) ?? new Channel(name);
}

const EVENTS = ["start", "end", "asyncStart", "asyncEnd", "error"] as const;
type ByEvent<Item> = Record<(typeof EVENTS)[number], Item>;
type Trace = { result?: unknown; error?: unknown };

class TracingChannel implements ByEvent<Channel> {
  declare readonly start: Channel;
  declare readonly end: Channel;
  declare readonly asyncStart: Channel;
  declare readonly asyncEnd: Channel;
  declare readonly error: Channel;

  constructor(given: string | ByEvent<Channel>) {
    for (const event of EVENTS) {
      const value = typeof given === "string" ? channel(`tracing:${given}:${event}`) : given[event];
      Object.defineProperty(this, event, { value });
    }
  }

  get hasSubscribers(): boolean {
    return EVENTS.some((event) => this[event].hasSubscribers);
  }

  subscribe(handlers: Partial<ByEvent<Callback>>): void {
    for (const event of EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
  }

  unsubscribe(handlers: Partial<ByEvent<Callback>>): boolean {
    return EVENTS.map((event) => !handlers[event] || this[event].unsubscribe(handlers[event])).every(Boolean);
  }

  traceSync(action: Callback, trace: Trace = {}, receiver?: unknown, ...values: unknown[]): unknown {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, values);
    return this.#begin(trace, () => {
      trace.result = Reflect.apply(action, receiver, values);
      return trace.result;
    });
  }

  tracePromise(action: Callback, trace: Trace = {}, receiver?: unknown, ...values: unknown[]): unknown {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, values);
    const onResult = (result: unknown) => this.#resume(Object.assign(trace, { result }), () => result);
    const onError = (error: unknown) => this.#resume(this.#fail(trace, error), () => Promise.reject(error));
    return this.#begin(trace, () => Promise.resolve(Reflect.apply(action, receiver, values)).then(onResult, onError));
  }

  traceCallback(action: Callback, position = -1, trace: Trace = {}, receiver?: unknown, ...values: unknown[]): unknown {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, values);
    const callback = values.at(position);
    requireFunction(callback);
    const tracing = this;
    function traced(this: unknown, ...outcome: unknown[]): unknown {
      if (outcome[0]) tracing.#fail(trace, outcome[0]);
      else trace.result = outcome[1];
      return tracing.#resume(trace, () => Reflect.apply(callback as Callback, this, outcome));
    }
    return this.#begin(trace, () => Reflect.apply(action, receiver, values.with(position, traced)));
  }

  #fail(trace: Trace, error: unknown): Trace {
    trace.error = error;
    this.error.publish(trace);
    return trace;
  }

  #begin(trace: Trace, action: () => unknown): unknown {
    return this.start.runStores(trace, () => {
      try {
        return action();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.end.publish(trace);
      }
    });
  }

  #resume(trace: Trace, action: () => unknown): unknown {
    return this.asyncStart.runStores(trace, () => {
      try {
        return action();
      } finally {
        this.asyncEnd.publish(trace);
      }
    });
  }
}

export default {
  Channel,
  channel,
  hasSubscribers: (name: Name): boolean => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (name: Name, subscriber: Callback): void => channel(name).subscribe(subscriber),
  unsubscribe: (name: Name, subscriber: Callback): boolean => channel(name).unsubscribe(subscriber),
  tracingChannel: (given: string | ByEvent<Channel>) => new TracingChannel(given),
};
