import { load } from "./host.ts";

/** Each global, by the module that exports it. */
const GLOBALS: Record<string, string[]> = {
  console: ["console"],
  tasks: ["queueMicrotask"],
  "node/process": ["process"],
  "node/buffer": ["Buffer"],
  "timers/timeouts": ["setTimeout", "clearTimeout", "setInterval", "clearInterval"],
  "timers/immediates": ["setImmediate", "clearImmediate"],
  "web/abort": ["AbortController", "AbortSignal"],
  "web/base64": ["atob", "btoa"],
  "web/blob": ["Blob"],
  "web/clone": ["structuredClone"],
  "web/crypto": ["crypto"],
  "web/events": ["Event", "EventTarget"],
  "web/exception": ["DOMException"],
  "web/fetch": ["fetch", "Request", "Response"],
  "web/headers": ["Headers"],
  "web/performance": ["performance"],
  "web/streams": ["ReadableStream", "WritableStream", "TransformStream"],
  "web/text": ["TextEncoder", "TextDecoder"],
  "web/url": ["URL", "URLSearchParams"],
};

const { defineProperty } = Reflect;
const global = globalThis;

/** Defines a property that turns into a plain one when it is first read or written. */
export function defineLazy(target: object, name: string, make: () => unknown, enumerable = false): void {
  const set = (value: unknown): unknown => {
    defineProperty(target, name, { __proto__: null, value, writable: true } as PropertyDescriptor);
    return value;
  };
  const get = (): unknown => set(make());
  defineProperty(target, name, { __proto__: null, get, set, enumerable, configurable: true } as PropertyDescriptor);
}

export function defineGlobals(wanted: string[] | undefined): void {
  for (const id in GLOBALS) {
    for (const name of GLOBALS[id]) {
      if (!wanted || wanted.includes(name)) defineLazy(global, name, () => load<Record<string, unknown>>(id)[name]);
    }
  }
  if (!wanted || wanted.includes("global")) defineLazy(global, "global", () => global);
}
