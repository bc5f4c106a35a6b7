import { type Value as RawValue, UNDEFINED } from "@flatplane/layout";
import type { Context } from "../api/context.ts";
import type { Isolate } from "../api/isolate.ts";
import { copyIn } from "../boundary/copy-in.ts";
import { HandleScope, Local } from "./handle-scope.ts";
import { type FunctionValue, localFor, runForLocal, type Value } from "./values.ts";

/** What a template's callback is told. It runs in a HandleScope of its own, inside its context. */
export interface CallInfo<Receiver = Value> {
  readonly isolate: Isolate;
  readonly context: Context;
  readonly this: Receiver;
  readonly args: readonly Value[];
  /** Undefined unless it was called by `new`. */
  readonly newTarget: Value | undefined;
}

/** It returns a Local, or host data to copy. It may throw either. */
export type FunctionCallback<Receiver = Value> = (info: CallInfo<Receiver>) => unknown;

export function createFunction(
  context: Context,
  callback: FunctionCallback,
  { name = "", length = 0, constructs = false } = {},
): FunctionValue {
  const { boundary, isolate } = context;
  const invoke = (receiver: RawValue, values: RawValue, newTarget: RawValue): RawValue =>
    HandleScope.run(isolate, () => {
      const info = {
        isolate,
        context,
        this: localFor(boundary, receiver),
        args: boundary.engine.values.readArray(values).map((value) => localFor(boundary, value)),
        newTarget: newTarget === UNDEFINED ? undefined : localFor(boundary, newTarget),
      };
      try {
        return copyIn(
          boundary,
          context.enter(() => callback(info)),
        );
      } catch (error) {
        // While its scope is still open.
        if (error instanceof Local) return boundary.engine.kernel.throwValue(boundary.valueOf(error.held));
        throw error;
      }
    });
  const create = () => boundary.hostFunctions.create({ invoke }, name, length, constructs);
  return runForLocal(boundary, context.realm, create) as FunctionValue;
}
