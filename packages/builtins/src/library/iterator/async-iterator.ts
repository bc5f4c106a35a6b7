/** https://tc39.es/ecma262/#sec-asynciteratorprototype */

import { Symbols } from "@flatplane/layout";
import { AsyncIteratorPrototype } from "../intrinsics.ts";
import { Call } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { GetMethod } from "../operations/functions.ts";
import { awaitValue, NewPromise, RejectPromise, ResolvePromise } from "../promise/operations.ts";

/** https://tc39.es/ecma262/#sec-%asynciteratorprototype%-%symbol.asyncdispose% */
function asyncDispose(this: unknown): object {
  const promise = NewPromise();
  try {
    const close = GetMethod(this, "return");
    if (close === undefined) ResolvePromise(promise, undefined);
    else awaitValue(Call(close, this), (closed: object) => ResolvePromise(closed, undefined), RejectPromise, promise);
  } catch (error) {
    RejectPromise(promise, error);
  }
  return promise;
}

defineMethods(AsyncIteratorPrototype, {
  [Symbols.asyncIterator](this: unknown): unknown {
    return this;
  },
  [Symbols.asyncDispose]: asyncDispose,
});
