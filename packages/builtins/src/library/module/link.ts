/** https://tc39.es/ecma262/#sec-moduledeclarationlinking */

import { KeyFilter } from "@flatplane/layout";
import { Call, kernel } from "../macros.ts";
import { describe, syntaxError } from "../operations/errors.ts";
import { append, removeLast } from "../operations/lists.ts";
import { createKeySet, ownKeysOf } from "../operations/objects.ts";
import { AMBIGUOUS, type Binding, ResolveExport } from "./exports.ts";
import { GetModuleNamespace } from "./namespace.ts";
import { type Export, type Module, ModuleBindingCell, type ModuleRequest, Status } from "./record.ts";

function resolveImport(request: ModuleRequest, name: string | null): Binding {
  const module = request.module as Module;
  const binding = name === null ? { module, name } : ResolveExport(module, name);
  if (typeof binding === "object") return binding;
  const fault =
    binding === AMBIGUOUS ? "contains conflicting star exports for name" : "does not provide an export named";
  throw syntaxError(`The requested module '${describe(request.specifier)}' ${fault} '${describe(name)}'`);
}

export function ModuleImportCell(module: Module, request: number, name: string | null): unknown {
  const { module: source, name: local } = resolveImport(module.requests[request], name);
  return local === null ? kernel.createBindingCell(GetModuleNamespace(source)) : ModuleBindingCell(source, local);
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
