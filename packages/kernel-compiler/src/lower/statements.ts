import ts from "typescript";
import * as math from "../ir/arithmetic.ts";
import * as ir from "../ir/nodes.ts";
import { fail } from "../source/error.ts";
import { lowerDeclarations } from "./declarations.ts";
import { leave, lowerBranch, lowerChoice, lowerEffect, lowerInto, lowerValue } from "./expressions.ts";
import { binary } from "./operators.ts";
import type { Scope } from "./scope.ts";

/** Lowers the body of the scope's function, whose parameters are bound. Every path ends at its destination. */
export function lowerBody(scope: Scope): ir.Node {
  const { symbol, result, destination } = scope.activation;
  const body = symbol.node.body!;
  if (!ts.isBlock(body)) return lowerInto(body, scope, result, destination);
  const statements = lowerStatements(body.statements, scope);
  if (statements.type === "never") return statements;
  return ir.sequence(statements, result === "void" ? leave(ir.nothing(), destination) : ir.unreachable());
}

function lowerStatements(statements: readonly ts.Statement[], scope: Scope): ir.Node {
  const parts: ir.Node[] = [];
  for (const statement of statements) {
    parts.push(lowerStatement(statement, scope));
    if (parts.at(-1)!.type === "never") break;
  }
  return ir.sequence(...parts);
}

function lowerStatement(node: ts.Statement, scope: Scope, labelNames: string[] = []): ir.Node {
  if (ts.isExpressionStatement(node)) return lowerEffect(node.expression, scope);
  if (ts.isVariableStatement(node)) return lowerDeclarations(node.declarationList, scope);
  if (ts.isReturnStatement(node)) {
    const { result, destination } = scope.activation;
    if (node.expression) return lowerInto(node.expression, scope, result, destination);
    return ir.hasValue(result) ? fail(node, "a value must be returned") : leave(ir.nothing(), destination);
  }
  if (ts.isIfStatement(node)) {
    const arm = (statement?: ts.Statement) => () => (statement ? lowerStatement(statement, scope) : ir.nothing());
    return lowerChoice(node.expression, scope, arm(node.thenStatement), arm(node.elseStatement));
  }
  if (ts.isBlock(node)) return lowerStatements(node.statements, scope.nested());
  if (ts.isForStatement(node) || ts.isWhileStatement(node) || ts.isDoStatement(node)) {
    return lowerLoop(node, scope, labelNames);
  }
  if (ts.isSwitchStatement(node)) return lowerSwitch(node, scope);
  if (ts.isBreakOrContinueStatement(node)) return lowerJump(node, scope);
  if (ts.isLabeledStatement(node)) {
    const names = [...labelNames, node.label.text];
    const exit = new ir.Label();
    return ir.block(exit, lowerStatement(node.statement, scope.nested({ names, exit, takesBareBreak: false }), names));
  }
  if (ts.isEmptyStatement(node) || ts.isTypeAliasDeclaration(node)) return ir.nothing();
  return fail(node, "this kind of statement is not in the kernel language");
}

function lowerJump(node: ts.BreakOrContinueStatement, scope: Scope): ir.Node {
  const isBreak = ts.isBreakStatement(node);
  const target = scope.findTarget(({ names, next, takesBareBreak }) => {
    if (node.label) return names.includes(node.label.text);
    return isBreak ? takesBareBreak : next !== undefined;
  });
  return ir.jump((isBreak ? target?.exit : target?.next) ?? fail(node, "there is nowhere to jump to"));
}

function lowerLoop(node: ts.ForStatement | ts.WhileStatement | ts.DoStatement, outer: Scope, names: string[]): ir.Node {
  const [head, start, next, exit] = [new ir.Label(), new ir.Label(), new ir.Label(), new ir.Label()];
  const scope = outer.nested({ names, exit, next, takesBareBreak: true });
  const { initializer, condition, incrementor }: Partial<ts.ForStatement> = ts.isForStatement(node)
    ? node
    : { condition: node.expression };
  let setUp = ir.nothing();
  if (initializer) {
    setUp = ts.isVariableDeclarationList(initializer)
      ? lowerDeclarations(initializer, scope)
      : lowerEffect(initializer, scope);
  }
  const testsLast = ts.isDoStatement(node);
  let body = condition && !testsLast ? ir.block(start, lowerBranch(condition, scope, start, exit)) : ir.nothing();
  if (body.type !== "never") body = ir.sequence(body, ir.block(next, lowerStatement(node.statement, scope)));
  if (body.type !== "never") {
    const step = incrementor ? lowerEffect(incrementor, scope) : ir.nothing();
    body = ir.sequence(body, step, testsLast ? lowerBranch(node.expression, scope, head, exit) : ir.jump(head));
  }
  return ir.sequence(setUp, ir.block(exit, ir.loop(head, body)));
}

export interface Case {
  readonly value: ir.Node;
  readonly label: ir.Label;
}

/** Jumps to the first case that equals `subject`: through a table when the cases are dense constants. */
export function jumpToCase(subject: ir.Node, cases: Case[], otherwise: ir.Label, at: ts.Node): ir.Node {
  const keys = cases.map(({ value }) => (value.kind === "constant" && value.type === "i32" ? value.value : Number.NaN));
  const lowest = Math.min(...keys);
  const base = lowest > 0 && lowest < 16 ? 0 : lowest;
  const span = Math.max(...keys) - base + 1;
  if (subject.kind !== "constant" && subject.type === "i32" && cases.length >= 3 && span <= 32 + cases.length * 8) {
    const labels = Array.from({ length: span }, (_, index) => cases[keys.indexOf(base + index)]?.label ?? otherwise);
    return ir.table(math.arithmetic("-", subject, ir.integer(base)), labels, otherwise);
  }
  return ir.sharing([subject], (read) => {
    const tests: ir.Node[] = [];
    for (const { value, label } of cases) {
      const miss = new ir.Label();
      tests.push(ir.block(miss, ir.branch(binary("===", read(), value, at), label, miss)));
      if (tests.at(-1)!.type === "never") return ir.sequence(...tests);
    }
    return ir.sequence(...tests, ir.jump(otherwise));
  });
}

function lowerSwitch(node: ts.SwitchStatement, outer: Scope): ir.Node {
  const exit = new ir.Label();
  const scope = outer.nested({ names: [], exit, takesBareBreak: true });
  const subject = lowerValue(node.expression, outer);
  const { clauses } = node.caseBlock;
  const labels = clauses.map(() => new ir.Label());
  const cases = clauses.flatMap((clause, index) =>
    ts.isCaseClause(clause) ? [{ value: lowerValue(clause.expression, scope), label: labels[index] }] : [],
  );
  let code = jumpToCase(subject, cases, labels[clauses.findIndex(ts.isDefaultClause)] ?? exit, node.expression);
  clauses.forEach((clause, index) => {
    code = ir.block(labels[index], code);
    // Each clause has its own names, so that no local is read on a path that skipped its declaration.
    if (code.type !== "never") code = ir.sequence(code, lowerStatements(clause.statements, scope.nested()));
  });
  return ir.block(exit, code);
}
