/** https://tc39.es/ecma262/#sec-disposablestack-objects and https://tc39.es/ecma262/#sec-asyncdisposablestack-objects */

import { JSRecordHolder, Symbols, Type } from "@flatplane/layout";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, type GuestValue, getField, hasType, hole, kernel, setField } from "../macros.ts";
import {
  defineConstructor,
  defineGetters,
  defineGlobal,
  defineHidden,
  defineMethods,
  defineToStringTag,
} from "../operations/define.ts";
import { incompatibleReceiver, referenceError } from "../operations/errors.ts";
import { GetPrototypeFromConstructor, requireCallable, requireNew } from "../operations/functions.ts";
import { awaitValue, NewPromise, RejectPromise, ResolvePromise } from "../promise/operations.ts";
import {
  addCallback,
  addResource,
  continueDisposal,
  createDisposal,
  type Disposal,
  recordFailure,
} from "./resources.ts";

const DisposableStackPrototype = OrdinaryObjectCreate(ObjectPrototype);
const AsyncDisposableStackPrototype = OrdinaryObjectCreate(ObjectPrototype);

function stackName(isAsync: boolean): string {
  return isAsync ? "AsyncDisposableStack" : "DisposableStack";
}

/** A stack's record is its Disposal, and undefined once it is disposed. */
function disposalOf(stack: unknown, isAsync: boolean, method: string): Disposal | undefined {
  if (isAsync ? hasType(stack, Type.JSAsyncDisposableStack) : hasType(stack, Type.JSDisposableStack)) {
    return getField(stack, JSRecordHolder.record);
  }
  throw incompatibleReceiver(`${stackName(isAsync)}.prototype.${method}`, stack);
}

function takeDisposal(stack: unknown, isAsync: boolean, method: string): Disposal | undefined {
  const disposal = disposalOf(stack, isAsync, method);
  setField(stack, JSRecordHolder.record, undefined);
  return disposal;
}

function dispose(this: unknown): void {
  const disposal = takeDisposal(this, false, "dispose");
  if (disposal !== undefined) continueDisposal(disposal);
}

interface AsyncDisposal {
  readonly disposal: Disposal;
  readonly promise: object;
}

function disposeAsync(this: unknown): unknown {
  const promise = NewPromise();
  try {
    disposeNext({ disposal: takeDisposal(this, true, "disposeAsync") ?? createDisposal(), promise });
  } catch (error) {
    RejectPromise(promise, error);
  }
  return promise;
}

function disposeNext(task: AsyncDisposal): void {
  for (;;) {
    let awaited: unknown;
    try {
      awaited = continueDisposal(task.disposal);
    } catch (error) {
      RejectPromise(task.promise, error);
      return;
    }
    try {
      if (awaited === hole()) ResolvePromise(task.promise, undefined);
      else awaitValue(awaited, disposeNext, disposeAfterFailure, task);
      return;
    } catch (error) {
      recordFailure(task.disposal, error);
    }
  }
}

function disposeAfterFailure(task: AsyncDisposal, error: unknown): void {
  recordFailure(task.disposal, error);
  disposeNext(task);
}

function defineStack(prototype: GuestValue, isAsync: boolean): void {
  const name = stackName(isAsync);

  function create(inherited: object, disposal: Disposal): unknown {
    const stack = kernel.createObjectOfType(
      inherited,
      isAsync ? Type.JSAsyncDisposableStack : Type.JSDisposableStack,
      0,
    );
    setField(stack, JSRecordHolder.record, disposal);
    return stack;
  }

  function openDisposal(stack: unknown, method: string): Disposal {
    const disposal = disposalOf(stack, isAsync, method);
    if (disposal !== undefined) return disposal;
    throw referenceError(`Cannot call ${name}.prototype.${method} on an already-disposed ${name}`);
  }

  function construct(): unknown {
    requireNew(new.target, name);
    return create(GetPrototypeFromConstructor(new.target, prototype), createDisposal());
  }

  function use(this: unknown, value: unknown): unknown {
    addResource(openDisposal(this, "use"), value, isAsync);
    return value;
  }

  function adopt(this: unknown, value: unknown, onDispose: unknown): unknown {
    const disposal = openDisposal(this, "adopt");
    requireCallable(onDispose);
    addCallback(disposal, () => Call(onDispose, undefined, value), isAsync);
    return value;
  }

  function defer(this: unknown, onDispose: unknown): void {
    const disposal = openDisposal(this, "defer");
    requireCallable(onDispose);
    addCallback(disposal, onDispose, isAsync);
  }

  function move(this: unknown): unknown {
    const moved = create(prototype, openDisposal(this, "move"));
    setField(this, JSRecordHolder.record, undefined);
    return moved;
  }

  function disposed(this: unknown): boolean {
    return disposalOf(this, isAsync, "disposed") === undefined;
  }

  defineConstructor(construct, name, prototype);
  defineMethods(prototype, { use, adopt, defer, move });
  defineGetters(prototype, { disposed });
  defineToStringTag(prototype, name);
  defineGlobal(name, construct);
}

defineStack(DisposableStackPrototype, false);
defineMethods(DisposableStackPrototype, { dispose });
defineHidden(DisposableStackPrototype, Symbols.dispose, dispose);

defineStack(AsyncDisposableStackPrototype, true);
defineMethods(AsyncDisposableStackPrototype, { disposeAsync });
defineHidden(AsyncDisposableStackPrototype, Symbols.asyncDispose, disposeAsync);
