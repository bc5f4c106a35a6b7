import { allocateFixed, store } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import { JSSymbol, Shapes, SymbolFlag, type Value } from "@flatplane/layout";
import { nextHash } from "../identity.ts";

export function createSymbol(description: Value, flags: i32 = 0): Value {
  const symbol = allocateFixed(Shapes.Symbol, JSSymbol.SIZE);
  store32(symbol, JSSymbol.flags, flags);
  store32(symbol, JSSymbol.hash, nextHash());
  store(symbol, JSSymbol.description, description);
  return symbol;
}

export function createPrivateSymbol(description: Value): Value {
  return createSymbol(description, SymbolFlag.Private);
}

export function createPrivateName(description: Value): Value {
  return createSymbol(description, SymbolFlag.Private | SymbolFlag.PrivateName);
}
