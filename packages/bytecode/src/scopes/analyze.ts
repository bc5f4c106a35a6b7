/** The second walk over a function: everything in it, in the order of evaluation, to see how its names are used. */

import type {
  AssignmentTarget,
  CallExpression,
  Expression,
  ForInStatement,
  ForOfStatement,
  FunctionNode,
  Identifier,
  MemberExpression,
  Node,
  ObjectExpression,
  Pattern,
  Program,
  SpreadElement,
  Statement,
  VariableDeclaration,
} from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import type { Limits } from "../limits.ts";
import { Register } from "../opcodes.ts";
import {
  boundNames,
  containsExpression,
  flagsOf,
  INHERITED,
  isIdentifier,
  isMethod,
  PrivateFlag,
  RESUMABLE,
} from "../syntax.ts";
import { analyzeClass } from "./analyze-class.ts";
import { declareBody } from "./declare.ts";
import { Analysis, ArgumentsUse, declarationFlag, FunctionPlan } from "./plan.ts";
import { Hidden, Kind, lookUp, nearestVarScope, Scope, ScopeFlag, type Variable } from "./scope.ts";
import { addHazard, capture, useArguments, useDirectEval, useHidden, useSummary, useSuperCall } from "./uses.ts";

type Item = Program["body"][number];

export function planFunction(node: FunctionNode, flags: number, outerScope: Scope | null): FunctionPlan {
  const plan = new FunctionPlan(flags, node, outerScope);
  plan.parameters = node.params;
  if (node.body.type === "BlockStatement") plan.statements = node.body.body;
  else plan.expression = node.body;
  return plan;
}

export class Analyzer {
  readonly analysis = new Analysis();
  readonly limits: Limits;
  scope: Scope;
  /** The flags that a function here takes over. */
  inherited = 0;
  private plan: FunctionPlan;
  private readonly root: FunctionPlan;
  private loopDepth = 0;
  /** The links of the chains that are being walked, outermost first. */
  private readonly spine: Expression[] = [];

  constructor(root: FunctionPlan, limits: Limits) {
    this.plan = this.root = root;
    this.scope = root.scope;
    this.limits = limits;
  }

  within(plan: FunctionPlan, walk: () => void): void {
    const { scope, plan: outerPlan, inherited, loopDepth } = this;
    this.plan = plan;
    this.scope = plan.scope;
    this.inherited = plan.flags & INHERITED;
    this.loopDepth = 0;
    walk();
    this.plan = outerPlan;
    this.scope = scope;
    this.inherited = inherited;
    this.loopDepth = loopDepth;
  }

  /** `id` is the name of a function expression. */
  analyzeFunction(plan: FunctionPlan, id: Identifier | null): void {
    const { scope, parameters, statements, flags } = plan;
    this.declareParameters(plan);
    if (statements) declareBody(this.analysis, this.limits, plan.bodyScope, statements);
    if (id && !(flags & PrivateFlag.Declaration) && !scope.variables.has(id.name)) {
      scope.declare(id.name, Kind.FunctionName).register = Register.callee;
    }
    if (flags & FunctionFlag.Generator) plan.resumePoints++;
    if (flags & FunctionFlag.DerivedConstructor) {
      useHidden(scope, Hidden.this, false);
      plan.superStatement = statements?.find(isSuperCallStatement) ?? null;
    }
    this.within(plan, () => {
      if (!plan.simpleParameters) for (const parameter of parameters) this.pattern(parameter, true);
      if (plan.bodyScope !== scope) this.inheritParameters(plan);
      this.enter(plan.bodyScope);
      if (statements) this.statements(statements);
      else if (plan.expression) this.expression(plan.expression);
    });
  }

  innerFunction(node: FunctionNode, context: number): void {
    const flags = flagsOf(node, this.inherited | context);
    if (node.summary) {
      useSummary(this.scope, node.summary, flags);
      return;
    }
    const plan = planFunction(node, flags, this.scope);
    this.analysis.plans.set(node, plan);
    this.limits.enter(node);
    this.analyzeFunction(plan, node.id);
    this.limits.depthLeft++;
  }

  private declareParameters(plan: FunctionPlan): void {
    const { scope, parameters } = plan;
    let kind: number = Kind.Parameter;
    for (let index = 0; index < parameters.length; index++) {
      if (parameters[index].type !== "Identifier") plan.simpleParameters = false;
    }
    if (!plan.simpleParameters && containsExpression(parameters)) {
      kind = Kind.Let;
      scope.flags |= ScopeFlag.Parameters;
      plan.bodyScope = new Scope(scope, plan, ScopeFlag.Var);
    }
    for (let index = 0; index < parameters.length; index++) {
      const parameter = parameters[index];
      const target = parameter.type === "AssignmentPattern" ? parameter.left : parameter;
      if (target.type === "Identifier") {
        const variable = scope.declare(target.name, kind);
        variable.register = Register.firstParameter + index;
        if (plan.simpleParameters) variable.writes = 1;
      } else for (const { name } of boundNames(target)) scope.declare(name, kind);
    }
  }

  /** A `var` that repeats the name of a parameter in another scope starts with that parameter's value. */
  private inheritParameters({ scope, bodyScope }: FunctionPlan): void {
    for (const variable of bodyScope.variables.values()) {
      if (variable.kind !== Kind.Var) continue;
      if (variable.name === "arguments" && !(this.plan.flags & FunctionFlag.Arrow))
        useArguments(scope, ArgumentsUse.Any);
      if (scope.variables.has(variable.name)) variable.writes++;
    }
  }

  enter(scope: Scope | undefined): void {
    if (scope === undefined) return;
    this.scope = scope;
    scope.loopDepth = this.loopDepth;
    if (scope.flags & ScopeFlag.AwaitUsing) this.plan.resumePoints++;
    if (scope.functions === null) return;
    for (const node of scope.functions) {
      const variable = scope.variables.get(node.id?.name ?? Hidden.defaultExport);
      if (variable) variable.writes++;
      this.innerFunction(node, PrivateFlag.Declaration);
    }
  }

  statements(list: readonly Item[]): void {
    for (let index = 0; index < list.length; index++) this.statement(list[index]);
  }

  private statement(node: Item): void {
    const { scope } = this;
    const { scopes } = this.analysis;
    this.limits.enter(node);
    switch (node.type) {
      case "ExpressionStatement": {
        const { expression } = node;
        if (expression.type === "AssignmentExpression" && expression.left.type === "Identifier") {
          this.expression(expression.right);
          this.assign(expression.left, false);
        } else this.expression(expression);
        break;
      }
      case "VariableDeclaration":
        this.variables(node);
        break;
      case "ReturnStatement":
        if (!node.argument) break;
        this.expression(node.argument);
        if ((this.plan.flags & RESUMABLE) === RESUMABLE) this.plan.resumePoints++;
        break;
      case "IfStatement": {
        let rest: Statement | null = node;
        for (; rest?.type === "IfStatement"; rest = rest.alternate) {
          this.expression(rest.test);
          this.statement(rest.consequent);
        }
        if (rest) this.statement(rest);
        break;
      }
      case "BlockStatement":
        this.enter(scopes.get(node));
        this.statements(node.body);
        break;
      case "FunctionDeclaration":
        this.enter(scopes.get(node));
        if (this.analysis.hoistedFunctions.has(node)) {
          this.countWrite(nearestVarScope(scope)?.variables.get((node.id as Identifier).name) ?? null);
        }
        break;
      case "ForStatement": {
        this.enter(scopes.get(node));
        if (node.init?.type === "VariableDeclaration") this.variables(node.init);
        else if (node.init) this.expression(node.init);
        const before = this.openLoop();
        if (node.test) this.expression(node.test);
        this.statement(node.body);
        if (node.update) this.expression(node.update);
        this.closeLoop(node, before);
        break;
      }
      case "WhileStatement":
      case "DoWhileStatement": {
        const before = this.openLoop();
        this.expression(node.test);
        this.statement(node.body);
        this.closeLoop(node, before);
        break;
      }
      case "ForInStatement":
      case "ForOfStatement":
        this.forEach(node);
        break;
      case "ThrowStatement":
        this.expression(node.argument);
        break;
      case "SwitchStatement":
        this.expression(node.discriminant);
        this.enter(scopes.get(node));
        for (const { test, consequent } of node.cases) {
          if (test) this.expression(test);
          this.statements(consequent);
        }
        break;
      case "TryStatement":
        this.statement(node.block);
        if (node.handler) {
          this.enter(scopes.get(node.handler));
          if (node.handler.param) this.pattern(node.handler.param, true);
          this.statement(node.handler.body);
          this.scope = scope;
        }
        if (node.finalizer) this.statement(node.finalizer);
        break;
      case "LabeledStatement":
        this.statement(node.body);
        break;
      case "ClassDeclaration":
        analyzeClass(this, node);
        this.initialize(node.id?.name ?? Hidden.defaultExport);
        break;
      case "WithStatement":
        this.expression(node.object);
        this.enter(scopes.get(node));
        this.statement(node.body);
        break;
      case "ExportNamedDeclaration":
        if (node.declaration) this.statement(node.declaration);
        break;
      case "ExportDefaultDeclaration": {
        const { declaration } = node;
        if (declaration.type === "ClassDeclaration") this.statement(declaration);
        else if (declaration.type !== "FunctionDeclaration") {
          this.expression(declaration);
          this.initialize(Hidden.defaultExport);
        }
        break;
      }
    }
    this.scope = scope;
    this.limits.depthLeft++;
  }

  private openLoop(): number {
    this.loopDepth++;
    return this.plan.resumePoints;
  }

  private closeLoop(node: Node, resumePointsBefore: number): void {
    this.loopDepth--;
    const count = this.plan.resumePoints - resumePointsBefore;
    if (count > 0) this.analysis.loopResumePoints.set(node, count);
  }

  private forEach(node: ForInStatement | ForOfStatement): void {
    const { scope } = this;
    const { left } = node;
    const awaits = node.type === "ForOfStatement" && node.await;
    if (left.type === "VariableDeclaration" && left.declarations[0].init) this.variables(left);
    this.enter(this.analysis.scopes.get(left));
    this.expression(node.right);
    this.scope = scope;
    const before = this.openLoop();
    if (awaits) this.plan.resumePoints++;
    this.enter(this.analysis.scopes.get(node));
    if (left.type === "VariableDeclaration") this.pattern(left.declarations[0].id, left.kind !== "var");
    else this.pattern(left, false);
    this.statement(node.body);
    this.closeLoop(node, before);
    if (awaits) this.plan.resumePoints++;
  }

  private variables({ kind, declarations }: VariableDeclaration): void {
    for (let index = 0; index < declarations.length; index++) {
      const { id, init } = declarations[index];
      if (init) this.expression(init);
      if (id.type !== "Identifier") this.pattern(id, kind !== "var");
      else if (kind !== "var") this.initialize(id.name);
      else if (init) this.assign(id, false);
    }
  }

  private initialize(name: string): void {
    const variable = this.scope.variables.get(name);
    if (variable === undefined) return;
    variable.analyzed = true;
    variable.writes++;
  }

  private assign(node: Identifier, inExpression: boolean): void {
    if (node.name === "arguments") useArguments(this.scope, ArgumentsUse.Any);
    const variable = lookUp(this.scope, node.name);
    this.countWrite(variable);
    if (inExpression && variable?.scope.owner === this.plan) addHazard(variable, node.start);
  }

  private countWrite(variable: Variable | null): void {
    if (variable === null || variable.scope.owner === null) return;
    const isLocal = variable.scope.owner === this.plan;
    if (!isLocal) capture(variable);
    variable.assigned = true;
    variable.writes += isLocal && variable.scope.loopDepth === this.loopDepth ? 1 : 2;
  }

  private read(name: string, argumentsUse: number): void {
    if (name === "arguments") useArguments(this.scope, argumentsUse);
    // The outermost function captures nothing that is not in a slot already.
    if (this.plan === this.root) return;
    const variable = lookUp(this.scope, name);
    if (variable !== null && variable.scope.owner !== this.plan) capture(variable);
  }

  private pattern(node: AssignmentTarget, initializes: boolean): void {
    this.limits.enter(node);
    switch (node.type) {
      case "Identifier":
        if (initializes) this.initialize(node.name);
        else this.assign(node, true);
        break;
      case "AssignmentPattern":
        this.expression(node.right);
        this.pattern(node.left, initializes);
        break;
      case "RestElement":
        this.pattern(node.argument, initializes);
        break;
      case "ArrayPattern":
        for (const element of node.elements) if (element) this.pattern(element, initializes);
        break;
      case "ObjectPattern":
        for (const property of node.properties) {
          if (property.type === "Property" && property.computed) this.expression(property.key);
          this.pattern(property.type === "Property" ? property.value : (property as Pattern), initializes);
        }
        break;
      default:
        this.chain(node, false);
    }
    this.limits.depthLeft++;
  }

  private list(nodes: readonly (Expression | SpreadElement | null)[]): void {
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      if (node !== null) this.expression(node.type === "SpreadElement" ? node.argument : node);
    }
  }

  expression(node: Expression): void {
    const { type } = node;
    if (type === "Literal") return;
    if (type === "Identifier") {
      this.read(node.name, ArgumentsUse.Any);
      return;
    }
    this.limits.enter(node);
    switch (type) {
      case "MemberExpression":
      case "CallExpression":
      case "BinaryExpression":
      case "LogicalExpression":
      case "TaggedTemplateExpression":
        this.chain(node, true);
        break;
      case "ThisExpression":
        useHidden(this.scope, Hidden.this, false);
        break;
      case "AssignmentExpression":
        this.expression(node.right);
        this.pattern(node.left, false);
        break;
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        this.innerFunction(node, declarationFlag(this.plan));
        break;
      case "UnaryExpression":
        if (node.operator !== "delete") this.expression(node.argument);
        else this.chain(node.argument.type === "ChainExpression" ? node.argument.expression : node.argument, false);
        break;
      case "UpdateExpression":
        this.pattern(node.argument as AssignmentTarget, false);
        break;
      case "ConditionalExpression": {
        let rest: Expression = node;
        for (; rest.type === "ConditionalExpression"; rest = rest.alternate) {
          this.expression(rest.test);
          this.expression(rest.consequent);
        }
        this.expression(rest);
        break;
      }
      case "ObjectExpression":
        this.object(node);
        break;
      case "ArrayExpression":
        this.list(node.elements);
        break;
      case "NewExpression":
        this.expression(node.callee);
        this.list(node.arguments);
        break;
      case "SequenceExpression":
      case "TemplateLiteral":
        this.list(node.expressions);
        break;
      case "ChainExpression":
        this.chain(node.expression, false);
        break;
      case "AwaitExpression":
      case "YieldExpression":
        if (node.argument) this.expression(node.argument);
        this.plan.resumePoints++;
        break;
      case "ClassExpression":
        analyzeClass(this, node);
        break;
      case "MetaProperty":
        if (node.meta.name === "new") useHidden(this.scope, Hidden.newTarget, false);
        break;
      case "ImportExpression":
        this.list([node.source, node.options ?? null]);
        break;
    }
    this.limits.depthLeft++;
  }

  /** Walks down the left side with a loop, since a chain may be far longer than the stack is deep. */
  private chain(node: Expression, onlyReads: boolean): void {
    const { spine } = this;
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
        useDirectEval(this.scope, (this.inherited & FunctionFlag.Strict) !== 0);
      }
      const isMember = base.name === "arguments" && first?.type === "MemberExpression";
      const user = spine.length - bottom > 1 ? spine[spine.length - 2] : null;
      this.read(base.name, isMember ? argumentsUseOf(first, user, onlyReads) : ArgumentsUse.Any);
    } else if (base.type === "Super") {
      if (first?.type === "CallExpression") useSuperCall(this.scope, false);
      else for (const name of [Hidden.this, Hidden.super]) useHidden(this.scope, name, false);
    } else if (base.type !== "PrivateIdentifier") this.expression(base as Expression);

    while (spine.length > bottom) {
      const link = spine.pop() as Expression;
      if (link.type === "MemberExpression") {
        if (link.computed) this.expression(link.property as Expression);
      } else if (link.type === "CallExpression") this.list(link.arguments);
      else if (link.type === "TaggedTemplateExpression") this.list(link.quasi.expressions);
      else this.expression((link as Expression & { right: Expression }).right);
    }
  }

  private object(node: ObjectExpression): void {
    const outerScope = this.scope;
    // Methods find their home object in a scope around the literal.
    const hasMethods = node.properties.some((property) => property.type === "Property" && isMethod(property));
    if (hasMethods) this.scope = new Scope(outerScope, this.plan, 0);
    for (const property of node.properties) {
      if (property.type === "SpreadElement") {
        this.expression(property.argument);
        continue;
      }
      if (property.computed) this.expression(property.key);
      if (isMethod(property)) this.innerFunction(property.value as FunctionNode, FunctionFlag.Method);
      else this.expression(property.value);
    }
    if (hasMethods && this.scope.variables.size > 0) this.analysis.scopes.set(node, this.scope);
    this.scope = outerScope;
  }
}

/** What `arguments.key` needs of the object, given the link of its chain that comes next. */
function argumentsUseOf(member: MemberExpression, user: Expression | null, onlyReads: boolean): number {
  const isReceiver = user?.type === "CallExpression" || user?.type === "TaggedTemplateExpression";
  if (isReceiver || (user === null && !onlyReads) || member.optional) return ArgumentsUse.Any;
  return !member.computed && isIdentifier(member.property, "length") ? ArgumentsUse.Length : ArgumentsUse.Elements;
}

function isSuperCallStatement(node: Item): boolean {
  return node.type === "ExpressionStatement" && (node.expression as CallExpression).callee?.type === "Super";
}
