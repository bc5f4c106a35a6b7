import type { Context } from "../api/context.ts";
import { createFunction } from "./callbacks.ts";
import { type ObjectValue, Value } from "./values.ts";

export interface InterceptorInfo {
  readonly context: Context;
  /** The intercepted object, for its internal fields. Using its properties here does not intercept again. */
  readonly holder: ObjectValue;
}

/**
 * Sees each use of a string key, an index included. A callback that returns undefined lets the ordinary thing happen.
 */
export interface Interceptor {
  /** Gives the value. */
  get?(key: string, info: InterceptorInfo): unknown;
  /** Gives whether the store succeeded. */
  set?(key: string, value: Value, info: InterceptorInfo): boolean | undefined;
  /** By default, whether `get` gives a value. */
  has?(key: string, info: InterceptorInfo): boolean | undefined;
  delete?(key: string, info: InterceptorInfo): boolean | undefined;
  /** Keys to list beside the object's own. */
  keys?(info: InterceptorInfo): readonly string[] | undefined;
}

type Trap = (key: string, info: InterceptorInfo, value: Value) => unknown;

/** The handler of a proxy whose target is the ordinary object. */
export function createInterceptingHandler(context: Context, interceptor: Interceptor): ObjectValue {
  const handler = Value.from(context, null).derive("createObject") as ObjectValue;
  const has: Trap = (key, info) =>
    interceptor.has?.(key, info) ?? (interceptor.get?.(key, info) === undefined ? undefined : true);

  function addTrap(name: string, ordinary: Parameters<Value["derive"]>[0], trap: Trap): void {
    const callback = ({ args: [holder, ...rest] }: { args: readonly Value[] }): unknown => {
      const [key, value] = rest;
      const answer = key.isString() ? trap(key.value, { context, holder: holder as ObjectValue }, value) : undefined;
      return answer === undefined ? holder.derive(ordinary, ...rest) : answer;
    };
    handler.set(name, createFunction(context, callback));
  }

  addTrap("get", "reflectGet", (key, info) => interceptor.get?.(key, info));
  addTrap("set", "reflectSet", (key, info, value) => interceptor.set?.(key, value, info));
  addTrap("has", "has", has);
  addTrap("deleteProperty", "deleteProperty", (key, info) => interceptor.delete?.(key, info));
  addTrap("getOwnPropertyDescriptor", "getOwnPropertyDescriptor", (key, info, value) => {
    if (!has(key, info, value)) return undefined;
    return { value: interceptor.get?.(key, info), writable: true, enumerable: true, configurable: true };
  });
  const listKeys = ({ args: [holder] }: { args: readonly Value[] }): unknown =>
    holder.derive("ownKeysAnd", [...new Set(interceptor.keys?.({ context, holder: holder as ObjectValue }))]);
  handler.set("ownKeys", createFunction(context, listKeys));
  // The proxy of a frozen object could answer for no other key.
  handler.set(
    "preventExtensions",
    createFunction(context, () => false),
  );
  return handler;
}
