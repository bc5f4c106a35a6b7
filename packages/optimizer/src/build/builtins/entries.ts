/** Calls of built-ins that have a fast entry: as a few nodes where there is a reducer, or else straight to the entry. */

import type { KernelSignature } from "@flatplane/interpreter";
import { Library, MAX_ENTRY_ARGUMENTS, MISS, type Value } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { kernelFunction } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import type { Builder } from "../builder.ts";
import type { Invocation } from "../calls.ts";
import type { Arm } from "../flow.ts";
import { ARRAYS } from "./arrays.ts";
import { CONVERSIONS } from "./conversions.ts";
import { effectsOf } from "./effects.ts";
import { FUNCTIONS } from "./functions.ts";
import { MATH } from "./math.ts";
import type { Reducers } from "./reducer.ts";
import { STRINGS } from "./strings.ts";

const BUILT_IN_NEXTS = [
  Library.ArrayIteratorNext,
  Library.MapIteratorNext,
  Library.SetIteratorNext,
  Library.StringIteratorNext,
];

const AFTER_ENTRY = kernelFunction("afterEntry", "tttittt>t");

const REDUCERS: Reducers = { ...MATH, ...STRINGS, ...ARRAYS, ...CONVERSIONS, ...FUNCTIONS };

function callEntry(
  b: Builder,
  call: Invocation,
  index: number,
  signature: KernelSignature,
  isEnough: boolean,
  body: Arm,
): Node | null {
  const { name, parameters } = signature;
  const values = Array.from({ length: MAX_ENTRY_ARGUMENTS }, (_, at) => call.values[at] ?? b.graph.undefined);
  const count = b.number(call.values.length);
  const inputs = [call.receiver, ...values, count];
  const options = { writes: effectsOf(name) };
  const isDirect = parameters.every((type, at) => type === (at === inputs.length - 1 ? "i32" : "Value"));
  const entry = isDirect
    ? kernelFunction(name, `${"tttti".slice(0, parameters.length)}>t`, options)
    : kernelFunction("callEntry", "itttti>t", options);
  const passed = isDirect ? inputs.slice(0, parameters.length) : [b.number(index), ...inputs];
  if (isEnough && !b.failed("slow")) return b.tryKernel(entry, ...passed);
  const result = b.kernel(entry, ...passed);
  // The sentinel must be dead by the time of any call, so the arms that use the result come first.
  const afterEntry = (): Node => b.operate(AFTER_ENTRY, result, call.callee, call.receiver, count, ...values);
  return b.select(
    [
      [() => b.not(b.add(Op.IsSentinel, [result])), () => result],
      [() => b.not(b.same(result, b.graph.constant(MISS))), afterEntry],
    ],
    body,
  );
}

/** A loop's `next` is known, and the entry serves only the built-in ones. */
function mustMiss(b: Builder, name: string, next: Node): boolean {
  const isKnown = next.op === Op.Constant || next.op === Op.Allocate || b.closures.has(next);
  return name === "iteratorStepEntry" && isKnown && !BUILT_IN_NEXTS.some((slot) => b.isLibraryFunction(next, slot));
}

/** Undefined if the callee has no entry that this call could use. */
export function callBuiltIn(b: Builder, call: Invocation, executable: Value, body: Arm): Node | null | undefined {
  const entry = b.broker.entryOf(executable);
  if (entry === null) return;
  const [first = b.graph.undefined, second = b.graph.undefined, third = b.graph.undefined] = call.values;
  const reduce = b.doubt > 1 ? undefined : REDUCERS[entry.signature.name];
  const reduced = reduce?.(b, { ...call, first, second, third });
  if (reduced !== undefined || call.values.length > MAX_ENTRY_ARGUMENTS) return reduced;
  if (mustMiss(b, entry.signature.name, second)) return;
  // A body that has never run shows that the entry has always been enough.
  const isEnough = b.broker.functionOfExecutable(executable) === null;
  return callEntry(
    b,
    call,
    entry.index,
    entry.signature,
    isEnough && !entry.signature.name.startsWith("function"),
    body,
  );
}
