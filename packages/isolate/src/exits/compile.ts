/** Compiles code for a guest that is running. Nothing moves here: short of memory, the exit is called again. */

import { LeafError } from "@flatplane/builtins";
import { FunctionFlag } from "@flatplane/bytecode";
import {
  AnyString,
  FixedArray,
  FunctionInfo,
  ITEMS_PER_FRAME,
  MAX_STRING_LENGTH,
  Script,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { dynamicFunctionSource } from "@flatplane/parser";
import type { Engine } from "../engine/engine.ts";
import { SourceError } from "../engine/front-end.ts";
import { checked } from "../engine/values.ts";

/** Enough to see past `eval`, `call` and their like. */
const FRAMES_TO_SEARCH = 4;
/** More than `Function` adds to its parameters and its body. */
const WRAPPER_LENGTH = 64;

/** The FunctionInfo and bytecode offset of the innermost call that is not a built-in's. */
function findCaller(engine: Engine): { info: Value; offset: number } | undefined {
  const { view } = engine;
  const frames = checked(engine.kernel.captureFrames(FRAMES_TO_SEARCH, UNDEFINED));
  for (let at = 0; at < view.load32(frames, FixedArray.length); at += ITEMS_PER_FRAME) {
    const info = view.infoOfFunction(view.load(frames, FixedArray.TAIL, at));
    if (view.load32(info, FunctionInfo.flags) & FunctionFlag.Native) continue;
    return { info, offset: view.load(frames, FixedArray.TAIL, at + 1) >> 1 };
  }
  return undefined;
}

function readSource(engine: Engine, source: Value): string {
  const length = engine.view.load32(source, AnyString.length);
  engine.frontEnd.admit(length);
  engine.kernel.charge(length);
  return engine.values.readString(source);
}

/** New code takes the name of the script that asked for it, against which its `import()` calls are resolved. */
function closureForCaller(
  engine: Engine,
  environment: Value,
  compile: (name: string, guestName: Value | undefined) => Value,
): Value {
  const { view, sources, kernel } = engine;
  const caller = findCaller(engine);
  if (!caller) return kernel.instantiate(compile("", undefined), environment);
  const callersScript = view.load(caller.info, FunctionInfo.script);
  const info = compile(sources.nameOf(callersScript), view.load(callersScript, Script.name));
  const script = view.load(info, FunctionInfo.script);
  kernel.store(script, Script.caller, caller.info);
  view.store32(script, Script.callerOffset, caller.offset);
  return kernel.instantiate(info, environment);
}

export function compileEval(engine: Engine, guestSource: Value, scope: Value, environment: Value): Value {
  const source = readSource(engine, guestSource);
  return closureForCaller(engine, environment, (name, guestName) =>
    engine.frontEnd.compile(source, { kind: "eval", name, guestName, guestSource, scope }),
  );
}

export function compileDynamicFunction(engine: Engine, keyword: Value, parameters: Value, body: Value): Value {
  const length = engine.view.load32(parameters, AnyString.length) + engine.view.load32(body, AnyString.length);
  if (length + WRAPPER_LENGTH > MAX_STRING_LENGTH) throw new LeafError("RangeError", "Invalid string length");
  const prefix = engine.values.readString(keyword) as Parameters<typeof dynamicFunctionSource>[0];
  const { source, parametersEnd } = dynamicFunctionSource(
    prefix,
    readSource(engine, parameters),
    readSource(engine, body),
  );
  return closureForCaller(engine, UNDEFINED, (name, guestName) =>
    engine.frontEnd.compile(source, { kind: "function", name, guestName, parametersEnd }),
  );
}

export function compileModule(engine: Engine, source: Value, name: Value): Value {
  const { values, frontEnd } = engine;
  const options = { kind: "module", name: values.readString(name), guestName: name, guestSource: source } as const;
  try {
    return engine.kernel.instantiate(frontEnd.compile(readSource(engine, source), options), UNDEFINED);
  } catch (error) {
    if (error instanceof SourceError) frontEnd.failedModule = error;
    throw error;
  }
}
