import EventEmitter from "events";
import { abortError, codedError } from "../errors.ts";
import { load } from "../host.ts";
import { restoreNames } from "../names.ts";
import { type Callback, nextTick } from "../tasks.ts";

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
const { apply } = Reflect;
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const CAPTURES = Symbol.for("flatplane.captureRejections");

function unhandled(value: unknown): unknown {
  if (value instanceof Error) return value;
  const shown = load<typeof import("../inspect.ts")>("inspect").inspect(value);
  return Object.assign(codedError(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${shown})`), { context: value });
}

function captureRejection(emitter: EventEmitter, result: unknown, name: string | symbol, values: unknown[]): void {
  if (!(result instanceof Promise) || name === "error" || !Reflect.get(emitter, CAPTURES)) return;
  const handler = Reflect.get(emitter, captureRejectionSymbol);
  result.catch((error) =>
    nextTick(() => (handler ? handler.call(emitter, error, name, ...values) : emitter.emit("error", error))),
  );
}

/** The package copies the arguments for every event, and knows nothing of `errorMonitor` or of rejections. */
prototype.emit = function emit(this: typeof prototype, name: string | symbol, ...values: unknown[]): boolean {
  if (name === "error" && this._events?.[errorMonitor]) this.emit(errorMonitor, ...values);
  const found = this._events?.[name];
  if (found === undefined) {
    if (name === "error") throw unhandled(values[0]);
    return false;
  }
  const listeners = typeof found === "function" ? undefined : found.slice();
  for (let at = 0; at < (listeners ? listeners.length : 1); at++) {
    const result = apply(listeners ? listeners[at] : (found as Callback), this, values);
    if (result !== undefined) captureRejection(this, result, name, values);
  }
  return true;
};

restoreNames({ EventEmitter });

export default Object.assign(EventEmitter, {
  captureRejectionSymbol,
  once,
  on,
  errorMonitor,
  getEventListeners: (source: Source, name: string) =>
    "listeners" in source
      ? source.listeners(name)
      : load<typeof import("../web/events.ts")>("web/events").handlersOf(source as never, name),
  getMaxListeners: (source: Source): number =>
    (source as EventEmitter).getMaxListeners?.() ?? EventEmitter.defaultMaxListeners,
  setMaxListeners(count: number, ...sources: Source[]): void {
    if (sources.length === 0) EventEmitter.defaultMaxListeners = count;
    for (const source of sources) (source as EventEmitter).setMaxListeners?.(count);
  },
  addAbortListener(signal: AbortSignal, listener: Callback): Disposable {
    if (signal.aborted) queueMicrotask(listener);
    return { [Symbol.dispose]: subscribe([[signal, "abort", listener]]) };
  },
});
