import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { JSSymbol, MISS, NULL, Roots, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { isSentinel, isString, loadAt } from "@flatplane/layout/kernel";
import { ABSENT, createObjectOfType, foundValue, keyOfOperand, ownAttributes } from "@flatplane/objects/kernel";

/** `flag` is a SymbolFlag. */
export function hasSymbolFlag(symbol: Value, flag: i32): boolean {
  return (load32(symbol, JSSymbol.flags) & flag) !== 0;
}

/** The object, shared by all realms, whose properties are the symbols that `Symbol.for` has made. */
export function symbolRegistry(): Value {
  if (loadAt(Roots.symbolRegistry) === UNDEFINED) {
    store32(Roots.symbolRegistry, 0, createObjectOfType(NULL, Type.JSObject));
  }
  return loadAt(Roots.symbolRegistry);
}

export function symbolForEntry(_receiver: Value, text: Value): Value {
  const key = isString(text) ? keyOfOperand(text) : MISS;
  return isSentinel(key) || ownAttributes(symbolRegistry(), key) === ABSENT ? MISS : foundValue(symbolRegistry());
}
