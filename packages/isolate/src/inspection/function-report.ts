import { type Bytecode, type Constant, decode, formatInstruction, type Primitive } from "@flatplane/bytecode";
import {
  CompiledBody,
  Executable,
  Feedback,
  FixedArray,
  FunctionInfo,
  JSBoundFunction,
  JSFunction,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { HeapReader } from "./heap-reader.ts";
import { placeCursor, placeOf } from "./places.ts";
import { describeSite } from "./sites.ts";
import type { FunctionReport, InstructionReport } from "./types.ts";

function itemsOf({ view }: Engine, array: Value): Value[] {
  const length = view.load32(array, FixedArray.length);
  return Array.from({ length }, (_, index) => view.load(array, FixedArray.TAIL, index));
}

/** As much of a constant as the disassembler shows. */
function readConstant(engine: Engine, value: Value): Constant {
  const { view, values, installer } = engine;
  switch (view.typeOf(value)) {
    case Type.FunctionInfo:
      return { kind: "function", function: installer.readFunction(value, null) };
    case Type.FixedArray:
      return { kind: "elements", elements: itemsOf(engine, value).map((item) => values.read(item) as Primitive) };
    case Type.StoredScope:
      return { kind: "scope", scope: { parent: null, encoded: "" } };
    default:
      return values.read(value) as Constant;
  }
}

export function tierOf({ view }: Engine, executable: Value | undefined): FunctionReport["tier"] {
  const code = executable && view.load32(executable, Executable.code);
  if (!code) return "interpreter";
  const feedback = view.load(executable, Executable.feedback);
  return code === view.load32(feedback, Feedback.baseline) ? "baseline" : "optimized";
}

/** A function literal has no Executable until a closure is made of it. */
function report(engine: Engine, info: Value, executable: Value | undefined): FunctionReport {
  const { view, values } = engine;
  const reader = new HeapReader(view);
  const heading = { name: reader.nameOf(info), ...placeOf(engine, info) };
  const body = view.load(info, FunctionInfo.body);
  if (body === UNDEFINED) return { ...heading, tier: "lazy", bytecode: [], functions: [] };

  const known = executable && view.load(executable, Executable.feedback);
  const feedback = known === UNDEFINED ? undefined : known;
  const constants = view.load(body, CompiledBody.constants);
  const listing = {
    parameterCount: view.loadU16(body, CompiledBody.parameterCount),
    constants: itemsOf(engine, constants).map((value) => readConstant(engine, value)),
  } as Partial<Bytecode> as Bytecode;
  const locate = placeCursor(engine, info);
  const bytecode: InstructionReport[] = [];
  const functions: FunctionReport[] = [];
  for (const at = decode(values.readBytes(view.load(body, CompiledBody.code))); !at.done; at.advance()) {
    const { line, column } = locate(at.offset);
    const site = describeSite(reader, at, constants, feedback);
    bytecode.push({ offset: at.offset, opcode: at.name, text: formatInstruction(at, listing), line, column, site });
    if (at.name !== "CreateClosure") continue;
    const shared = feedback && view.load(feedback, Feedback.TAIL, at.operand("slot"));
    functions.push(report(engine, view.load(constants, FixedArray.TAIL, at.operand("code")), shared || undefined));
  }
  return { ...heading, tier: tierOf(engine, executable), bytecode, functions };
}

export function reportFunction(engine: Engine, value: Value): FunctionReport {
  const { view } = engine;
  let callee = value;
  while (view.typeOf(callee) === Type.JSBoundFunction) callee = view.load(callee, JSBoundFunction.target);
  if (view.typeOf(callee) !== Type.JSFunction) throw new TypeError("Only a guest's function can be inspected");
  const executable = view.load(callee, JSFunction.executable);
  return report(engine, view.load(executable, Executable.info), executable);
}
