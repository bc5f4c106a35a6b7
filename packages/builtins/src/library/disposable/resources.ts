/** What `using` and the disposable stacks share. https://tc39.es/ecma262/#sec-operations-on-disposable-objects */

import { Symbols } from "@flatplane/layout";
import { createSuppressedError } from "../error/error.ts";
import { Call, type GuestValue, hole, IsObject } from "../macros.ts";
import { typeError } from "../operations/errors.ts";
import { GetMethod } from "../operations/functions.ts";
import { append, removeLast } from "../operations/lists.ts";
import { NewPromise, RejectPromise, ResolvePromise } from "../promise/operations.ts";

interface Resource {
  readonly value: unknown;
  /** Undefined for `await using x = null`, which only awaits. */
  readonly method: unknown;
  readonly isAsync: boolean;
}

/** A DisposeCapability, and the state of DisposeResources. */
export interface Disposal {
  readonly resources: Resource[];
  failed: boolean;
  error: unknown;
  needsAwait: boolean;
  hasAwaited: boolean;
}

export function createDisposal(): Disposal {
  return { resources: [], failed: false, error: undefined, needsAwait: false, hasAwaited: false };
}

/** https://tc39.es/ecma262/#sec-getdisposemethod */
function GetDisposeMethod(value: object, isAsync: boolean): unknown {
  const method = GetMethod(value, isAsync ? Symbols.asyncDispose : Symbols.dispose);
  if (method !== undefined || !isAsync) return method;
  const synchronous = GetMethod(value, Symbols.dispose);
  if (synchronous === undefined) return undefined;
  return (): unknown => {
    const promise = NewPromise();
    try {
      Call(synchronous, value);
      ResolvePromise(promise, undefined);
    } catch (error) {
      RejectPromise(promise, error);
    }
    return promise;
  };
}

/** https://tc39.es/ecma262/#sec-adddisposableresource */
export function addResource(disposal: Disposal, value: unknown, isAsync: boolean): void {
  if (value === undefined || value === null) {
    if (isAsync) addCallback(disposal, undefined, true);
    return;
  }
  if (!IsObject(value)) throw typeError("An object is expected with `using` declarations");
  const method = GetDisposeMethod(value, isAsync);
  if (method === undefined) throw typeError(`Symbol(Symbol.${isAsync ? "asyncDispose" : "dispose"}) is not a function`);
  append(disposal.resources, { value, method, isAsync });
}

export function addCallback(disposal: Disposal, method: unknown, isAsync: boolean): void {
  append(disposal.resources, { value: undefined, method, isAsync });
}

/** For what the body threw, and for an awaited value that was rejected. */
export function recordFailure(disposal: Disposal, error: unknown): void {
  disposal.error = disposal.failed ? createSuppressedError(error, disposal.error) : error;
  disposal.failed = true;
}

/**
 * Disposes until something must be awaited, and gives that; call it again afterwards. At the end it gives the hole,
 * or throws if anything failed. https://tc39.es/ecma262/#sec-disposeresources
 */
export function continueDisposal(disposal: Disposal): GuestValue {
  const { resources } = disposal;
  for (;;) {
    const beforeAsync = resources.length > 0 && resources[resources.length - 1].isAsync;
    if (disposal.needsAwait && !disposal.hasAwaited && !beforeAsync) {
      disposal.needsAwait = false;
      return undefined;
    }
    if (resources.length === 0) break;
    const { value, method, isAsync } = removeLast(resources);
    if (method === undefined) {
      disposal.needsAwait = true;
      continue;
    }
    try {
      const result = Call(method, value);
      if (!isAsync) continue;
      disposal.hasAwaited = true;
      return result;
    } catch (error) {
      recordFailure(disposal, error);
    }
  }
  if (disposal.failed) throw disposal.error;
  return hole();
}
