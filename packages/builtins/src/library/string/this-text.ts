import { thisTextEntry } from "../../kernel/string/entries.ts";
import { fastEntry } from "../macros.ts";
import { typeError } from "../operations/errors.ts";

/** RequireObjectCoercible and then ToString, with which most of String.prototype's methods begin. */
export function thisText(receiver: unknown, method: string): string {
  fastEntry(thisTextEntry);
  requireReceiver(receiver, method);
  return `${receiver}`;
}

export function requireReceiver(receiver: unknown, method: string): void {
  if (receiver === undefined || receiver === null)
    throw typeError(`String.prototype.${method} called on null or undefined`);
}
