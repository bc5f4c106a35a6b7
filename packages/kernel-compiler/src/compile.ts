import { I32, LISTED_FUNCTIONS, ModuleBuilder, type ValueType, withListedNames } from "@flatplane/wasm";
import { Emitter, type Linkage, valueType } from "./ir/emit.ts";
import { hasValue, type Local, type Node, type Type } from "./ir/nodes.ts";
import { tidy } from "./ir/tidy.ts";
import { lowerFunction } from "./lower/calls.ts";
import type { Callable, Program } from "./lower/scope.ts";
import { exportedFunctions, exportedSignatures, type Signature, signatureOf } from "./source/annotations.ts";
import { BuildTimeValues } from "./source/build-time-values.ts";
import { fail, KernelError } from "./source/error.ts";
import { type ExternalSymbol, type FunctionSymbol, Sources } from "./source/modules.ts";

export interface CompileOptions {
  /** The path of the module whose exported functions the wasm module exports. */
  readonly entry: string;
  /** Keeps `assert`s. */
  readonly checked?: boolean;
  /** Runs binaryen over the result. */
  readonly optimize?: boolean;
  /** Exports one table of the functions, for `functionsByName` of `@flatplane/wasm`. Instances are then made sooner. */
  readonly listed?: boolean;
  /**
   * Imports a shared memory instead of an unshared one. With `either`, one binary serves both: `isShared()` reads the
   * imported number `env.shared`, and `withSharedMemory` of `@flatplane/wasm` changes the import.
   */
  readonly sharedMemory?: boolean | "either";
}

export interface CompiledKernel {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly exports: readonly Signature[];
  /** The names of the functions that the module imports from `host`. */
  readonly hostImports: readonly string[];
}

interface LoweredFunction {
  readonly symbol: FunctionSymbol;
  readonly parameters: Local[];
  readonly body: Node;
}

const MAX_WASM_PAGES = 65536;

/** Compiles the entry's exported functions, and all that they reach. Rejects with every function's first fault. */
export async function compileKernel(options: CompileOptions): Promise<CompiledKernel> {
  const sources = new Sources();
  const entry = sources.get(options.entry);
  const exported = exportedFunctions(entry);
  const required = new Set<Callable>(exported.values());
  const imports = new Map<string, ExternalSymbol>();
  const program: Program = {
    checked: options.checked ?? false,
    sharedMemory: options.sharedMemory ?? false,
    values: await BuildTimeValues.evaluate(entry, sources),
    require: (callee) => required.add(callee),
    link(external) {
      const target = exported.get(external.linkName) ?? imports.get(external.linkName) ?? external;
      if (target === external) imports.set(external.linkName, external);
      else if (shapeOf(target) !== shapeOf(external)) fail(external.node, `it is linked to ${shapeOf(target)}`);
      return target;
    },
  };
  const functions = lowerAll(required, program);
  const hostImports = [...required].filter((callee) => callee.kind === "external");
  const bytes = encode(functions, hostImports, exported, options);
  const optimized = options.optimize ? await (await import("./optimize.ts")).optimize(bytes) : bytes;
  return {
    bytes: options.listed ? withListedNames(optimized, [...exported.keys()]) : optimized,
    exports: exportedSignatures(entry),
    hostImports: hostImports.map(({ linkName }) => linkName),
  };
}

/** The exported functions of a module, without compiling or running it. */
export function readSignatures(file: string): Signature[] {
  return exportedSignatures(new Sources().get(file));
}

function shapeOf(callee: Callable): string {
  const { parameters, result } = signatureOf(callee);
  return `(${parameters.map(({ type }) => type).join(", ")}) => ${result}`;
}

/** The set grows as bodies are lowered. */
function lowerAll(required: Set<Callable>, program: Program): LoweredFunction[] {
  const functions: LoweredFunction[] = [];
  const faults = new Map<string, string>();
  for (const symbol of required) {
    if (symbol.kind !== "function") continue;
    try {
      functions.push({ symbol, ...lowerFunction(symbol, program) });
    } catch (error) {
      if (!(error instanceof KernelError)) throw error;
      faults.set(error.message.split("\n")[0], error.message);
    }
  }
  if (faults.size > 0) throw new KernelError([...faults.values()].join("\n"));
  return functions;
}

function wasmTypeOf(callee: Callable): [ValueType[], ValueType[]] {
  const { parameters, result } = signatureOf(callee);
  const results = [result as Type].filter(hasValue);
  return [parameters.map(({ type }) => valueType(type as Type)), results.map(valueType)];
}

function encode(
  functions: LoweredFunction[],
  hostImports: ExternalSymbol[],
  exported: Map<string, FunctionSymbol>,
  { sharedMemory: sharing, listed }: CompileOptions,
): Uint8Array<ArrayBuffer> {
  const module = new ModuleBuilder();
  module.importMemory(
    "env",
    "memory",
    sharing === true ? { minimum: 1, maximum: MAX_WASM_PAGES, shared: true } : { minimum: 1 },
  );
  if (sharing === "either") module.importGlobal("env", "shared");
  else if (sharing) module.addGlobal(0);
  const indices = new Map<object, number>();
  for (const callee of hostImports) {
    indices.set(callee, module.importFunction("host", callee.linkName, ...wasmTypeOf(callee)));
  }
  for (const { symbol } of functions) indices.set(symbol, module.addFunction(symbol.name, ...wasmTypeOf(symbol)).index);
  let hasTable = false;
  const linkage: Linkage = {
    indexOf: (callee) => indices.get(callee)!,
    compiledType() {
      hasTable = true;
      return module.type([I32, I32], [I32]);
    },
  };
  functions.forEach(({ parameters, body }, index) => {
    const tidied = tidy(body);
    new Emitter(module.functions[index], parameters, linkage).value(tidied);
  });
  if (hasTable) module.exportTable("table", module.addTable({ minimum: 1 }));
  const indexOf = (symbol: FunctionSymbol): number => indices.get(symbol)!;
  if (listed) module.exportTable(LISTED_FUNCTIONS, module.addTableOf([...exported.values()].map(indexOf)));
  else for (const [name, symbol] of exported) module.exportFunction(name, indexOf(symbol));
  return module.encode();
}
