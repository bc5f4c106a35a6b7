import type { MemoryView, Value } from "@flatplane/layout";
import { decodeBase64 } from "@flatplane/wasm";
import { COLLECTOR_WASM, SHARED_COLLECTOR_WASM } from "../../generated/collector.ts";
import { HeapCorruptionError } from "../faults.ts";
import type * as operations from "../kernel/collector/index.ts";

type Lowered<T> = T extends boolean ? number : T;

/** The exports of the collector's wasm module. Booleans are 0 and 1. */
export type CollectorKernel = {
  [Name in keyof typeof operations]: (typeof operations)[Name] extends (...values: infer Values) => infer Result
    ? (...values: { [Index in keyof Values]: Lowered<Values[Index]> }) => Lowered<Result>
    : never;
};

/** What every kernel that allocates imports from the host. */
export interface HeapImports {
  memoryGrew(): void;
  areHelpersLost(round: number): boolean;
}

export type RangeVisitor = (start: number, end: number) => void;

const modules = new Map<string, WebAssembly.Module>();

export function collectorModule(memory: WebAssembly.Memory): WebAssembly.Module {
  const base64 = memory.buffer instanceof ArrayBuffer ? COLLECTOR_WASM : SHARED_COLLECTOR_WASM;
  let module = modules.get(base64);
  if (!module) {
    module = new WebAssembly.Module(decodeBase64(base64));
    modules.set(base64, module);
  }
  return module;
}

export function instantiateCollectorKernel(
  view: MemoryView,
  imports: HeapImports,
  visitRootRange: RangeVisitor,
  module = collectorModule(view.memory),
): CollectorKernel {
  const host = {
    ...imports,
    visitRootRange,
    reportFault(fault: number, holder: Value, slot: number): never {
      throw new HeapCorruptionError(view, fault, holder, slot);
    },
  };
  return new WebAssembly.Instance(module, { env: { memory: view.memory }, host }).exports as CollectorKernel;
}
