/** https://tc39.es/ecma262/#sec-module-namespace-exotic-objects */

import { Attribute, Cell, JSRecordHolder, KeyFilter, Symbols, Type } from "@flatplane/layout";
import { mergeSort } from "../array/merge-sort.ts";
import { type GuestValue, getField, hole, IsObject, kernel, setField } from "../macros.ts";
import { ThrowUninitialized } from "../operations/calls.ts";
import { SameValue } from "../operations/conversions.ts";
import { type Descriptor, dataDescriptor, Has, IsAccessorDescriptor } from "../operations/descriptors.ts";
import { registerExotic, type StringOrSymbol } from "../operations/internal-methods.ts";
import { append, sliceList } from "../operations/lists.ts";
import { createKeySet, ownKeysOf } from "../operations/objects.ts";
import { GetExportedNames, ResolveExport } from "./exports.ts";
import { type Module, ModuleBindingCell } from "./record.ts";

interface Exports {
  /** In the order of their code units. */
  readonly names: string[];
  /** A binding's cell, or the Module whose namespace is exported. */
  readonly cells: Record<StringOrSymbol, unknown>;
}

/** It is kept only once it is whole, since this may be terminated. https://tc39.es/ecma262/#sec-getmodulenamespace */
export function GetModuleNamespace(module: Module): object {
  if (module.namespace !== undefined) return module.namespace;
  const starts = GetExportedNames(module);
  const candidates = ownKeysOf(starts, KeyFilter.Strings);
  const names: string[] = [];
  const cells = createKeySet();
  for (let index = 0; index < candidates.length; index++) {
    const name = candidates[index];
    const binding = ResolveExport(starts[name], name);
    if (typeof binding !== "object") continue;
    append(names, name);
    cells[name] = binding.name === null ? binding.module : ModuleBindingCell(binding.module, binding.name);
  }
  const exports: Exports = { names: mergeSort(names, (left: string, right: string) => (left < right ? -1 : 1)), cells };
  const namespace = kernel.createObjectOfType(null, Type.JSModuleNamespace, 0);
  setField(namespace, JSRecordHolder.record, exports);
  module.namespace = namespace;
  return namespace;
}

function exportsOf(namespace: object): Exports {
  return getField(namespace, JSRecordHolder.record);
}

function has(namespace: object, key: GuestValue): boolean {
  return key === Symbols.toStringTag || key in exportsOf(namespace).cells;
}

function get(namespace: object, key: GuestValue): unknown {
  const cell = exportsOf(namespace).cells[key];
  if (cell === undefined) return key === Symbols.toStringTag ? "Module" : undefined;
  if (IsObject(cell)) return GetModuleNamespace(cell as Module);
  const value = getField(cell, Cell.value);
  return value === hole() ? ThrowUninitialized(key) : value;
}

function getOwnProperty(namespace: object, key: StringOrSymbol): Descriptor | undefined {
  if (!has(namespace, key)) return undefined;
  return dataDescriptor(get(namespace, key), typeof key === "symbol" ? 0 : Attribute.Writable | Attribute.Enumerable);
}

function defineOwnProperty(namespace: object, key: StringOrSymbol, wanted: Descriptor): boolean {
  const current = getOwnProperty(namespace, key);
  if (current === undefined || IsAccessorDescriptor(wanted)) return false;
  if ((wanted.attributes ^ current.attributes) & wanted.present & Attribute.Default) return false;
  return !(wanted.present & Has.Value) || SameValue(wanted.value, current.value);
}

function ownKeys(namespace: object): StringOrSymbol[] {
  const keys = sliceList<GuestValue>(exportsOf(namespace).names);
  append(keys, Symbols.toStringTag);
  return keys;
}

registerExotic(Type.JSModuleNamespace, {
  getPrototypeOf: () => null,
  setPrototypeOf: (_, prototype) => prototype === null,
  isExtensible: () => false,
  preventExtensions: () => true,
  getOwnProperty,
  defineOwnProperty,
  has,
  get,
  set: () => false,
  delete: (namespace, key) => !has(namespace, key),
  ownKeys,
});
