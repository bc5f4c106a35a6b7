import { positionCursor } from "@flatplane/bytecode";
import { CompiledBody, FunctionInfo, Script, UNDEFINED, type Value } from "@flatplane/layout";
import { RUNTIME_SCRIPT_PREFIX } from "../api/errors.ts";
import type { Engine } from "../engine/engine.ts";
import type { Place } from "./types.ts";

const NATIVE: Place = { script: "native", line: 0, column: 0 };

/** By default, where the function starts. */
export function placeOf({ view, sources }: Engine, info: Value, position?: number): Place {
  const owner = view.load(info, FunctionInfo.script);
  if (owner === UNDEFINED) return NATIVE;
  const { script, line, column } = sources.locateIn(owner, position ?? view.load32(info, FunctionInfo.start));
  return { script, line, column };
}

export function identifyFunction(engine: Engine, feedback: Value): Place & { function: string } {
  const { view, values } = engine;
  const info = view.infoOfFeedback(feedback);
  return { function: values.readString(view.load(info, FunctionInfo.name)), ...placeOf(engine, info) };
}

/** Locates bytecode offsets that never fall, in time linear in the function's size. */
export function placeCursor(engine: Engine, info: Value): (offset: number) => Place {
  const { view, values } = engine;
  const cursor = positionCursor(
    values.readBytes(view.load(view.load(info, FunctionInfo.body), CompiledBody.positions)),
  );
  return (offset) => placeOf(engine, info, cursor(offset)?.position);
}

/** Zero for the library. */
export function scriptIdOf({ view }: Engine, info: Value): number {
  const script = view.load(info, FunctionInfo.script);
  return script === UNDEFINED ? 0 : view.load32(script, Script.id);
}

/** Tells functions apart for good. An address alone may be used again, but not within one script. */
export function identityOf(engine: Engine, info: Value): string {
  return `${scriptIdOf(engine, info)}:${info}`;
}

/** The runtime's own scripts would bury the program's. */
export function isInternalScript({ flags }: Engine, script: string): boolean {
  return script.startsWith(RUNTIME_SCRIPT_PREFIX) && !flags["internal-frames"];
}
