import { GLOBALS } from "../protocol.ts";
import { load } from "./host.ts";

const { defineProperty } = Reflect;
const global = globalThis;

/** Defines a property that turns into a plain one when it is first read or written. */
export function defineLazy(target: object, name: string, make: () => unknown, enumerable = false): void {
  function settle(holder: object, value: unknown): unknown {
    defineProperty(holder, name, {
      __proto__: null,
      value,
      writable: true,
      enumerable,
      configurable: true,
    } as PropertyDescriptor);
    return value;
  }
  const get = (): unknown => settle(target, make());
  // A copy of the target's descriptors, or an heir, gets a property of its own.
  function set(this: object, value: unknown): void {
    settle(this, value);
  }
  defineProperty(target, name, { __proto__: null, get, set, enumerable, configurable: true } as PropertyDescriptor);
}

export function defineGlobals(wanted: string[] | undefined): void {
  const unknown = wanted?.find((name) => name !== "global" && !Object.values(GLOBALS).flat().includes(name));
  if (unknown !== undefined) throw new RangeError(`The runtime has no global named ${unknown}`);
  for (const id in GLOBALS) {
    for (const name of GLOBALS[id]) {
      if (!wanted || wanted.includes(name)) defineLazy(global, name, () => load<Record<string, unknown>>(id)[name]);
    }
  }
  if (!wanted || wanted.includes("global")) defineLazy(global, "global", () => global);
}
