/** What the interpreter and the host call out to, beyond the specification's operations. */

import { createNamedError } from "../operations/errors.ts";

export function GetElementSlow(array: unknown[], index: number): unknown {
  return array[index];
}

export function ThrowNamedError(name: string, message: string): never {
  throw createNamedError(name, message);
}
