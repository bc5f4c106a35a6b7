import type {
  DoWhileStatement,
  ForInStatement,
  ForOfStatement,
  ForStatement,
  Statement,
  WhileStatement,
} from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { type Scope, ScopeFlag } from "../scopes/scope.ts";
import { emitBranch } from "./conditions.ts";
import { Control, ControlKind, emitFinally, emitTryCatch, guard } from "./control.ts";
import { addResource, withDisposal } from "./disposal.ts";
import type { Emitter } from "./emitter.ts";
import { enterScope } from "./environments.ts";
import { emitEffect, emitValue } from "./expressions.ts";
import { closeOnExits, openIterator } from "./iterators.ts";
import { emitElement } from "./patterns.ts";
import { emitStatement, emitVariables } from "./statements.ts";
import { closeLoop, emitAwait, type LoopHeader, openLoop } from "./suspension.ts";
import { initializeBinding } from "./variables.ts";

export type Loop = WhileStatement | DoWhileStatement | ForStatement | ForInStatement | ForOfStatement;
type Names = readonly string[] | undefined;

export function isLoop(node: Statement): node is Loop {
  const { type } = node;
  return (
    type === "ForStatement" ||
    type === "WhileStatement" ||
    type === "ForOfStatement" ||
    type === "ForInStatement" ||
    type === "DoWhileStatement"
  );
}

/** `names` are the loop's labels. */
export function emitLoop(out: Emitter, node: Loop, names: Names): void {
  const exit = new Control(out, ControlKind.Break, names);
  if (node.type === "ForStatement") emitFor(out, node, names);
  else if (node.type === "ForInStatement") emitForIn(out, node, names, exit.label);
  else if (node.type === "ForOfStatement") (node.await ? emitForAwait : emitForOf)(out, node, names, exit.label);
  else {
    const header = openHeader(out, node);
    if (node.type === "WhileStatement") emitBranch(out, node.test, false, exit.label);
    emitBody(out, node, names);
    if (node.type === "DoWhileStatement") emitBranch(out, node.test, false, exit.label);
    jumpBack(out, node, header);
  }
  exit.close(out);
}

function openHeader(out: Emitter, node: Loop): LoopHeader {
  return openLoop(out, out.resumeCases === null ? 0 : (out.unit.analysis.loopResumePoints?.get(node) ?? 0));
}

function jumpBack(out: Emitter, node: Loop, header: LoopHeader): void {
  out.mark(node.start);
  closeLoop(out, header);
}

function emitBody(out: Emitter, node: Loop, names: Names): void {
  const next = new Control(out, ControlKind.Continue, names);
  emitStatement(out, node.body);
  next.close(out);
}

function emitFor(out: Emitter, node: ForStatement, names: Names): void {
  const { init, test, update } = node;
  const scope = out.unit.analysis.scopes.get(node);
  enterScope(out, scope);
  const perIteration = init?.type === "VariableDeclaration" && init.kind === "let" ? scope : undefined;
  withDisposal(out, scope, node.start, () => {
    if (init?.type === "VariableDeclaration") emitVariables(out, init);
    else if (init) emitEffect(out, init);
    copyEnvironment(out, perIteration);
    const done = new Label();
    const header = openHeader(out, node);
    if (test) emitBranch(out, test, false, done);
    emitBody(out, node, names);
    copyEnvironment(out, perIteration);
    if (update) emitEffect(out, update);
    jumpBack(out, node, header);
    out.bind(done);
  });
}

/** https://tc39.es/ecma262/#sec-createperiterationenvironment */
function copyEnvironment(out: Emitter, scope: Scope | undefined): void {
  if (!scope?.slots) return;
  out.emit(Op.CloneEnvironment, scope.register, scope.slots.length);
  out.store(scope.register);
}

function emitSubject(out: Emitter, node: ForInStatement | ForOfStatement): void {
  const { scope, top } = out;
  const { left } = node;
  if (left.type === "VariableDeclaration" && left.declarations[0].init) emitVariables(out, left);
  enterScope(out, out.unit.analysis.scopes.get(left));
  emitValue(out, node.right);
  out.scope = scope;
  out.top = top;
}

/** Binds the value in the accumulator, and runs the body. */
function emitIteration(out: Emitter, node: ForInStatement | ForOfStatement, names: Names): void {
  const { scope: outerScope, top } = out;
  const { left } = node;
  const scope = out.unit.analysis.scopes.get(node);
  const target = left.type === "VariableDeclaration" ? left.declarations[0].id : left;
  const kind = left.type === "VariableDeclaration" ? left.kind : "var";
  const value = out.save();
  const variable = target.type === "Identifier" ? scope?.variables.get(target.name) : undefined;
  if (scope && variable && !variable.captured && !(scope.flags & ScopeFlag.SeenByEval)) variable.register = value;
  enterScope(out, scope);
  withDisposal(out, scope, node.start, () => {
    if (variable && (kind === "using" || kind === "await using")) {
      out.load(value);
      addResource(out, kind, target.start);
      initializeBinding(out, variable.name);
    } else emitElement(out, target, kind !== "var", () => out.load(value));
    emitBody(out, node, names);
  });
  out.scope = outerScope;
  out.top = top;
}

function emitForIn(out: Emitter, node: ForInStatement, names: Names, done: Label): void {
  emitSubject(out, node);
  out.jump(Op.JumpIfNullish, done);
  const state = out.save();
  out.mark(node.right.start);
  out.callRuntime(Runtime.ForInPrepare, state);
  out.store(state);
  const header = openHeader(out, node);
  out.callRuntime(Runtime.ForInNext, state);
  out.jump(Op.JumpIfUndefined, done);
  emitIteration(out, node, names);
  jumpBack(out, node, header);
}

function emitForOf(out: Emitter, node: ForOfStatement, names: Names, done: Label): void {
  emitSubject(out, node);
  const iteration = openIterator(out, node.right.start, node.right);
  const header = openHeader(out, node);
  out.emit(Op.IteratorStep, iteration.iterator, iteration.next);
  out.jump(Op.JumpIfHole, done);
  const region = guard(out, () => emitIteration(out, node, names));
  jumpBack(out, node, header);
  closeOnExits(out, region, iteration);
}

function emitForAwait(out: Emitter, node: ForOfStatement, names: Names, done: Label): void {
  const position = node.right.start;
  emitSubject(out, node);
  const iterator = out.save();
  out.blame(position, node.right);
  out.callRuntime(Runtime.OpenAsyncIterator, iterator);
  out.store(iterator);
  out.emit(Op.GetNamed, iterator, out.constant("next"));
  const next = out.save();
  const result = out.temporary();

  const header = openHeader(out, node);
  out.mark(position);
  out.emitWithList(Op.CallMethod, [], next, iterator);
  out.store(result);
  emitAwait(out, result, position);
  out.store(result);
  out.callRuntime(Runtime.ValueOfIteratorResult, result);
  out.jump(Op.JumpIfHole, done);
  const region = guard(out, () => emitIteration(out, node, names));
  jumpBack(out, node, header);

  // https://tc39.es/ecma262/#sec-asynciteratorclose
  emitFinally(out, region, (token) => {
    const closed = new Label();
    const close = (): void => {
      out.callRuntime(Runtime.CallIteratorReturn, iterator);
      out.jump(Op.JumpIfHole, closed);
      out.store(result);
      emitAwait(out, result, position);
      out.store(result);
      out.callRuntime(Runtime.requireIteratorResult, result);
    };
    emitTryCatch(out, close, () => {
      // An exception from the loop's body wins over one from closing.
      out.store(result);
      out.load(token);
      out.jump(Op.JumpIfFalsy, closed);
      out.load(result);
      out.emit(Op.Rethrow);
    });
    out.bind(closed);
  });
}
