/** Whole functions: their closures, and the frame of code around their statements. */

import type { FunctionNode, Pattern, Range } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { type FunctionCode, FunctionFlag } from "../compiled.ts";
import { Op, Register } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { encodeScope } from "../scopes/encoding.ts";
import type { FunctionPlan } from "../scopes/plan.ts";
import { Hidden } from "../scopes/scope.ts";
import { flagsOf, RESUMABLE } from "../syntax.ts";
import { initializeDerivedInstance, superConstructor } from "./calls.ts";
import { emitInitializers } from "./classes.ts";
import { leave } from "./control.ts";
import { hasResources, withDisposal } from "./disposal.ts";
import { Emitter, NO_REGISTER, type Unit } from "./emitter.ts";
import { environmentOf, instantiateFunctions } from "./environments.ts";
import { emitValue } from "./expressions.ts";
import { openModule } from "./modules.ts";
import { declareOutside } from "./outer-declarations.ts";
import { bindParameters, copyRegistersToSlots, openFunctionScope } from "./parameters.ts";
import { emitStatements } from "./statements.ts";
import { createGenerator, emitResumeDispatch, Resumption, suspend } from "./suspension.ts";
import { hiddenVariable, loadVariable } from "./variables.ts";

/** https://tc39.es/ecma262/#sec-static-semantics-expectedargumentcount */
function expectedArgumentCount(parameters: readonly Pattern[]): number {
  let count = 0;
  for (; count < parameters.length; count++) {
    const { type } = parameters[count];
    if (type === "AssignmentPattern" || type === "RestElement") break;
  }
  return count;
}

function createClosure(out: Emitter, code: FunctionCode): void {
  out.emit(Op.CreateClosure, environmentOf(out, out.scope), out.newConstant({ kind: "function", function: code }));
}

/** `context` has the flags that the function's own text does not show, and `text` is what `toString` gives. */
export function emitClosure(out: Emitter, node: FunctionNode, name: string, context: number, text: Range): void {
  if (!out.reachable) return;
  if (!node.summary) {
    createClosure(out, generatePlan(out.unit, out.unit.analysis.plans.get(node) as FunctionPlan, name, text));
    return;
  }
  createClosure(out, {
    name,
    length: expectedArgumentCount(node.params),
    flags: flagsOf(node, out.inherited | context),
    start: text.start,
    end: text.end,
    parseStart: node.start,
    outerScope: encodeScope(out.scope),
    bytecode: undefined,
    entry: undefined,
  });
}

export function emitFunctionExpression(out: Emitter, node: FunctionNode, name: string): void {
  emitClosure(out, node, node.id?.name ?? name, 0, node);
}

/** For a function that has no text of its own. */
export function emitPlannedClosure(out: Emitter, plan: FunctionPlan, name: string): void {
  if (out.reachable) createClosure(out, generatePlan(out.unit, plan, name, plan.range));
}

export function generatePlan(unit: Unit, plan: FunctionPlan, name: string, text: Range): FunctionCode {
  const out = new Emitter(unit, plan);
  out.mark(plan.range.start);
  if (plan.topLevel === "module") emitModule(out);
  else if (plan.flags & FunctionFlag.Generator) emitGenerator(out);
  else if (plan.flags & FunctionFlag.Async) emitAsyncFunction(out);
  else if (plan.flags & FunctionFlag.DerivedConstructor) emitDerivedConstructor(out);
  else {
    emitPrologue(out);
    emitBody(out);
  }
  return {
    name,
    length: expectedArgumentCount(plan.parameters),
    flags: plan.flags,
    start: text.start,
    end: text.end,
    parseStart: plan.range.start,
    outerScope: null,
    bytecode: out.finish(),
    entry: out.entry,
  };
}

function emitPrologue(out: Emitter): void {
  const { plan } = out;
  if (plan.topLevel === "script" || plan.topLevel === "eval") out.completion = out.temporary();
  openFunctionScope(out);
  if (!plan.simpleParameters) bindParameters(out);
  if (plan.outer) declareOutside(out, plan.outer);
  else instantiateFunctions(out, plan.bodyScope);
}

/** Ends with a return, or with a jump to the epilogue. */
function emitBody(out: Emitter): void {
  const { statements, expression, members, bodyScope, range } = out.plan;
  if (members) emitInitializers(out, members);
  else if (statements && hasResources(bodyScope)) {
    withDisposal(out, bodyScope, range.end - 1, () => emitStatements(out, statements));
  } else if (statements) emitStatements(out, statements);

  if (expression) emitValue(out, expression);
  else if (out.completion !== NO_REGISTER) out.load(out.completion);
  else if (out.plan.flags & FunctionFlag.DerivedConstructor) returnThis(out);
  else out.emit(Op.LdaUndefined);
  leave(out, null);
}

function emitGenerator(out: Emitter): void {
  const { flags, resumePoints } = out.plan;
  emitResumeDispatch(out, resumePoints);
  emitPrologue(out);
  createGenerator(out, (flags & RESUMABLE) === RESUMABLE ? Runtime.CreateAsyncGenerator : Runtime.CreateGenerator);
  // The library answers `throw` and `return` itself until the body has started.
  suspend(out, Resumption.Always);
  emitBody(out);
}

function emitAsyncFunction(out: Emitter): void {
  const { resumePoints } = out.plan;
  if (resumePoints > 0) {
    emitResumeDispatch(out, resumePoints);
    createGenerator(out, Runtime.CreateAsyncActivation);
  }
  settleWith(out, () => {
    emitPrologue(out);
    emitBody(out);
  });
}

/** Turns what some code returns or throws into the function's promise. One that never awaits has no activation. */
function settleWith(out: Emitter, emitCode: () => void): void {
  const { offset: start, top, generator } = out;
  const settle = (withActivation: number, without: number): void => {
    out.top = top;
    if (generator === NO_REGISTER) out.callRuntime(without, out.save());
    else out.callRuntime(withActivation, generator, out.save());
    out.emit(Op.Return);
  };
  out.epilogue = new Label();
  emitCode();
  const end = out.offset;
  out.bind(out.epilogue);
  settle(Runtime.AsyncFunctionResolve, Runtime.AsyncFunctionResult);
  out.bindHandler(start, end);
  settle(Runtime.AsyncFunctionReject, Runtime.AsyncFunctionFailure);
}

function emitModule(out: Emitter): void {
  const { scope, statements, resumePoints } = out.plan;
  emitResumeDispatch(out, resumePoints + 1);
  openModule(out, statements ?? []);
  copyRegistersToSlots(out);
  instantiateFunctions(out, scope);
  createGenerator(out, Runtime.CreateAsyncActivation);
  suspend(out, Resumption.Always);
  if (resumePoints > 0) settleWith(out, () => emitBody(out));
  else emitBody(out);
}

function returnThis(out: Emitter): void {
  loadVariable(out, hiddenVariable(out, Hidden.this), out.plan.range.end - 1);
  out.emit(Op.Return);
}

function emitDerivedConstructor(out: Emitter): void {
  emitPrologue(out);
  if (out.plan.statements === null) {
    const parent = superConstructor(out);
    out.keepsArguments = true;
    out.emit(Op.CreateRest, 0);
    const values = out.save();
    out.load(Register.newTarget);
    out.emit(Op.ConstructWithArray, parent, values);
    initializeDerivedInstance(out, out.save());
    out.emit(Op.Return);
    return;
  }

  // What is returned is checked outside of any `try`.
  const isObject = new Label();
  const isUndefined = new Label();
  out.epilogue = new Label();
  emitBody(out);
  out.bind(out.epilogue);
  out.jump(Op.JumpIfObject, isObject);
  out.jump(Op.JumpIfUndefined, isUndefined);
  out.throwFromRuntime(Runtime.ThrowDerivedReturn);
  out.bind(isUndefined);
  hiddenVariable(out, Hidden.this).ready = false;
  returnThis(out);
  out.bind(isObject);
  out.emit(Op.Return);
}
