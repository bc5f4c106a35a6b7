import EventEmitter from "events";
import { abortError } from "../errors.ts";
import type { Callback } from "../tasks.ts";

/** What Node has gained since the package was cut from it. */

type Source = EventEmitter | EventTarget;

const errorMonitor = Symbol("events.errorMonitor");
const isEmitter = (source: Source): source is EventEmitter => typeof (source as EventEmitter).on === "function";

/** Adds listeners, and gives a function that removes them all. */
function subscribe(listeners: [Source | undefined | false, string, Callback][]): () => void {
  const each = (emitterMethod: "on" | "removeListener", targetMethod: "addEventListener" | "removeEventListener") => {
    for (const [source, name, listener] of listeners) {
      if (!source) continue;
      if (isEmitter(source)) source[emitterMethod](name, listener);
      else source[targetMethod](name, listener);
    }
  };
  each("on", "addEventListener");
  return () => each("removeListener", "removeEventListener");
}

function once(source: Source, name: string, { signal }: { signal?: AbortSignal } = {}): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(abortError(signal));
    const settle = (action: Callback, value: unknown): void => {
      stop();
      action(value);
    };
    const stop = subscribe([
      [source, name, (...values) => settle(resolve, values)],
      [name !== "error" && isEmitter(source) && source, "error", (error) => settle(reject, error)],
      [signal, "abort", () => settle(reject, abortError(signal!))],
    ]);
  });
}

function on(source: Source, name: string, { signal, close = [] }: { signal?: AbortSignal; close?: string[] } = {}) {
  if (signal?.aborted) throw abortError(signal);
  const queued: unknown[][] = [];
  let ending: { error?: unknown } | undefined;
  let wake = (): void => {};
  const end = (how: { error?: unknown }): void => {
    ending ??= how;
    stop();
    wake();
  };
  const take = (...values: unknown[]): void => {
    queued.push(values);
    wake();
  };
  const stop = subscribe([
    [source, name, take],
    [name !== "error" && isEmitter(source) && source, "error", (error) => end({ error })],
    [signal, "abort", () => end({ error: abortError(signal!) })],
    ...close.map((event): [Source, string, Callback] => [source, event, () => end({})]),
  ]);
  async function* events() {
    try {
      while (queued.length > 0 || !ending) {
        if (queued.length > 0) yield queued.shift()!;
        else {
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        }
      }
      if ("error" in ending) throw ending.error;
    } finally {
      stop();
    }
  }
  return events();
}

const prototype = EventEmitter.prototype as EventEmitter & { _events?: Record<PropertyKey, Callback | Callback[]> };
const { emit: emitInFull } = prototype;
const { apply } = Reflect;

/** The package copies the arguments and the listeners for every event, and knows nothing of `errorMonitor`. */
prototype.emit = function emit(this: typeof prototype, name: string | symbol, ...values: unknown[]): boolean {
  const listener = this._events?.[name];
  if (name === "error") this.emit(errorMonitor, ...values);
  else if (listener === undefined) return false;
  if (typeof listener !== "function") return emitInFull.call(this, name, ...values);
  apply(listener, this, values);
  return true;
};

export default Object.assign(EventEmitter, {
  once,
  on,
  errorMonitor,
  getEventListeners: (emitter: EventEmitter, name: string) => emitter.listeners(name),
  getMaxListeners: (emitter: EventEmitter) => emitter.getMaxListeners(),
  setMaxListeners(count: number, ...sources: Source[]): void {
    if (sources.length === 0) EventEmitter.defaultMaxListeners = count;
    for (const source of sources) if (isEmitter(source)) source.setMaxListeners(count);
  },
  addAbortListener(signal: AbortSignal, listener: Callback): Disposable {
    if (signal.aborted) queueMicrotask(listener);
    return { [Symbol.dispose]: subscribe([[signal, "abort", listener]]) };
  },
});
