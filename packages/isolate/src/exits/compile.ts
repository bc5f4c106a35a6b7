/** Compiles code for a guest that is running. Nothing moves here: short of memory, the exit is called again. */

import { FunctionFlag } from "@flatplane/bytecode";
import { AnyString, FixedArray, FunctionInfo, ITEMS_PER_FRAME, Script, UNDEFINED, type Value } from "@flatplane/layout";
import { dynamicFunctionSource } from "@flatplane/parser";
import type { Engine } from "../engine/engine.ts";
import { type CompileOptions, SourceError } from "../engine/front-end.ts";
import { checked } from "../engine/values.ts";
import { infoOf } from "./stack.ts";

/** Enough to see past `eval`, `call` and their like. */
const FRAMES_TO_SEARCH = 4;

/** The FunctionInfo and bytecode offset of the innermost call that is not a built-in's. */
function findCaller(engine: Engine): [info: Value, offset: number] | undefined {
  const { view } = engine;
  const frames = checked(engine.kernel.captureFrames(FRAMES_TO_SEARCH, UNDEFINED));
  for (let at = 0; at < view.load32(frames, FixedArray.length); at += ITEMS_PER_FRAME) {
    const info = infoOf(engine, view.load(frames, FixedArray.TAIL, at));
    if (view.load32(info, FunctionInfo.flags) & FunctionFlag.Native) continue;
    return [info, view.load(frames, FixedArray.TAIL, at + 1) >> 1];
  }
  return undefined;
}

function readSource(engine: Engine, source: Value): string {
  const length = engine.view.load32(source, AnyString.length);
  engine.frontEnd.admit(length);
  engine.kernel.charge(length);
  return engine.values.readString(source);
}

function closureOf(engine: Engine, source: string, options: CompileOptions, environment: Value): Value {
  return engine.kernel.instantiate(engine.frontEnd.compile(source, options), environment);
}

/** New code takes the name of the script that asked for it, against which its `import()` calls are resolved. */
function closureForCaller(
  engine: Engine,
  source: string,
  options: Omit<CompileOptions, "name">,
  environment: Value,
): Value {
  const { view, values } = engine;
  const [caller, offset] = findCaller(engine) ?? [UNDEFINED, 0];
  const callersScript = caller === UNDEFINED ? undefined : view.load(caller, FunctionInfo.script);
  const name = callersScript === undefined ? "" : values.readString(view.load(callersScript, Script.name));
  const closure = closureOf(engine, source, { ...options, name }, environment);
  const script = view.load(infoOf(engine, closure), FunctionInfo.script);
  engine.kernel.store(script, Script.caller, caller);
  view.store32(script, Script.callerOffset, offset);
  return closure;
}

export function compileEval(engine: Engine, source: Value, scope: Value, environment: Value): Value {
  const options = { kind: "eval", guestSource: source, scope } as const;
  return closureForCaller(engine, readSource(engine, source), options, environment);
}

export function compileDynamicFunction(engine: Engine, keyword: Value, parameters: Value, body: Value): Value {
  const { values } = engine;
  const prefix = values.readString(keyword) as Parameters<typeof dynamicFunctionSource>[0];
  const { source, parametersEnd } = dynamicFunctionSource(
    prefix,
    readSource(engine, parameters),
    readSource(engine, body),
  );
  return closureForCaller(engine, source, { kind: "function", parseOptions: { parametersEnd } }, UNDEFINED);
}

export function compileModule(engine: Engine, source: Value, name: Value): Value {
  const { values, frontEnd } = engine;
  const options = { kind: "module", name: values.readString(name), guestSource: source } as const;
  try {
    return closureOf(engine, readSource(engine, source), options, UNDEFINED);
  } catch (error) {
    if (error instanceof SourceError) frontEnd.failedModule = error;
    throw error;
  }
}
