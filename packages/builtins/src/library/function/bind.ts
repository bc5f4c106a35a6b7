/** https://tc39.es/ecma262/#sec-bound-function-exotic-objects */

import { JSBoundFunction } from "@flatplane/layout";
import { bindEntry } from "../../kernel/bind.ts";
import { CallWithArray, ConstructWithArray, callee, fastEntry, type GuestValue, getField, kernel } from "../macros.ts";
import { defineReadOnly } from "../operations/define.ts";
import { typeError } from "../operations/errors.ts";
import { GetPrototypeOf, HasOwnProperty } from "../operations/internal-methods.ts";
import { appendAll, sliceList } from "../operations/lists.ts";

export const boundNamePrefix = "bound ";

/** The code of every bound function. */
export function callBound(...given: unknown[]): unknown {
  const target = getField(callee(), JSBoundFunction.target);
  let values = getField<unknown[]>(callee(), JSBoundFunction.boundArguments);
  if (values.length === 0) values = given;
  else if (given.length > 0) {
    values = sliceList(values);
    appendAll(values, given);
  }
  if (new.target === undefined) return CallWithArray(target, getField(callee(), JSBoundFunction.boundThis), values);
  return ConstructWithArray(target, new.target === callee() ? target : new.target, values);
}

/** https://tc39.es/ecma262/#sec-function.prototype.bind */
export function bind(this: GuestValue, receiver: unknown, ...values: unknown[]): unknown {
  fastEntry(bindEntry);
  if (typeof this !== "function") throw typeError("Bind must be called on a function");
  const bound = kernel.createBoundFunction(this, GetPrototypeOf(this), receiver, values);
  const length = HasOwnProperty(this, "length") ? this.length : 0;
  const left = typeof length === "number" ? kernel.integerOrInfinity(length) - values.length : 0;
  defineReadOnly(bound, "length", left > 0 ? left : 0);
  const name = this.name;
  defineReadOnly(bound, "name", typeof name === "string" ? boundNamePrefix + name : boundNamePrefix);
  return bound;
}
