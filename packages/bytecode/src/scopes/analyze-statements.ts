import type {
  ForInStatement,
  ForOfStatement,
  Identifier,
  Node,
  Program,
  Statement,
  VariableDeclaration,
} from "@flatplane/parser";
import { RESUMABLE } from "../syntax.ts";
import type { Analyzer } from "./analyze.ts";
import { analyzeClass } from "./analyze-class.ts";
import { analyzeExpression, analyzePattern } from "./analyze-expressions.ts";
import { Hidden, nearestVarScope } from "./scope.ts";

type Item = Program["body"][number];

export function analyzeStatements(analyzer: Analyzer, list: readonly Item[]): void {
  for (let index = 0; index < list.length; index++) analyzeStatement(analyzer, list[index]);
}

function analyzeStatement(analyzer: Analyzer, node: Item): void {
  const { scope } = analyzer;
  const { scopes } = analyzer.analysis;
  analyzer.limits.enter(node);
  switch (node.type) {
    case "ExpressionStatement": {
      const { expression } = node;
      if (expression.type === "AssignmentExpression" && expression.left.type === "Identifier") {
        analyzeExpression(analyzer, expression.right);
        analyzer.assign(expression.left, false);
      } else analyzeExpression(analyzer, expression);
      break;
    }
    case "VariableDeclaration":
      analyzeVariables(analyzer, node);
      break;
    case "ReturnStatement":
      if (!node.argument) break;
      analyzeExpression(analyzer, node.argument);
      if ((analyzer.plan.flags & RESUMABLE) === RESUMABLE) analyzer.plan.resumePoints++;
      break;
    case "IfStatement": {
      let rest: Statement | null = node;
      for (; rest?.type === "IfStatement"; rest = rest.alternate) {
        analyzeExpression(analyzer, rest.test);
        analyzeStatement(analyzer, rest.consequent);
      }
      if (rest) analyzeStatement(analyzer, rest);
      break;
    }
    case "BlockStatement":
      analyzer.enter(scopes.get(node));
      analyzeStatements(analyzer, node.body);
      break;
    case "FunctionDeclaration":
      analyzer.enter(scopes.get(node));
      if (analyzer.analysis.hoistedFunctions?.has(node)) {
        analyzer.countWrite(nearestVarScope(scope)?.variables.get((node.id as Identifier).name) ?? null);
      }
      break;
    case "ForStatement": {
      analyzer.enter(scopes.get(node));
      if (node.init?.type === "VariableDeclaration") analyzeVariables(analyzer, node.init);
      else if (node.init) analyzeExpression(analyzer, node.init);
      const before = openLoop(analyzer);
      if (node.test) analyzeExpression(analyzer, node.test);
      analyzeStatement(analyzer, node.body);
      if (node.update) analyzeExpression(analyzer, node.update);
      closeLoop(analyzer, node, before);
      break;
    }
    case "WhileStatement":
    case "DoWhileStatement": {
      const before = openLoop(analyzer);
      analyzeExpression(analyzer, node.test);
      analyzeStatement(analyzer, node.body);
      closeLoop(analyzer, node, before);
      break;
    }
    case "ForInStatement":
    case "ForOfStatement":
      analyzeForEach(analyzer, node);
      break;
    case "ThrowStatement":
      analyzeExpression(analyzer, node.argument);
      break;
    case "SwitchStatement":
      analyzeExpression(analyzer, node.discriminant);
      analyzer.enter(scopes.get(node));
      for (const { test, consequent } of node.cases) {
        if (test) analyzeExpression(analyzer, test);
        analyzeStatements(analyzer, consequent);
      }
      break;
    case "TryStatement":
      analyzeStatement(analyzer, node.block);
      if (node.handler) {
        analyzer.enter(scopes.get(node.handler));
        if (node.handler.param) analyzePattern(analyzer, node.handler.param, true);
        analyzeStatement(analyzer, node.handler.body);
        analyzer.scope = scope;
      }
      if (node.finalizer) analyzeStatement(analyzer, node.finalizer);
      break;
    case "LabeledStatement":
      analyzeStatement(analyzer, node.body);
      break;
    case "ClassDeclaration":
      analyzeClass(analyzer, node);
      analyzer.initialize(node.id?.name ?? Hidden.defaultExport);
      break;
    case "WithStatement":
      analyzeExpression(analyzer, node.object);
      analyzer.enter(scopes.get(node));
      analyzeStatement(analyzer, node.body);
      break;
    case "ExportNamedDeclaration":
      if (node.declaration) analyzeStatement(analyzer, node.declaration);
      break;
    case "ExportDefaultDeclaration": {
      const { declaration } = node;
      if (declaration.type === "ClassDeclaration") analyzeStatement(analyzer, declaration);
      else if (declaration.type !== "FunctionDeclaration") {
        analyzeExpression(analyzer, declaration);
        analyzer.initialize(Hidden.defaultExport);
      }
      break;
    }
  }
  analyzer.scope = scope;
  analyzer.limits.depthLeft++;
}

function openLoop(analyzer: Analyzer): number {
  analyzer.loopDepth++;
  return analyzer.plan.resumePoints;
}

function closeLoop(analyzer: Analyzer, node: Node, resumePointsBefore: number): void {
  analyzer.loopDepth--;
  const count = analyzer.plan.resumePoints - resumePointsBefore;
  if (count === 0) return;
  analyzer.analysis.loopResumePoints ??= new Map();
  analyzer.analysis.loopResumePoints.set(node, count);
}

function analyzeForEach(analyzer: Analyzer, node: ForInStatement | ForOfStatement): void {
  const { scope } = analyzer;
  const { left } = node;
  const awaits = node.type === "ForOfStatement" && node.await;
  if (left.type === "VariableDeclaration" && left.declarations[0].init) analyzeVariables(analyzer, left);
  analyzer.enter(analyzer.analysis.scopes.get(left));
  analyzeExpression(analyzer, node.right);
  analyzer.scope = scope;
  const before = openLoop(analyzer);
  if (awaits) analyzer.plan.resumePoints++;
  analyzer.enter(analyzer.analysis.scopes.get(node));
  if (left.type === "VariableDeclaration") analyzePattern(analyzer, left.declarations[0].id, left.kind !== "var");
  else analyzePattern(analyzer, left, false);
  analyzeStatement(analyzer, node.body);
  closeLoop(analyzer, node, before);
  if (awaits) analyzer.plan.resumePoints++;
}

function analyzeVariables(analyzer: Analyzer, { kind, declarations }: VariableDeclaration): void {
  for (let index = 0; index < declarations.length; index++) {
    const { id, init } = declarations[index];
    if (init) analyzeExpression(analyzer, init);
    if (id.type !== "Identifier") analyzePattern(analyzer, id, kind !== "var");
    else if (kind !== "var") analyzer.initialize(id.name);
    else if (init) analyzer.assign(id, false);
  }
}
