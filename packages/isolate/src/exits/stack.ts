import { decode, Op } from "@flatplane/bytecode";
import {
  CompiledBody,
  FixedArray,
  FunctionInfo,
  JSError,
  Script,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";

/** How much text is searched for a function's inferred name, and for a script's `sourceURL`. */
const NAME_WINDOW = 120;
const URL_WINDOW = 1000;
const MAX_EVAL_ORIGINS = 8;

export function nameOfFunction(engine: Engine, callee: Value): string {
  if (engine.view.typeOf(callee) !== Type.JSFunction) return "";
  return engine.values.readString(engine.view.load(engine.view.infoOfFunction(callee), FunctionInfo.name));
}

/** The callee and bytecode offset of each frame that an error has captured and not yet made into text. */
export function framesOfError(engine: Engine, error: Value): [Value, number][] {
  const { view } = engine;
  const frames = view.typeOf(error) === Type.JSError ? view.load(error, JSError.frames) : UNDEFINED;
  const places: [Value, number][] = [];
  for (let at = 0; frames !== UNDEFINED && at < view.load32(frames, FixedArray.length); at += 4) {
    const callee = view.load(frames, FixedArray.TAIL, at);
    places.push([callee, offsetOf(engine, callee, view.load(frames, FixedArray.TAIL, at + 1) >> 1)]);
  }
  return places;
}

/** A negative place is a resume point, and stands for the last instruction before the function suspends there. */
function offsetOf(engine: Engine, callee: Value, place: number): number {
  if (place >= 0) return place;
  const { view, values } = engine;
  const body = view.load(engine.view.infoOfFunction(callee), FunctionInfo.body);
  const code = values.readBytes(view.load(body, CompiledBody.code));
  for (const at = decode(code); !at.done; at.advance()) {
    if (at.op === Op.SuspendGenerator && at.operand("resumePoint") === ~place) return at.offset - 1;
  }
  return 0;
}

/** What a nameless function is assigned to: `Point.prototype.move = function` is `Point.move`. */
function inferName({ view, sources }: Engine, info: Value): string {
  const start = view.load32(info, FunctionInfo.start);
  const before = sources.of(view.load(info, FunctionInfo.script)).text.slice(Math.max(start - NAME_WINDOW, 0), start);
  const path = /(?<![\w$.])([\w$.]+)\s*=\s*$/.exec(before)?.[1] ?? "";
  return path.replace(/^(this)?\./, "").replace(".prototype.", ".");
}

/** The name in a `//# sourceURL=` comment at the end. */
function declaredName(source: string): string | undefined {
  return /\/\/[#@] sourceURL=([^\s'"]+)\s*(\/\/[^\n]*\s*)?$/.exec(source.slice(-URL_WINDOW))?.[1];
}

/** As in `eval at load (app.js:3:7)`. Undefined for a script that is not eval code. */
function evalOriginOf(engine: Engine, script: Value, depth: number): string | undefined {
  const { view, sources, values } = engine;
  const caller = view.load(script, Script.caller);
  if (caller === UNDEFINED) return undefined;
  const name = values.readString(view.load(caller, FunctionInfo.name)).slice(0, NAME_WINDOW) || "<anonymous>";
  if (depth === MAX_EVAL_ORIGINS) return `eval at ${name}`;
  const place = sources.locate(caller, view.load32(script, Script.callerOffset));
  const outer = evalOriginOf(engine, view.load(caller, FunctionInfo.script), depth + 1);
  return `eval at ${name} (${outer ?? `${place.script}:${place.line}:${place.column}`})`;
}

/** A FramePlace. `where` is a bytecode offset, or the complement of a resume point. */
export function describeFrame(engine: Engine, callee: Value, where: Value): Value {
  const { view, sources, values } = engine;
  const info = engine.view.infoOfFunction(callee);
  const script = view.load(info, FunctionInfo.script);
  const place = sources.locate(info, offsetOf(engine, callee, where >> 1));
  const start = sources.locateIn(script, view.load32(info, FunctionInfo.start));
  return values.write([
    place.script,
    place.line,
    place.column,
    place.position,
    start.line,
    start.column,
    nameOfFunction(engine, callee) || inferName(engine, info),
    declaredName(place.source),
    evalOriginOf(engine, script, 0),
  ]);
}
