/** Follows a module's exports, through `export … from` and `export *`, to the bindings that they stand for. */

import { KeyFilter } from "@flatplane/layout";
import { append } from "../operations/lists.ts";
import { createKeySet, ownKeysOf } from "../operations/objects.ts";
import type { Module, ModuleRequest } from "./record.ts";

/** A local name of a module, or with null its namespace. */
export interface Binding {
  readonly module: Module;
  readonly name: string | null;
}

/** For each name, the ids of the modules that a search has asked for it. */
type ResolveSet = Record<string, Record<number, true> | undefined>;

export const AMBIGUOUS = "ambiguous";

/** https://tc39.es/ecma262/#sec-resolveexport */
export function ResolveExport(
  module: Module,
  name: string,
  asked: ResolveSet | undefined = undefined,
): Binding | typeof AMBIGUOUS | undefined {
  const entry = module.exports[name];
  if (entry !== undefined && entry.request === undefined) return { module, name: entry.name };
  if (entry === undefined && (name === "default" || module.starExports.length === 0)) return undefined;
  const seen: ResolveSet = asked ?? createKeySet();
  seen[name] ??= createKeySet();
  const ids = seen[name] as Record<number, true>;
  if (module.id in ids) return undefined;
  ids[module.id] = true;
  if (entry !== undefined) {
    const source = (entry.request as ModuleRequest).module as Module;
    return entry.name === null ? { module: source, name: null } : ResolveExport(source, entry.name, seen);
  }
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

/** A module, and all that it reaches through one of the two lists of requests. */
export function reachableModules(root: Module, list: "requests" | "starExports"): Module[] {
  const modules = [root];
  const seen = createKeySet();
  seen[root.id] = true;
  for (let at = 0; at < modules.length; at++) {
    const requests = modules[at][list];
    for (let index = 0; index < requests.length; index++) {
      const source = requests[index].module as Module;
      if (!(source.id in seen)) append(modules, source);
      seen[source.id] = true;
    }
  }
  return modules;
}

/**
 * For each name, ambiguous ones included, the module at which to start resolving it. That is the one that declares it,
 * if no other does, which spares a search of every `export *`. https://tc39.es/ecma262/#sec-getexportednames
 */
export function GetExportedNames(root: Module): Record<string, Module> {
  const starts = createKeySet();
  const modules = reachableModules(root, "starExports");
  for (let at = 0; at < modules.length; at++) {
    const names = ownKeysOf(modules[at].exports, KeyFilter.Strings);
    for (let index = 0; index < names.length; index++) {
      const name = names[index];
      if (at === 0 || name !== "default") starts[name] = name in starts ? root : modules[at];
    }
  }
  return starts;
}
