import type {
  ExportDefaultDeclaration,
  FunctionDeclaration,
  Identifier,
  IfStatement,
  LabeledStatement,
  Node,
  Program,
  ReturnStatement,
  Statement,
  TryStatement,
  VariableDeclaration,
} from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { Hidden, lookUp, type Variable } from "../scopes/scope.ts";
import { RESUMABLE } from "../syntax.ts";
import { emitSimpleAssignment } from "./assignments.ts";
import { emitClass } from "./classes.ts";
import { emitBranch } from "./conditions.ts";
import { Control, ControlKind, emitFinally, emitTryCatch, findTarget, guard, leave, routeTo } from "./control.ts";
import { addResource, hasResources, withDisposal } from "./disposal.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { enterScope } from "./environments.ts";
import { emitEffect, emitInto, emitNamed, emitValue, operand, operandDuring } from "./expressions.ts";
import { emitLoop, isLoop } from "./loops.ts";
import { storeHoistedFunction } from "./outer-declarations.ts";
import { emitDestructuring, emitElement } from "./patterns.ts";
import { emitAwait } from "./suspension.ts";
import { emitSwitch } from "./switch.ts";
import { hiddenVariable, initializeBinding, initializeVariable, loadUnchecked } from "./variables.ts";

type Item = Program["body"][number];

export function emitStatements(out: Emitter, list: readonly Item[]): void {
  for (let index = 0; index < list.length; index++) emitStatement(out, list[index]);
}

/** Statements in the scope that a node opens, if it opens one. */
export function emitScopedStatements(out: Emitter, node: Node, list: readonly Item[]): void {
  const { scope: outerScope } = out;
  const scope = out.unit.analysis.scopes.get(node);
  enterScope(out, scope);
  if (hasResources(scope)) withDisposal(out, scope, node.end - 1, () => emitStatements(out, list));
  else emitStatements(out, list);
  out.scope = outerScope;
}

export function emitStatement(out: Emitter, node: Item): void {
  const { top, scope } = out;
  // Errors need only the marks of what can throw. Profiles and `inspect` need every line.
  if (node.type !== "BlockStatement" && node.type !== "FunctionDeclaration") out.mark(node.start);
  switch (node.type) {
    case "ExpressionStatement":
      if (out.completion === NO_REGISTER) emitEffect(out, node.expression);
      else emitInto(out, node.expression, out.completion);
      if (node === out.plan.superStatement) hiddenVariable(out, Hidden.this).ready = true;
      break;
    case "VariableDeclaration":
      emitVariables(out, node);
      break;
    case "ReturnStatement":
      emitReturn(out, node);
      break;
    case "IfStatement":
      resetCompletion(out);
      emitIf(out, node);
      break;
    case "BlockStatement":
      emitScopedStatements(out, node, node.body);
      break;
    case "FunctionDeclaration":
      emitFunctionStatement(out, node);
      break;
    case "BreakStatement":
    case "ContinueStatement":
      leave(out, targetOf(out, node));
      break;
    case "ForStatement":
    case "WhileStatement":
    case "ForOfStatement":
    case "ForInStatement":
    case "DoWhileStatement":
      resetCompletion(out);
      emitLoop(out, node, undefined);
      break;
    case "ThrowStatement":
      emitValue(out, node.argument);
      out.mark(node.start);
      out.emit(Op.Throw);
      break;
    case "SwitchStatement":
      resetCompletion(out);
      emitSwitch(out, node);
      break;
    case "TryStatement":
      resetCompletion(out);
      emitTry(out, node);
      break;
    case "LabeledStatement":
      emitLabelled(out, node);
      break;
    case "ClassDeclaration":
      emitClass(out, node, "default");
      initializeBinding(out, node.id?.name ?? Hidden.defaultExport);
      break;
    case "WithStatement": {
      const subject = operand(out, node.object, 0);
      out.mark(node.start);
      out.callRuntime(Runtime.EnterWith, subject);
      const object = out.save();
      enterScope(out, out.unit.analysis.scopes.get(node));
      out.load(object);
      initializeVariable(out, hiddenVariable(out, Hidden.object));
      resetCompletion(out);
      emitStatement(out, node.body);
      break;
    }
    case "ExportNamedDeclaration":
      if (node.declaration) emitStatement(out, node.declaration);
      break;
    case "ExportDefaultDeclaration":
      emitExportDefault(out, node);
      break;
  }
  out.top = top;
  out.scope = scope;
}

/** A statement that holds others has the value undefined unless one of them gives it another. */
function resetCompletion(out: Emitter): void {
  if (out.completion === NO_REGISTER) return;
  out.emit(Op.LdaUndefined);
  out.store(out.completion);
}

export function emitVariables(out: Emitter, { kind, declarations }: VariableDeclaration): void {
  const { top } = out;
  for (let index = 0; index < declarations.length; index++) {
    const { id, init } = declarations[index];
    if (id.type === "ObjectPattern" || id.type === "ArrayPattern") {
      if (init) emitDestructuring(out, id, operandDuring(out, init, id.start, id.end), kind !== "var", init);
    } else if (kind !== "var") {
      const { name } = id as Identifier;
      if (init) emitNamed(out, init, name);
      else out.emit(Op.LdaUndefined);
      if (kind !== "let" && kind !== "const") addResource(out, kind, id.start);
      initializeBinding(out, name);
    } else if (init) emitSimpleAssignment(out, id, init, (id as Identifier).name, false);
    out.top = top;
  }
}

function emitReturn(out: Emitter, { argument, start }: ReturnStatement): void {
  if (argument === null) out.emit(Op.LdaUndefined);
  else if ((out.plan.flags & RESUMABLE) === RESUMABLE) emitAwait(out, operand(out, argument, 0), start);
  else emitValue(out, argument);
  leave(out, null);
}

function targetOf(out: Emitter, node: Statement): Control | null {
  if (node.type === "BreakStatement") return findTarget(out, ControlKind.Break, node.label?.name);
  return node.type === "ContinueStatement" ? findTarget(out, ControlKind.Continue, node.label?.name) : null;
}

function emitIf(out: Emitter, node: IfStatement): void {
  const end = new Label();
  let rest: Statement | null = node;
  for (; rest?.type === "IfStatement"; rest = rest.alternate) {
    const { consequent }: IfStatement = rest;
    const only = consequent.type === "BlockStatement" && consequent.body.length === 1 ? consequent.body[0] : consequent;
    const target = targetOf(out, only);
    if (target !== null) {
      emitBranch(out, rest.test, true, routeTo(out, target) as Label);
      continue;
    }
    const otherwise = new Label();
    emitBranch(out, rest.test, false, otherwise);
    emitStatement(out, consequent);
    if (rest.alternate) out.jump(Op.Jump, end);
    out.bind(otherwise);
  }
  if (rest) emitStatement(out, rest);
  out.bind(end);
}

/** The function exists already, unless it is a branch of an `if`. Annex B may copy it to a variable here. */
function emitFunctionStatement(out: Emitter, node: FunctionDeclaration): void {
  const { scopes, hoistedFunctions } = out.unit.analysis;
  enterScope(out, scopes.get(node));
  if (!hoistedFunctions?.has(node)) return;
  const { name } = node.id as Identifier;
  loadUnchecked(out, lookUp(out.scope, name) as Variable);
  storeHoistedFunction(out, name);
}

function emitLabelled(out: Emitter, node: LabeledStatement): void {
  const names: string[] = [];
  let body: Statement = node;
  for (; body.type === "LabeledStatement"; body = body.body) names.push(body.label.name);
  if (isLoop(body)) {
    resetCompletion(out);
    emitLoop(out, body, names);
    return;
  }
  const exit = new Control(out, ControlKind.LabelledBreak, names);
  emitStatement(out, body);
  exit.close(out);
}

function emitTry(out: Emitter, { block, handler, finalizer }: TryStatement): void {
  const { scope } = out;
  const emitBlock = (): void => emitStatement(out, block);
  const emitHandler = (): void => {
    if (handler?.param) {
      const exception = out.save();
      enterScope(out, out.unit.analysis.scopes.get(handler));
      emitElement(out, handler.param, true, () => out.load(exception));
    }
    resetCompletion(out);
    if (handler) emitStatement(out, handler.body);
    out.scope = scope;
  };
  const emitGuarded = handler ? () => emitTryCatch(out, emitBlock, emitHandler) : emitBlock;
  if (finalizer === null) {
    emitGuarded();
    return;
  }
  emitFinally(out, guard(out, emitGuarded), () => {
    const { completion } = out;
    const saved = completion === NO_REGISTER ? completion : out.temporary();
    out.move(completion, saved);
    resetCompletion(out);
    emitStatement(out, finalizer);
    out.move(saved, completion);
  });
}

function emitExportDefault(out: Emitter, { declaration }: ExportDefaultDeclaration): void {
  if (declaration.type === "ClassDeclaration") emitStatement(out, declaration);
  else if (declaration.type !== "FunctionDeclaration") {
    emitNamed(out, declaration, "default");
    initializeBinding(out, Hidden.defaultExport);
  }
}
