import { LeafError, leaves } from "@flatplane/builtins";
import type { Linkage } from "@flatplane/interpreter";
import { Library, UNDEFINED, type Value } from "@flatplane/layout";
import * as exits from "../exits/index.ts";
import type { Engine } from "./engine.ts";
import { type LeafValue, Refusal } from "./values.ts";

/** No exit or leaf takes more than four values, and naming them spares every call its arrays. */
export type Exit = (engine: Engine, first: Value, second: Value, third: Value, fourth: Value) => Value;

function asExit(leaf: (...values: LeafValue[]) => LeafValue): Exit {
  return ({ values, limits }, first, second, third, fourth) =>
    values.write(leaf.call(limits, values.read(first), values.read(second), values.read(third), values.read(fourth)));
}

const resolved = new WeakMap<Linkage, Exit[]>();

/** CallHost's targets, in the linker's order. */
export function hostFunctionsOf(linkage: Linkage): readonly Exit[] {
  const named: Record<string, Exit | undefined> = exits;
  const find = (name: string): Exit => named[name] ?? asExit(Reflect.get(leaves, name));
  if (!resolved.has(linkage)) resolved.set(linkage, linkage.hostFunctions.map(find));
  return resolved.get(linkage)!;
}

/** Turns what host code threw into the sentinel that tells the kernel. Anything else is a fault of the engine. */
export function sentinelFor(engine: Engine, error: unknown): Value {
  if (error instanceof Refusal) return error.sentinel;
  if (!(error instanceof LeafError)) throw error;
  try {
    const [name, message] = [engine.values.string(error.guestName), engine.values.string(error.message)];
    return engine.kernel.callLibrary(Library.ThrowNamedError, name, message, UNDEFINED, UNDEFINED, UNDEFINED);
  } catch (refusal) {
    return sentinelFor(engine, refusal);
  }
}
