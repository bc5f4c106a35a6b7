import type {
  AssignmentTarget,
  Expression,
  FunctionNode,
  MemberExpression,
  Node,
  ObjectExpression,
  Pattern,
  SpreadElement,
} from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import { isIdentifier, isMethod } from "../syntax.ts";
import type { Analyzer } from "./analyze.ts";
import { analyzeClass } from "./analyze-class.ts";
import { ArgumentsUse } from "./plan.ts";
import { Hidden, Scope } from "./scope.ts";
import { useDirectEval, useHidden, useSuperCall } from "./uses.ts";

export function analyzePattern(analyzer: Analyzer, node: AssignmentTarget, initializes: boolean): void {
  analyzer.limits.enter(node);
  switch (node.type) {
    case "Identifier":
      if (initializes) analyzer.initialize(node.name);
      else analyzer.assign(node, true);
      break;
    case "AssignmentPattern":
      analyzeExpression(analyzer, node.right);
      analyzePattern(analyzer, node.left, initializes);
      break;
    case "RestElement":
      analyzePattern(analyzer, node.argument, initializes);
      break;
    case "ArrayPattern":
      for (const element of node.elements) if (element) analyzePattern(analyzer, element, initializes);
      break;
    case "ObjectPattern":
      for (const property of node.properties) {
        if (property.type === "Property" && property.computed) analyzeExpression(analyzer, property.key);
        analyzePattern(analyzer, property.type === "Property" ? property.value : (property as Pattern), initializes);
      }
      break;
    default:
      analyzeChain(analyzer, node, false);
  }
  analyzer.limits.depthLeft++;
}

function analyzeList(analyzer: Analyzer, nodes: readonly (Expression | SpreadElement | null)[]): void {
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    if (node !== null) analyzeExpression(analyzer, node.type === "SpreadElement" ? node.argument : node);
  }
}

export function analyzeExpression(analyzer: Analyzer, node: Expression): void {
  const { type } = node;
  if (type === "Literal") return;
  if (type === "Identifier") {
    analyzer.read(node.name, ArgumentsUse.Any);
    return;
  }
  analyzer.limits.enter(node);
  switch (type) {
    case "MemberExpression":
    case "CallExpression":
    case "BinaryExpression":
    case "LogicalExpression":
    case "TaggedTemplateExpression":
      analyzeChain(analyzer, node, true);
      break;
    case "ThisExpression":
      useHidden(analyzer.scope, Hidden.this, false);
      break;
    case "AssignmentExpression":
      analyzeExpression(analyzer, node.right);
      analyzePattern(analyzer, node.left, false);
      break;
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      analyzer.innerFunction(node, 0);
      break;
    case "UnaryExpression":
      if (node.operator !== "delete") analyzeExpression(analyzer, node.argument);
      else
        analyzeChain(
          analyzer,
          node.argument.type === "ChainExpression" ? node.argument.expression : node.argument,
          false,
        );
      break;
    case "UpdateExpression":
      analyzePattern(analyzer, node.argument as AssignmentTarget, false);
      break;
    case "ConditionalExpression": {
      let rest: Expression = node;
      for (; rest.type === "ConditionalExpression"; rest = rest.alternate) {
        analyzeExpression(analyzer, rest.test);
        analyzeExpression(analyzer, rest.consequent);
      }
      analyzeExpression(analyzer, rest);
      break;
    }
    case "ObjectExpression":
      analyzeObject(analyzer, node);
      break;
    case "ArrayExpression":
      analyzeList(analyzer, node.elements);
      break;
    case "NewExpression":
      analyzeExpression(analyzer, node.callee);
      analyzeList(analyzer, node.arguments);
      break;
    case "SequenceExpression":
    case "TemplateLiteral":
      analyzeList(analyzer, node.expressions);
      break;
    case "ChainExpression":
      analyzeChain(analyzer, node.expression, false);
      break;
    case "AwaitExpression":
    case "YieldExpression":
      if (node.argument) analyzeExpression(analyzer, node.argument);
      analyzer.plan.resumePoints++;
      break;
    case "ClassExpression":
      analyzeClass(analyzer, node);
      break;
    case "MetaProperty":
      if (node.meta.name === "new") useHidden(analyzer.scope, Hidden.newTarget, false);
      break;
    case "ImportExpression":
      analyzeList(analyzer, [node.source, node.options ?? null]);
      break;
  }
  analyzer.limits.depthLeft++;
}

/** Walks down the left side with a loop, since a chain may be far longer than the stack is deep. */
function analyzeChain(analyzer: Analyzer, node: Expression, onlyReads: boolean): void {
  const { spine } = analyzer;
  const bottom = spine.length;
  let base: Node = node;
  for (;;) {
    const link: Node = base;
    if (link.type === "MemberExpression") base = link.object;
    else if (link.type === "CallExpression") base = link.callee;
    else if (link.type === "BinaryExpression" || link.type === "LogicalExpression") base = link.left;
    else if (link.type === "TaggedTemplateExpression") base = link.tag;
    else break;
    spine.push(link);
  }
  const first = spine.length > bottom ? spine[spine.length - 1] : null;
  if (base.type === "Identifier") {
    if (base.name === "eval" && first?.type === "CallExpression" && !first.optional) {
      useDirectEval(analyzer.scope, (analyzer.inherited & FunctionFlag.Strict) !== 0);
    }
    const isMember = base.name === "arguments" && first?.type === "MemberExpression";
    const user = spine.length - bottom > 1 ? spine[spine.length - 2] : null;
    analyzer.read(base.name, isMember ? argumentsUseOf(first, user, onlyReads) : ArgumentsUse.Any);
  } else if (base.type === "Super") {
    if (first?.type === "CallExpression") useSuperCall(analyzer.scope, false);
    else for (const name of [Hidden.this, Hidden.super]) useHidden(analyzer.scope, name, false);
  } else if (base.type !== "PrivateIdentifier") analyzeExpression(analyzer, base as Expression);

  while (spine.length > bottom) {
    const link = spine.pop() as Expression;
    if (link.type === "MemberExpression") {
      if (link.computed) analyzeExpression(analyzer, link.property as Expression);
    } else if (link.type === "CallExpression") analyzeList(analyzer, link.arguments);
    else if (link.type === "TaggedTemplateExpression") analyzeList(analyzer, link.quasi.expressions);
    else analyzeExpression(analyzer, (link as Expression & { right: Expression }).right);
  }
}

function hasMethods({ properties }: ObjectExpression): boolean {
  for (let index = 0; index < properties.length; index++) {
    const property = properties[index];
    if (property.type === "Property" && isMethod(property)) return true;
  }
  return false;
}

function analyzeObject(analyzer: Analyzer, node: ObjectExpression): void {
  const outerScope = analyzer.scope;
  const { properties } = node;
  // Methods find their home object in a scope around the literal.
  const homeScope = hasMethods(node) ? new Scope(outerScope, analyzer.plan, 0) : null;
  if (homeScope) analyzer.scope = homeScope;
  for (let index = 0; index < properties.length; index++) {
    const property = properties[index];
    if (property.type === "SpreadElement") {
      analyzeExpression(analyzer, property.argument);
      continue;
    }
    if (property.computed) analyzeExpression(analyzer, property.key);
    if (homeScope && isMethod(property)) analyzer.innerFunction(property.value as FunctionNode, FunctionFlag.Method);
    else analyzeExpression(analyzer, property.value);
  }
  if (homeScope && homeScope.variables.size > 0) analyzer.analysis.scopes.set(node, homeScope);
  analyzer.scope = outerScope;
}

/** What `arguments.key` needs of the object, given the link of its chain that comes next. */
function argumentsUseOf(member: MemberExpression, user: Expression | null, onlyReads: boolean): number {
  const isReceiver = user?.type === "CallExpression" || user?.type === "TaggedTemplateExpression";
  if (isReceiver || (user === null && !onlyReads) || member.optional) return ArgumentsUse.Any;
  return !member.computed && isIdentifier(member.property, "length") ? ArgumentsUse.Length : ArgumentsUse.Elements;
}
