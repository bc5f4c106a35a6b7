/** https://tc39.es/ecma262/#sec-cyclic-module-records */

import { MODULE_ENTRY_LENGTH, ModuleEntry } from "@flatplane/bytecode";
import { Cell } from "@flatplane/layout";
import { Call, type GuestValue, hole, kernel, setField } from "../macros.ts";
import { append } from "../operations/lists.ts";
import { createKeySet } from "../operations/objects.ts";

export const Status = { Unlinked: 0, Linked: 1, Evaluating: 2, EvaluatingAsync: 3, Evaluated: 4 } as const;

export interface ModuleRequest {
  readonly specifier: string;
  /** Keys and values, in turn. */
  readonly attributes: string[];
  /** Once it is loaded. */
  module: Module | undefined;
}

/** Either a binding of the module's own, or what it takes from a request: a name, or with null the namespace. */
export interface Export {
  readonly request: ModuleRequest | undefined;
  readonly name: string | null;
}

export interface Module {
  /** For sets of modules. */
  readonly id: number;
  /** What the loader knows it by. */
  readonly key: string;
  /** Its top level, or for a synthetic module a function that gives an object of its exports. */
  readonly code: GuestValue;
  readonly isSynthetic: boolean;
  hasTopLevelAwait: boolean;
  readonly requests: ModuleRequest[];
  readonly exports: Record<string, Export | undefined>;
  readonly starExports: ModuleRequest[];
  /** By local name. Whoever needs a cell first makes it. */
  readonly cells: Record<string, unknown>;
  status: number;
  activation: unknown;
  namespace: object | undefined;
  meta: object | undefined;

  /** The running mark under which its evaluation began. */
  mark: number;
  dfsIndex: number;
  dfsAncestorIndex: number;
  cycleRoot: Module | undefined;
  failed: boolean;
  error: unknown;
  /** Above zero while it waits for, or runs, asynchronous evaluation. */
  asyncOrder: number;
  pendingDependencies: number;
  readonly asyncParents: Module[];
  /** Only a module that evaluation started at has one. */
  promise: object | undefined;
}

let moduleCount = 0;

function createRecord(key: string, code: unknown, isSynthetic: boolean): Module {
  return {
    id: moduleCount++,
    key,
    code,
    isSynthetic,
    hasTopLevelAwait: false,
    requests: [],
    exports: createKeySet(),
    starExports: [],
    cells: createKeySet(),
    status: isSynthetic ? Status.Linked : Status.Unlinked,
    activation: undefined,
    namespace: undefined,
    meta: undefined,
    mark: 0,
    dfsIndex: 0,
    dfsAncestorIndex: 0,
    cycleRoot: undefined,
    failed: false,
    error: undefined,
    asyncOrder: 0,
    pendingDependencies: 0,
    asyncParents: [],
    promise: undefined,
  };
}

/** `code` is a compiled top level, which describes itself. */
export function createSourceModule(key: string, code: unknown): Module {
  const module = createRecord(key, code, false);
  const { requests, exports } = module;
  const rows: GuestValue[] = Call(code, undefined);
  module.hasTopLevelAwait = rows[0];
  for (let at = 1; at < rows.length; at += MODULE_ENTRY_LENGTH) {
    const kind = rows[at];
    const first = rows[at + 1];
    const second = rows[at + 2];
    if (kind === ModuleEntry.Request) append(requests, { specifier: first, attributes: [], module: undefined });
    else if (kind === ModuleEntry.LocalExport) exports[first] = { request: undefined, name: second };
    else if (kind === ModuleEntry.IndirectExport) exports[first] = { request: requests[second], name: rows[at + 3] };
    else if (kind === ModuleEntry.StarExport) append(module.starExports, requests[first]);
    else {
      const { attributes } = requests[requests.length - 1];
      append(attributes, first);
      append(attributes, second);
    }
  }
  return module;
}

/** https://tc39.es/ecma262/#sec-synthetic-module-records */
export function createSyntheticModule(key: string, names: readonly string[], evaluate: unknown): Module {
  const module = createRecord(key, evaluate, true);
  for (let index = 0; index < names.length; index++) {
    module.exports[names[index]] = { request: undefined, name: names[index] };
    setField(ModuleBindingCell(module, names[index]), Cell.value, undefined);
  }
  return module;
}

export function ModuleBindingCell(module: Module, name: string): unknown {
  module.cells[name] ??= kernel.createBindingCell(hole());
  return module.cells[name];
}
