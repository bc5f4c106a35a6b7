/** The opcodes that only the library uses. */

import type { KernelSignature } from "@flatplane/interpreter";
import { Realm } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { Area, type Field, field, type KernelFunction, kernelFunction } from "../../hir/memory.ts";
import { STRING } from "../../hir/types.ts";
import type { Builder, Handlers } from "../builder.ts";
import { DATA_VIEWS } from "../builtins/data-views.ts";
import { effectsOf } from "../builtins/effects.ts";
import { libraryField } from "../fields.ts";

const CALL_WRAPPER = kernelFunction("callIntrinsicWith", "itttt>t");
const PREPARATIONS: Record<string, KernelFunction> = {
  Key: kernelFunction("toKey", "t>t"),
  FlatString: kernelFunction("flatten", "t>t", { type: STRING }),
};
const LETTERS: Partial<Record<string, string>> = {
  i32: "i",
  Field: "i",
  f64: "f",
  boolean: "b",
  void: "-",
  never: "-",
};

const letterOf = (annotation: string): string => LETTERS[annotation] ?? "t";

const realmSlot = (index: number): Field => field(`library${index}`, Realm.TAIL + 4 * index, Area.Internals);

function callIntrinsic(b: Builder, { name, parameters, result }: KernelSignature, values: Node[]): Node {
  // Keys go first, since interning a string makes it no longer flat.
  for (const [annotation, prepare] of Object.entries(PREPARATIONS)) {
    for (const [index, type] of parameters.entries()) {
      if (type === annotation) values[index] = b.tryKernel(prepare, values[index]);
    }
  }
  const inputs = values.map((value, index) =>
    parameters[index] === "boolean" ? b.same(value, b.boolean(true)) : value,
  );
  const signature = `${parameters.map(letterOf).join("")}>${letterOf(result)}`;
  const effects = effectsOf(name);
  const callee = kernelFunction(name, signature, { writes: effects });
  if (letterOf(result) === "t") return effects === 0 ? b.attempt(callee, ...inputs) : b.operate(callee, ...inputs);
  const outcome = b.kernel(callee, ...inputs);
  return callee.result === "none" ? b.graph.undefined : outcome;
}

export const LIBRARY = {
  LdaLibrary(b) {
    const index = b.operand("index");
    const constant = b.broker.libraryConstant(index);
    return constant === null ? b.load(realmSlot(index), b.constant(b.broker.realm)) : b.constant(constant);
  },
  StaLibrary: (b) => b.store(realmSlot(b.operand("index")), b.constant(b.broker.realm), b.accumulator),
  LoadField: (b) => b.load(libraryField(b.operand("offset")), b.accumulator),
  StoreField: (b) => b.store(libraryField(b.operand("offset")), b.register("object"), b.accumulator),
  TestType: (b) => b.hasInstanceType(b.accumulator, b.operand("first"), b.operand("last")),
  CallIntrinsic(b) {
    const { intrinsics, wasmTypes } = b.broker.linkage;
    const signature = intrinsics[b.operand("index")];
    const values = b.registerList();
    const reduced = DATA_VIEWS[signature.name]?.(b, values);
    if (reduced !== undefined) return reduced;
    if (wasmTypes[signature.name].indexOf(":") === values.length) return callIntrinsic(b, signature, values);
    if (values.length > 4) return b.deoptimize("slow");
    const padded = Array.from({ length: 4 }, (_, index) => values[index] ?? b.graph.undefined);
    return b.operate(CALL_WRAPPER, b.number(b.operand("index")), ...padded);
  },
  CallHost: (b) => b.deoptimize("slow"),
} satisfies Handlers;
