/**
 * A module's top level runs in three calls. Without an argument, it describes its imports and exports. Given the
 * library's record of it, it sets up its bindings and functions, and suspends. Resumed, it runs its statements.
 */

import type { ImportAttribute, Literal, Program } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import type { Primitive } from "../compiled.ts";
import { Op, Register } from "../opcodes.ts";
import { ModuleEntry, Runtime } from "../runtime-functions.ts";
import { Hidden, Kind, ScopeFlag, type Variable } from "../scopes/scope.ts";
import { boundNames, nameOf } from "../syntax.ts";
import { loadConstantArray } from "./arrays.ts";
import type { Emitter } from "./emitter.ts";
import { openScope } from "./environments.ts";
import { storeSlot, storeUnchecked } from "./variables.ts";

const MODULE_RECORD = Register.firstParameter;

interface Import {
  readonly request: number;
  readonly name: string | null;
  /** Where a name that the module does not export is reported. */
  readonly start: number;
}

class ModuleInterface {
  readonly rows: Primitive[] = [];
  /** By local name. */
  readonly imports = new Map<string, Import>();
  readonly exportedLocals = new Set<string>();
  private readonly requests = new Map<string, number>();

  constructor(body: Program["body"]) {
    const exports: [exported: string, local: string][] = [];
    for (const node of body) {
      if (node.type === "ImportDeclaration") {
        const request = this.request(node.source, node.attributes);
        for (const specifier of node.specifiers) {
          const name = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : "default";
          this.imports.set(specifier.local.name, {
            request,
            name: specifier.type === "ImportNamespaceSpecifier" ? null : name,
            start: specifier.start,
          });
        }
      } else if (node.type === "ExportAllDeclaration") {
        const request = this.request(node.source, node.attributes);
        if (node.exported) this.rows.push(ModuleEntry.IndirectExport, nameOf(node.exported), request, null);
        else this.rows.push(ModuleEntry.StarExport, request, null, null);
      } else if (node.type === "ExportDefaultDeclaration") {
        const { declaration } = node;
        const declares = declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration";
        exports.push(["default", (declares && declaration.id?.name) || Hidden.defaultExport]);
      } else if (node.type === "ExportNamedDeclaration") {
        const { declaration, source } = node;
        const request = source && this.request(source, node.attributes);
        for (const { exported, local } of node.specifiers) {
          if (request === null) exports.push([nameOf(exported), nameOf(local)]);
          else this.rows.push(ModuleEntry.IndirectExport, nameOf(exported), request, nameOf(local));
        }
        const declared = declaration?.type === "VariableDeclaration" ? declaration.declarations : [declaration];
        for (const item of declared)
          for (const { name } of item?.id ? boundNames(item.id) : []) exports.push([name, name]);
      }
    }
    for (const [exported, local] of exports) {
      const imported = this.imports.get(local);
      if (imported) this.rows.push(ModuleEntry.IndirectExport, exported, imported.request, imported.name);
      else {
        this.rows.push(ModuleEntry.LocalExport, exported, local, null);
        this.exportedLocals.add(local);
      }
    }
  }

  private request(source: Literal, attributes: readonly ImportAttribute[] = []): number {
    const pairs = attributes.map(({ key, value }) => [nameOf(key), nameOf(value)]).sort();
    const identity = JSON.stringify([source.value, pairs]);
    const known = this.requests.get(identity);
    if (known !== undefined) return known;
    this.rows.push(ModuleEntry.Request, nameOf(source), null, null);
    for (const [key, value] of pairs) this.rows.push(ModuleEntry.Attribute, key, value, null);
    return this.requests.set(identity, this.requests.size).size - 1;
  }
}

function neverChanges({ kind, writes, assigned, scope }: Variable): boolean {
  return kind === Kind.Const || (writes === 1 && !assigned && !(scope.flags & ScopeFlag.SeenByEval));
}

/** Answers a call that only wants the description. Otherwise opens the module's scope, and connects it to its cells. */
export function openModule(out: Emitter, body: Program["body"]): void {
  const { scope, resumePoints } = out.plan;
  const { rows, imports, exportedLocals } = new ModuleInterface(body);
  const link = new Label();
  out.load(MODULE_RECORD);
  out.jump(Op.JumpIfNotUndefined, link);
  loadConstantArray(out, [resumePoints > 0, ...rows]);
  out.emit(Op.Return);
  out.bind(link);

  const shared: Variable[] = [];
  out.mirroredExports = new Set();
  for (const name of exportedLocals) {
    const variable = scope.variables.get(name) as Variable;
    if (neverChanges(variable)) out.mirroredExports.add(name);
    else {
      variable.inCell = variable.captured = true;
      variable.checked = variable.kind !== Kind.Var;
      shared.push(variable);
    }
  }
  openScope(out, scope);

  const { top } = out;
  for (const [local, { request, name, start }] of imports) {
    out.mark(start);
    out.callRuntime(Runtime.ModuleImportCell, MODULE_RECORD, out.savePrimitive(request), out.savePrimitive(name));
    storeSlot(out, scope.variables.get(local) as Variable);
    out.top = top;
  }
  for (const variable of shared) {
    out.callRuntime(Runtime.ModuleBindingCell, MODULE_RECORD, out.savePrimitive(variable.name));
    storeSlot(out, variable);
    out.top = top;
    if (variable.kind !== Kind.Var) continue;
    out.emit(Op.LdaUndefined);
    storeUnchecked(out, variable);
  }
}

/** Copies the accumulator to the cell of an export that the module itself keeps as an ordinary variable. */
export function mirrorExport(out: Emitter, { name }: Variable): void {
  const value = out.save();
  out.callRuntime(Runtime.ModuleBindingCell, MODULE_RECORD, out.savePrimitive(name));
  const cell = out.save();
  out.load(value);
  out.emit(Op.StaCell, cell);
  out.top = value;
}
