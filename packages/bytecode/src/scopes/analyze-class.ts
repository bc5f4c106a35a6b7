import type { Expression } from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import { type ClassNode, INHERITED, memberKindOf, methodFlags, nameOf, PrivateFlag } from "../syntax.ts";
import type { Analyzer } from "./analyze.ts";
import { analyzeExpression } from "./analyze-expressions.ts";
import { analyzeStatements } from "./analyze-statements.ts";
import { declareBody } from "./declare.ts";
import { FunctionPlan } from "./plan.ts";
import { computedKeyName, Hidden, Kind, PRIVATE_SUFFIXES, Scope, ScopeFlag } from "./scope.ts";
import { useHidden, useSuperCall } from "./uses.ts";

type Members = ClassNode["body"]["body"];

export function analyzeClass(analyzer: Analyzer, node: ClassNode): void {
  const { scope: outerScope, inherited } = analyzer;
  const members = node.body.body;
  analyzer.inherited |= FunctionFlag.Strict;
  const nameScope = new Scope(outerScope, outerScope.owner, 0);
  const ownName = node.id && nameScope.declare(node.id.name, Kind.Const);
  analyzer.scope = nameScope;
  if (node.superClass) analyzeExpression(analyzer, node.superClass);

  // The superclass expression must not see this class's private names.
  const hasPrivateNames = members.some(
    (member) => member.type !== "StaticBlock" && member.key.type === "PrivateIdentifier",
  );
  const bodyScope = node.superClass && hasPrivateNames ? new Scope(nameScope, outerScope.owner, 0) : nameScope;
  analyzer.scope = bodyScope;
  const { instanceMembers, staticMembers } = declareMembers(bodyScope, members);
  const hasFields = instanceMembers.length > 0 || bodyScope.variables.has(Hidden.brand);
  if (hasFields) bodyScope.share(Hidden.fields);
  let constructorFlags = FunctionFlag.Constructor | FunctionFlag.ClassConstructor;
  if (node.superClass) constructorFlags |= FunctionFlag.DerivedConstructor;
  if (hasFields) constructorFlags |= PrivateFlag.HasFields;

  let hasConstructor = false;
  for (const member of members) {
    if (member.type === "StaticBlock") continue;
    if (member.computed) analyzeExpression(analyzer, member.key as Expression);
    if (member.type === "PropertyDefinition") continue;
    hasConstructor ||= member.kind === "constructor";
    analyzer.innerFunction(member.value, member.kind === "constructor" ? constructorFlags : methodFlags(member));
  }

  // No initializer can run before the class is bound.
  if (ownName) ownName.analyzed = true;
  const hasStatics = staticMembers.length > 0 || bodyScope.variables.has(Hidden.staticBrand);
  analyzer.analysis.classes ??= new Map();
  analyzer.analysis.classes.set(node, {
    nameScope,
    bodyScope,
    constructorFlags,
    defaultConstructor: hasConstructor ? null : planDefaultConstructor(analyzer, node, constructorFlags),
    instanceInitializer: hasFields ? planInitializer(analyzer, node, instanceMembers, 0) : null,
    staticInitializer: hasStatics ? planInitializer(analyzer, node, staticMembers, PrivateFlag.Static) : null,
  });
  analyzer.scope = outerScope;
  analyzer.inherited = inherited;
}

/** Declares private names and computed keys, and sorts out the members that initializers run. */
function declareMembers(scope: Scope, members: Members): { instanceMembers: Members; staticMembers: Members } {
  const instanceMembers: Members = [];
  const staticMembers: Members = [];
  for (const member of members) {
    if (member.type === "StaticBlock") {
      staticMembers.push(member);
      continue;
    }
    const isPrivate = member.key.type === "PrivateIdentifier";
    if (isPrivate) scope.share(nameOf(member.key));
    if (member.type === "PropertyDefinition") {
      if (member.computed) scope.share(computedKeyName(member));
      (member.static ? staticMembers : instanceMembers).push(member);
    } else if (isPrivate) {
      scope.share(nameOf(member.key) + PRIVATE_SUFFIXES[memberKindOf(member)]);
      scope.share(member.static ? Hidden.staticBrand : Hidden.brand);
    }
  }
  return { instanceMembers, staticMembers };
}

function planDefaultConstructor(analyzer: Analyzer, node: ClassNode, flags: number): FunctionPlan {
  const plan = new FunctionPlan((analyzer.inherited & INHERITED) | flags, node, analyzer.scope);
  if (node.superClass) useSuperCall(plan.scope, false);
  return plan;
}

function planInitializer(analyzer: Analyzer, node: ClassNode, members: Members, staticFlag: number): FunctionPlan {
  const flags = analyzer.inherited | FunctionFlag.Method | PrivateFlag.Initializer | staticFlag;
  const plan = new FunctionPlan(flags, node, analyzer.scope);
  plan.members = members;
  plan.scope.flags |= ScopeFlag.Initializer;
  useHidden(plan.scope, Hidden.this, false);
  analyzer.within(plan, () => {
    for (const member of members) {
      if (member.type === "PropertyDefinition" && member.value) analyzeExpression(analyzer, member.value);
      if (member.type !== "StaticBlock") continue;
      const scope = new Scope(plan.scope, plan, ScopeFlag.Var);
      analyzer.analysis.scopes.set(member, scope);
      declareBody(analyzer.analysis, analyzer.limits, scope, member.body);
      analyzer.enter(scope);
      analyzeStatements(analyzer, member.body);
      analyzer.scope = plan.scope;
    }
  });
  return plan;
}
