/** How each of a proxy's internal methods begins. The target is read before the trap, which may revoke the proxy. */

import { JSProxy } from "@flatplane/layout";
import { type GuestValue, getField } from "../macros.ts";
import { typeError } from "../operations/errors.ts";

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

/** A trap's result breaks an invariant. */
export function violation(trap: string, problem: string): GuestValue {
  return typeError(`'${trap}' on proxy: ${problem}`);
}
