import { decode, Op } from "@flatplane/bytecode";
import {
  CompiledBody,
  FixedArray,
  FramePlace,
  FunctionInfo,
  ITEMS_PER_FRAME,
  JSError,
  Script,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { smi } from "../engine/values.ts";

/** How much text is searched for a function's inferred name, and for a script's `sourceURL`. */
const NAME_WINDOW = 120;
const URL_WINDOW = 1000;
const MAX_EVAL_ORIGINS = 8;
const KEPT_PLACES = 7;

export function nameOfFunction(engine: Engine, callee: Value): string {
  if (engine.view.typeOf(callee) !== Type.JSFunction) return "";
  return engine.values.readString(engine.view.load(engine.view.infoOfFunction(callee), FunctionInfo.name));
}

/** The callee and bytecode offset of each frame that an error has captured and not yet made into text. */
export function framesOfError(engine: Engine, error: Value): [Value, number][] {
  const { view } = engine;
  const frames = view.typeOf(error) === Type.JSError ? view.load(error, JSError.frames) : UNDEFINED;
  const places: [Value, number][] = [];
  for (let at = 0; frames !== UNDEFINED && at < view.load32(frames, FixedArray.length); at += ITEMS_PER_FRAME) {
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
  return /\/\/[#@] sourceURL=([^\s'"]+)(\s+\/\/[^\n]*)?$/.exec(source.slice(-URL_WINDOW).trimEnd())?.[1];
}

/** As in `eval at load (app.js:3:7)`. Undefined for a script that is not eval code. */
function evalOriginOf(engine: Engine, script: Value, depth: number): string | undefined {
  const { view, sources, values } = engine;
  const caller = view.load(script, Script.caller);
  if (caller === UNDEFINED) return undefined;
  const name = values.readString(view.load(caller, FunctionInfo.name), NAME_WINDOW) || "<anonymous>";
  if (depth === MAX_EVAL_ORIGINS) return `eval at ${name}`;
  const place = sources.locate(caller, view.load32(script, Script.callerOffset));
  const outer = evalOriginOf(engine, view.load(caller, FunctionInfo.script), depth + 1);
  return `eval at ${name} (${outer ?? `${place.script}:${place.line}:${place.column}`})`;
}

function createPlace(engine: Engine, callee: Value, where: Value): Value {
  const { view, sources, values } = engine;
  const info = view.infoOfFunction(callee);
  const script = view.load(info, FunctionInfo.script);
  const place = sources.locate(info, offsetOf(engine, callee, where >> 1));
  const start = sources.locateIn(script, view.load32(info, FunctionInfo.start));
  const url = declaredName(place.source);
  const origin = evalOriginOf(engine, script, 0);
  const shown = url ?? (origin === undefined ? place.script : `${origin}, <anonymous>`);
  const items: Value[] = [];
  items[FramePlace.where] = where;
  items[FramePlace.script] = view.load(script, Script.name);
  items[FramePlace.line] = smi(place.line);
  items[FramePlace.column] = smi(place.column);
  items[FramePlace.position] = smi(place.position);
  items[FramePlace.functionLine] = smi(start.line);
  items[FramePlace.functionColumn] = smi(start.column);
  items[FramePlace.literalName] = values.string(nameOfFunction(engine, callee) || inferName(engine, info));
  items[FramePlace.sourceUrl] = values.write(url);
  items[FramePlace.evalOrigin] = values.write(origin);
  items[FramePlace.text] = values.string(`${shown || "<anonymous>"}:${place.line}:${place.column}`);
  return values.fixedArray(items);
}

/** A FramePlace. The same few come up in trace after trace, so a function's body keeps some. */
export function describeFrame(engine: Engine, callee: Value, where: Value): Value {
  const { view, kernel, values } = engine;
  const body = view.load(view.infoOfFunction(callee), FunctionInfo.body);
  if (body === UNDEFINED) return createPlace(engine, callee, where);
  if (view.load(body, CompiledBody.places) === UNDEFINED)
    kernel.store(body, CompiledBody.places, values.fixedArray(new Array(KEPT_PLACES).fill(UNDEFINED)));
  const places = view.load(body, CompiledBody.places);
  const index = Math.abs(where) % KEPT_PLACES;
  const kept = view.load(places, FixedArray.TAIL, index);
  if (kept !== UNDEFINED && view.load(kept, FixedArray.TAIL, FramePlace.where) === where) return kept;
  const place = createPlace(engine, callee, where);
  kernel.store(places, FixedArray.TAIL + 4 * index, place);
  return place;
}
