/** https://tc39.es/ecma262/#sec-proxy-constructor */

import { JSFunction, JSProxy, ShapeFlag, Type } from "@flatplane/layout";
import { ArrayPrototype } from "../intrinsics.ts";
import { Call, CallWithArray, ConstructWithArray, callee, getField, IsObject, kernel, setField } from "../macros.ts";
import { defineConstructor, defineGlobal, defineMethods, nameFunction } from "../operations/define.ts";
import { callersCounterpart, callersTypeError, describe, typeError } from "../operations/errors.ts";
import { requireNew } from "../operations/functions.ts";
import { registerExotic } from "../operations/internal-methods.ts";
import { getPrototypeOf, isExtensible, ownKeys, preventExtensions, setPrototypeOf } from "./object-traps.ts";
import { defineOwnProperty, get, getOwnProperty, has, remove, set } from "./property-traps.ts";
import { revokedMessage, targetOf } from "./traps.ts";

/** The code of every proxy that can be called. */
function callProxy(this: unknown, ...values: unknown[]): unknown {
  const constructs = new.target !== undefined;
  const handler = getField(callee(), JSProxy.handler);
  if (handler === null) throw callersTypeError(revokedMessage(constructs ? "construct" : "apply"));
  const target = targetOf(callee());
  const trap = constructs ? handler.construct : handler.apply;
  if (trap === undefined || trap === null) {
    return constructs ? ConstructWithArray(target, new.target, values) : CallWithArray(target, this, values);
  }
  if (typeof trap !== "function") throw callersTypeError(`${describe(trap)} is not a function`);
  const prototype = callersCounterpart(ArrayPrototype);
  if (prototype !== ArrayPrototype) kernel.changePrototype(values, prototype);
  if (!constructs) return Call(trap, handler, target, this, values);
  const result = Call(trap, handler, target, values, new.target);
  if (!IsObject(result))
    throw callersTypeError(`'construct' on proxy: trap returned non-object ('${describe(result)}')`);
  return result;
}

/** https://tc39.es/ecma262/#sec-proxycreate */
function ProxyCreate(target: unknown, handler: unknown): object {
  if (!IsObject(target) || !IsObject(handler))
    throw typeError("Cannot create proxy with a non-object as target or handler");
  let flags = typeof target === "function" ? ShapeFlag.Callable : 0;
  if (kernel.isConstructor(target)) flags |= ShapeFlag.Constructor;
  const proxy = kernel.createObjectOfType(null, Type.JSProxy, flags);
  setField(proxy, JSProxy.executable, getField(callProxy, JSFunction.executable));
  setField(proxy, JSProxy.environment, getField(callProxy, JSFunction.environment));
  setField(proxy, JSProxy.target, target);
  setField(proxy, JSProxy.handler, handler);
  return proxy;
}

function ProxyConstructor(target: unknown, handler: unknown): object {
  requireNew(new.target, "Proxy");
  return ProxyCreate(target, handler);
}

/** https://tc39.es/ecma262/#sec-proxy.revocable */
function revocable(target: unknown, handler: unknown): object {
  const proxy = ProxyCreate(target, handler);
  const revoke = (): void => {
    setField(proxy, JSProxy.handler, null);
    setField(proxy, JSProxy.target, null);
  };
  nameFunction(revoke, "");
  return { proxy, revoke };
}

registerExotic(Type.JSProxy, {
  getPrototypeOf,
  setPrototypeOf,
  isExtensible,
  preventExtensions,
  getOwnProperty,
  defineOwnProperty,
  has,
  get,
  set,
  delete: remove,
  ownKeys,
});
defineConstructor(ProxyConstructor, "Proxy", undefined);
defineGlobal("Proxy", ProxyConstructor);
defineMethods(ProxyConstructor, { revocable });
