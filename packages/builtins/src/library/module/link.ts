/** https://tc39.es/ecma262/#sec-moduledeclarationlinking */

import { KeyFilter } from "@flatplane/layout";
import { Call, kernel } from "../macros.ts";
import { describe, syntaxError } from "../operations/errors.ts";
import { append, listContains, removeLast } from "../operations/lists.ts";
import { createKeySet, ownKeysOf } from "../operations/objects.ts";
import { GetModuleNamespace } from "./namespace.ts";
import { type Export, type Module, ModuleBindingCell, type ModuleRequest, Status } from "./record.ts";

/** A local name of a module, or with null its namespace. */
export interface Binding {
  readonly module: Module;
  readonly name: string | null;
}

/** For each name, the modules that a search has asked for it. */
type ResolveSet = Record<string, Module[] | undefined>;

const AMBIGUOUS = "ambiguous";

/** https://tc39.es/ecma262/#sec-resolveexport */
export function ResolveExport(
  module: Module,
  name: string,
  asked: ResolveSet | undefined,
): Binding | typeof AMBIGUOUS | undefined {
  const entry = module.exports[name];
  if (entry !== undefined && entry.request === undefined) return { module, name: entry.name };
  const seen: ResolveSet = asked ?? createKeySet();
  seen[name] ??= [];
  if (listContains(seen[name], module)) return undefined;
  append(seen[name], module);
  if (entry !== undefined) {
    const source = (entry.request as ModuleRequest).module as Module;
    return entry.name === null ? { module: source, name: null } : ResolveExport(source, entry.name, seen);
  }
  if (name === "default") return undefined;

  let found: Binding | undefined;
  for (let index = 0; index < module.starExports.length; index++) {
    const binding = ResolveExport(module.starExports[index].module as Module, name, seen);
    if (binding === undefined) continue;
    if (binding === AMBIGUOUS) return binding;
    if (found !== undefined && (found.module !== binding.module || found.name !== binding.name)) return AMBIGUOUS;
    found = binding;
  }
  return found;
}

/** Each name once, ambiguous ones included. https://tc39.es/ecma262/#sec-getexportednames */
export function GetExportedNames(module: Module): string[] {
  const names = createKeySet();
  const modules = [module];
  for (let at = 0; at < modules.length; at++) {
    const { exports, starExports } = modules[at];
    const own = ownKeysOf(exports, KeyFilter.Strings);
    for (let index = 0; index < own.length; index++) if (at === 0 || own[index] !== "default") names[own[index]] = true;
    for (let index = 0; index < starExports.length; index++) {
      const source = starExports[index].module as Module;
      if (!listContains(modules, source)) append(modules, source);
    }
  }
  return ownKeysOf(names, KeyFilter.Strings);
}

export function cellOf({ module, name }: Binding): unknown {
  return name === null ? kernel.createBindingCell(GetModuleNamespace(module)) : ModuleBindingCell(module, name);
}

function resolveImport(request: ModuleRequest, name: string | null): Binding {
  const module = request.module as Module;
  const binding = name === null ? { module, name } : ResolveExport(module, name, undefined);
  if (typeof binding === "object") return binding;
  const fault =
    binding === AMBIGUOUS ? "contains conflicting star exports for name" : "does not provide an export named";
  throw syntaxError(`The requested module '${describe(request.specifier)}' ${fault} '${describe(name)}'`);
}

export function ModuleImportCell(module: Module, request: number, name: string | null): unknown {
  return cellOf(resolveImport(module.requests[request], name));
}

/** https://tc39.es/ecma262/#sec-source-text-module-record-initialize-environment */
function InitializeEnvironment(module: Module): void {
  const names = ownKeysOf(module.exports, KeyFilter.Strings);
  for (let index = 0; index < names.length; index++) {
    const { request, name } = module.exports[names[index]] as Export;
    if (request !== undefined) resolveImport(request, name);
  }
  module.activation = Call(module.code, undefined, module);
}

/** As cells are made on demand, order matters only for which error is reported. A failure links none. */
export function Link(root: Module): void {
  if (root.status !== Status.Unlinked) return;
  const seen = createKeySet();
  const initialized: Module[] = [];
  const path = [{ module: root, next: 0 }];
  seen[root.id] = true;
  while (path.length > 0) {
    const step = path[path.length - 1];
    if (step.next === step.module.requests.length) {
      InitializeEnvironment(step.module);
      append(initialized, removeLast(path).module);
      continue;
    }
    const module = step.module.requests[step.next++].module as Module;
    if (module.status !== Status.Unlinked || module.id in seen) continue;
    seen[module.id] = true;
    append(path, { module, next: 0 });
  }
  for (let index = 0; index < initialized.length; index++) initialized[index].status = Status.Linked;
}
