/** https://tc39.es/ecma262/#sec-module-namespace-exotic-objects */

import { Attribute, Cell, JSRecordHolder, Symbols, Type } from "@flatplane/layout";
import { mergeSort } from "../array/merge-sort.ts";
import { type GuestValue, getField, hole, kernel, setField } from "../macros.ts";
import { ThrowUninitialized } from "../operations/calls.ts";
import { SameValue } from "../operations/conversions.ts";
import { type Descriptor, dataDescriptor, Has, IsAccessorDescriptor } from "../operations/descriptors.ts";
import { registerExotic, type StringOrSymbol } from "../operations/internal-methods.ts";
import { append, sliceList } from "../operations/lists.ts";
import { createKeySet } from "../operations/objects.ts";
import { cellOf, GetExportedNames, ResolveExport } from "./link.ts";
import type { Module } from "./record.ts";

interface Exports {
  /** In the order of their code units. */
  names: string[];
  readonly cells: Record<StringOrSymbol, unknown>;
}

/** https://tc39.es/ecma262/#sec-getmodulenamespace */
export function GetModuleNamespace(module: Module): object {
  if (module.namespace !== undefined) return module.namespace;
  const namespace = kernel.createObjectOfType(null, Type.JSModuleNamespace, 0);
  const exports: Exports = { names: [], cells: createKeySet() };
  setField(namespace, JSRecordHolder.record, exports);
  // Set first, since a module may export its own namespace.
  module.namespace = namespace;
  const candidates = GetExportedNames(module);
  for (let index = 0; index < candidates.length; index++) {
    const binding = ResolveExport(module, candidates[index], undefined);
    if (typeof binding !== "object") continue;
    append(exports.names, candidates[index]);
    exports.cells[candidates[index]] = cellOf(binding);
  }
  exports.names = mergeSort(exports.names, (left: string, right: string) => (left < right ? -1 : 1));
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
