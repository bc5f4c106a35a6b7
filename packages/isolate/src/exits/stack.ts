import { FunctionFlag } from "@flatplane/bytecode";
import {
  Executable,
  FixedArray,
  FunctionInfo,
  JSError,
  JSFunction,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { checked } from "../engine/values.ts";

const MAX_CULPRIT_LENGTH = 100;

export function infoOf({ view }: Engine, callee: Value): Value {
  return view.load(view.load(callee, JSFunction.executable), Executable.info);
}

export function nameOfFunction(engine: Engine, callee: Value): string {
  if (engine.view.typeOf(callee) !== Type.JSFunction) return "";
  return engine.values.readString(engine.view.load(infoOf(engine, callee), FunctionInfo.name));
}

/** The callee and bytecode offset of each frame that an error has captured and not yet made into text. */
export function framesOfError({ view }: Engine, error: Value): [Value, number][] {
  const frames = view.typeOf(error) === Type.JSError ? view.load(error, JSError.frames) : UNDEFINED;
  const places: [Value, number][] = [];
  for (let at = 0; frames !== UNDEFINED && at < view.load32(frames, FixedArray.length); at += 4) {
    places.push([view.load(frames, FixedArray.TAIL, at), view.load(frames, FixedArray.TAIL, at + 1) >> 1]);
  }
  return places;
}

export function describeFrame(engine: Engine, callee: Value, offset: Value): Value {
  const { script, line, column } = engine.sources.locate(infoOf(engine, callee), offset >> 1);
  return engine.values.write([script, line, column]);
}

/** What the innermost visible frame was calling or iterating, unless that frame is a built-in's. */
export function culpritText(engine: Engine): Value {
  const { view, sources } = engine;
  const frames = checked(engine.kernel.captureFrames(1, UNDEFINED));
  if (view.load32(frames, FixedArray.length) === 0) return UNDEFINED;
  const info = infoOf(engine, view.load(frames, FixedArray.TAIL));
  if (view.load32(info, FunctionInfo.flags) & FunctionFlag.Native) return UNDEFINED;
  const place = sources.positionOf(info, view.load(frames, FixedArray.TAIL, 1) >> 1);
  if (!place || place.start === place.end || place.end - place.start > 100 * MAX_CULPRIT_LENGTH) return UNDEFINED;
  const text = sources.of(view.load(info, FunctionInfo.script)).text.slice(place.start, place.end);
  const tidied = text.replace(/\s*[\r\n]\s*/g, "");
  return engine.values.string(tidied.length > MAX_CULPRIT_LENGTH ? `...${tidied.slice(-MAX_CULPRIT_LENGTH)}` : tidied);
}
