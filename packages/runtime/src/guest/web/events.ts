/** https://dom.spec.whatwg.org/#events, for targets that are in no tree. */

import { tagClasses } from "../names.ts";
import { nextTick, reportUncaught } from "../tasks.ts";

export type Handler = ((event: Event) => unknown) | { handleEvent(event: Event): unknown };

interface Listener {
  readonly handler: Handler;
  readonly capture: boolean;
  readonly once: boolean;
}

export type Options = boolean | { capture?: boolean; once?: boolean; signal?: EventTarget & { aborted: boolean } };

const AT_TARGET = 2;
const stopped = new WeakSet<Event>();
const captures = (options?: Options): boolean => Boolean(typeof options === "object" ? options?.capture : options);

export class Event {
  readonly type: string;
  readonly bubbles: boolean;
  readonly cancelable: boolean;
  readonly composed: boolean;
  readonly isTrusted = false;
  defaultPrevented = false;
  target: EventTarget | null = null;
  currentTarget: EventTarget | null = null;
  readonly timeStamp = performance.now();

  constructor(type: string, options?: EventInit) {
    this.type = `${type}`;
    this.bubbles = Boolean(options?.bubbles);
    this.cancelable = Boolean(options?.cancelable);
    this.composed = Boolean(options?.composed);
  }

  get eventPhase(): number {
    return this.currentTarget ? AT_TARGET : 0;
  }

  composedPath(): EventTarget[] {
    return this.currentTarget ? [this.currentTarget] : [];
  }

  preventDefault(): void {
    this.defaultPrevented = this.cancelable;
  }

  stopPropagation(): void {}

  stopImmediatePropagation(): void {
    stopped.add(this);
  }
}

/** For `events.getEventListeners`. */
export let handlersOf: (target: EventTarget, type: string) => Handler[];

export class EventTarget {
  readonly #listeners = new Map<string, Set<Listener>>();

  static {
    handlersOf = (target, type) => Array.from(target.#listeners.get(type) ?? [], ({ handler }) => handler);
  }

  addEventListener(type: string, handler: Handler | null, options?: Options): void {
    const { once = false, signal } = typeof options === "object" && options ? options : {};
    if (!handler || signal?.aborted || this.#find(type, handler, options)) return;
    const listeners = this.#listeners.get(type) ?? new Set();
    this.#listeners.set(type, listeners.add({ handler, capture: captures(options), once }));
    signal?.addEventListener("abort", () => this.removeEventListener(type, handler, options));
  }

  removeEventListener(type: string, handler: Handler | null, options?: Options): void {
    this.#listeners.get(type)?.delete(this.#find(type, handler, options)!);
  }

  dispatchEvent(event: Event): boolean {
    const listeners = this.#listeners.get(event.type) ?? new Set();
    event.target = event.currentTarget = this;
    for (const listener of [...listeners]) {
      if (!listeners.has(listener) || stopped.has(event)) continue;
      if (listener.once) listeners.delete(listener);
      try {
        const { handler } = listener;
        if (typeof handler === "function") handler.call(this, event);
        else handler.handleEvent(event);
      } catch (error) {
        nextTick(reportUncaught, error);
      }
    }
    event.currentTarget = null;
    stopped.delete(event);
    return !event.defaultPrevented;
  }

  #find(type: string, handler: Handler | null, options?: Options): Listener | undefined {
    for (const listener of this.#listeners.get(type) ?? []) {
      if (listener.handler === handler && listener.capture === captures(options)) return listener;
    }
    return undefined;
  }
}

/** Gives the targets of a class a property such as `onabort`, which holds one listener. */
export function defineEventHandler(Target: { prototype: EventTarget }, type: string): void {
  const handlers = new WeakMap<EventTarget, Handler | null>();
  function get(this: EventTarget): Handler | null {
    return handlers.get(this) ?? null;
  }
  function set(this: EventTarget, handler: Handler | null): void {
    this.removeEventListener(type, get.call(this));
    handlers.set(this, handler);
    this.addEventListener(type, handler);
  }
  Object.defineProperty(Target.prototype, `on${type}`, { get, set, configurable: true });
}

export class CustomEvent extends Event {
  readonly detail: unknown;

  constructor(type: string, options?: CustomEventInit) {
    super(type, options);
    this.detail = options?.detail ?? null;
  }
}

tagClasses({ CustomEvent, Event, EventTarget });
