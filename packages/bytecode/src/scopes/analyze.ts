/** The second walk over a function: everything in it, in the order of evaluation, to see how its names are used. */

import type { CallExpression, Expression, FunctionNode, Identifier, Program } from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import type { Limits } from "../limits.ts";
import { Register } from "../opcodes.ts";
import { boundNames, containsExpression, flagsOf, INHERITED, PrivateFlag } from "../syntax.ts";
import { analyzeExpression, analyzePattern } from "./analyze-expressions.ts";
import { analyzeStatements } from "./analyze-statements.ts";
import { declareBody } from "./declare.ts";
import { Analysis, ArgumentsUse, FunctionPlan } from "./plan.ts";
import { Hidden, Kind, lookUp, Scope, ScopeFlag, type Variable } from "./scope.ts";
import { addHazard, capture, useArguments, useHidden, useSummary } from "./uses.ts";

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
  plan: FunctionPlan;
  private readonly root: FunctionPlan;
  loopDepth = 0;
  /** The links of the chains that are being walked, outermost first. */
  readonly spine: Expression[] = [];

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
      if (!plan.simpleParameters) for (const parameter of parameters) analyzePattern(this, parameter, true);
      if (plan.bodyScope !== scope) this.inheritParameters(plan);
      this.enter(plan.bodyScope);
      if (statements) analyzeStatements(this, statements);
      else if (plan.expression) analyzeExpression(this, plan.expression);
    });
  }

  innerFunction(node: FunctionNode, context: number): void {
    const flags = flagsOf(node, this.inherited | context);
    if (node.summary) {
      this.limits.spend(node.summary.freeNames.length);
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

  initialize(name: string): void {
    const variable = this.scope.variables.get(name);
    if (variable === undefined) return;
    variable.analyzed = true;
    variable.writes++;
  }

  assign(node: Identifier, inExpression: boolean): void {
    if (node.name === "arguments") useArguments(this.scope, ArgumentsUse.Any);
    const variable = lookUp(this.scope, node.name);
    this.countWrite(variable);
    if (inExpression && variable?.scope.owner === this.plan) addHazard(variable, node.start);
  }

  countWrite(variable: Variable | null): void {
    if (variable === null || variable.scope.owner === null) return;
    const isLocal = variable.scope.owner === this.plan;
    if (!isLocal) capture(variable);
    variable.assigned = true;
    variable.writes += isLocal && variable.scope.loopDepth === this.loopDepth ? 1 : 2;
  }

  read(name: string, argumentsUse: number): void {
    if (name === "arguments") useArguments(this.scope, argumentsUse);
    // The outermost function captures nothing that is not in a slot already.
    if (this.plan === this.root) return;
    this.limits.spend(1);
    const variable = lookUp(this.scope, name);
    if (variable !== null && variable.scope.owner !== this.plan) capture(variable);
  }
}

function isSuperCallStatement(node: Program["body"][number]): boolean {
  return node.type === "ExpressionStatement" && (node.expression as CallExpression).callee?.type === "Super";
}
