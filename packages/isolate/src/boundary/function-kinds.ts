/** What the host needs to know of a guest's function, to stand in for it. Nothing moves. */

import { FunctionFlag } from "@flatplane/bytecode";
import { FunctionInfo, Type, type Value } from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import type { Spend } from "./host-objects.ts";

/** A bound function or a proxy is taken for a built-in. */
function flagsOf({ view }: Engine, callee: Value): number {
  if (view.typeOf(callee) !== Type.JSFunction) return FunctionFlag.Native;
  return view.load32(view.infoOfFunction(callee), FunctionInfo.flags);
}

export function isAsyncFunction(engine: Engine, callee: Value): boolean {
  return (flagsOf(engine, callee) & (FunctionFlag.Async | FunctionFlag.Generator)) === FunctionFlag.Async;
}

export function mayUseThis(engine: Engine, callee: Value, spend: Spend): boolean {
  const flags = flagsOf(engine, callee);
  if (flags & FunctionFlag.Native) return true;
  if (flags & FunctionFlag.Arrow) return false;
  const { view, sources, limits } = engine;
  // The script's text may have to be read again.
  limits.poll();
  const info = view.infoOfFunction(callee);
  const { text } = sources.of(view.load(info, FunctionInfo.script));
  const own = text.slice(view.load32(info, FunctionInfo.start), view.load32(info, FunctionInfo.end));
  spend(own.length);
  return /this|super/.test(own);
}
