/** What the interpreter calls when a call, a `new` or a variable cannot be used as it is. */

import { ObjectPrototype } from "../intrinsics.ts";
import { host, kernel } from "../macros.ts";
import {
  describe,
  describeQuoted,
  peekText,
  rangeError,
  referenceError,
  shorten,
  typeError,
  typeErrorOf,
} from "./errors.ts";
import { OrdinaryCreateFromConstructor } from "./functions.ts";

/** `new`, where reading `newTarget.prototype` may run guest code. */
export function ConstructSlow(target: unknown, newTarget: unknown, values: unknown[]): unknown {
  const receiver = OrdinaryCreateFromConstructor(newTarget, ObjectPrototype);
  return kernel.constructWithReceiver(target, newTarget, receiver, values);
}

/** The expression that the guest's current instruction acts on, or else its value. */
export function describeCulprit(value: unknown): string {
  const text = host.culpritText();
  return text === undefined ? describeQuoted(value) : shorten(text);
}

export function ThrowNotCallable(value: unknown): never {
  throw typeError(`${describeCulprit(value)} is not a function`);
}

export function ThrowNotConstructor(value: unknown): never {
  throw typeError(`${describeCulprit(value)} is not a constructor`);
}

export function ThrowClassCall(target: object): never {
  const name = peekText(target, "name");
  throw typeErrorOf(target, `Class constructor${name ? ` ${name}` : "s"} cannot be invoked without 'new'`);
}

export function ThrowUninitialized(name: string): never {
  if (name === "this") {
    throw referenceError(
      "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
    );
  }
  throw referenceError(`Cannot access '${describe(name)}' before initialization`);
}

export function ThrowStackOverflow(): never {
  throw rangeError("Maximum call stack size exceeded");
}

export function ThrowInvalidStringLength(): never {
  throw rangeError("Invalid string length");
}
