/** How each of a proxy's internal methods begins. The target is read before the trap, which may revoke the proxy. */

import { JSProxy } from "@flatplane/layout";
import { type GuestValue, getField } from "../macros.ts";
import { describe, typeError } from "../operations/errors.ts";

export function revokedMessage(trap: string): string {
  return `Cannot perform '${trap}' on a proxy that has been revoked`;
}

export function handlerOf(proxy: object, trap: string): GuestValue {
  const handler = getField(proxy, JSProxy.handler);
  if (handler === null) throw typeError(revokedMessage(trap));
  return handler;
}

export function targetOf(proxy: object): GuestValue {
  return getField(proxy, JSProxy.target);
}

/** Undefined when the handler has none. */
export function trapOf(handler: GuestValue, name: string): unknown {
  return checkTrap(handler[name]);
}

/** For the hottest traps, which read the handler at a site of their own. */
export function checkTrap(trap: unknown): unknown {
  if (trap === undefined || trap === null) return undefined;
  if (typeof trap !== "function") throw typeError(`${describe(trap)} is not a function`);
  return trap;
}

/** A trap's result breaks an invariant. */
export function violation(trap: string, problem: string): GuestValue {
  return typeError(`'${trap}' on proxy: ${problem}`);
}
