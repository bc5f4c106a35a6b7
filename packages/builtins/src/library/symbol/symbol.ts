/** https://tc39.es/ecma262/#sec-symbol-objects */

import { JSSymbol, SymbolFlag, Symbols } from "@flatplane/layout";
import { symbolForEntry } from "../../kernel/symbols.ts";
import { SymbolPrototype } from "../intrinsics.ts";
import { fastEntry, getField, kernel } from "../macros.ts";
import { thisPrimitive } from "../operations/conversions.ts";
import {
  defineConstants,
  defineConstructor,
  defineGetters,
  defineGlobal,
  defineMethods,
  defineReadOnly,
  defineToStringTag,
  nameFunction,
} from "../operations/define.ts";
import { describe, typeError } from "../operations/errors.ts";

function SymbolConstructor(text: unknown = undefined): symbol {
  if (new.target !== undefined) throw typeError("Symbol is not a constructor");
  return kernel.createSymbol(text === undefined ? undefined : `${text}`, 0);
}

function symbolFor(value: unknown): symbol {
  fastEntry(symbolForEntry);
  const key = `${value}`;
  const registry = kernel.symbolRegistry();
  registry[key] ??= kernel.createSymbol(key, SymbolFlag.Registered);
  return registry[key];
}

function keyFor(symbol: unknown): string | undefined {
  if (typeof symbol !== "symbol") throw typeError(`${describe(symbol)} is not a symbol`);
  return kernel.hasSymbolFlag(symbol, SymbolFlag.Registered) ? getField(symbol, JSSymbol.description) : undefined;
}

/** https://tc39.es/ecma262/#sec-symboldescriptivestring */
function SymbolDescriptiveString(symbol: symbol): string {
  return `Symbol(${getField(symbol, JSSymbol.description) ?? ""})`;
}

function description(this: unknown): string | undefined {
  return getField(thisPrimitive(this, "symbol", "Symbol", "description"), JSSymbol.description);
}

function symbolToString(this: unknown): string {
  return SymbolDescriptiveString(thisPrimitive(this, "symbol", "Symbol", "toString"));
}

function symbolValueOf(this: unknown): symbol {
  return thisPrimitive(this, "symbol", "Symbol", "valueOf");
}

function symbolToPrimitive(this: unknown, _hint: unknown): symbol {
  return thisPrimitive(this, "symbol", "Symbol", "[Symbol.toPrimitive]");
}

defineConstructor(SymbolConstructor, "Symbol", SymbolPrototype);
defineMethods(SymbolConstructor, { for: symbolFor, keyFor });
defineConstants(SymbolConstructor, {
  asyncDispose: Symbols.asyncDispose,
  asyncIterator: Symbols.asyncIterator,
  dispose: Symbols.dispose,
  hasInstance: Symbols.hasInstance,
  isConcatSpreadable: Symbols.isConcatSpreadable,
  iterator: Symbols.iterator,
  match: Symbols.match,
  matchAll: Symbols.matchAll,
  replace: Symbols.replace,
  search: Symbols.search,
  species: Symbols.species,
  split: Symbols.split,
  toPrimitive: Symbols.toPrimitive,
  toStringTag: Symbols.toStringTag,
  unscopables: Symbols.unscopables,
});
defineMethods(SymbolPrototype, { toString: symbolToString, valueOf: symbolValueOf });
defineGetters(SymbolPrototype, { description });
defineToStringTag(SymbolPrototype, "Symbol");
nameFunction(symbolToPrimitive, "[Symbol.toPrimitive]");
defineReadOnly(SymbolPrototype, Symbols.toPrimitive, symbolToPrimitive);
defineGlobal("Symbol", SymbolConstructor);
