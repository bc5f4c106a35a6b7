/** The first walk over a function: its statements only, to make its scopes and declare their names. */

import {
  type ForInStatement,
  type ForOfStatement,
  type FunctionDeclaration,
  type Identifier,
  type Node,
  ParseError,
  type Program,
  type Range,
  type Statement,
  type VariableDeclaration,
} from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import type { Limits } from "../limits.ts";
import { boundNames } from "../syntax.ts";
import type { Analysis, FunctionPlan } from "./plan.ts";
import { Hidden, Kind, nearestVarScope, Scope, ScopeFlag } from "./scope.ts";

type Item = Program["body"][number];

function redeclaration(name: string, at: Range): ParseError {
  return new ParseError(`Identifier '${name}' has already been declared`, at.start, at.end);
}

function declaresLexically(item: Item): boolean {
  let node = item;
  while (node.type === "LabeledStatement") node = node.body;
  if (node.type === "VariableDeclaration") return node.kind !== "var";
  return node.type === "FunctionDeclaration" || node.type === "ClassDeclaration";
}

/** Declares what is in the body of a function, a top level or a static block. */
export function declareBody(analysis: Analysis, limits: Limits, scope: Scope, body: readonly Item[]): void {
  const declarer = new Declarer(analysis, limits, scope);
  for (let index = 0; index < body.length; index++) declarer.statement(body[index], scope);
  declarer.hoistBlockFunctions();
}

class Declarer {
  private readonly analysis: Analysis;
  private readonly limits: Limits;
  private readonly top: Scope;
  private readonly plan: FunctionPlan;
  private blockFunctions: { node: FunctionDeclaration; scope: Scope }[] | null = null;

  constructor(analysis: Analysis, limits: Limits, top: Scope) {
    this.analysis = analysis;
    this.limits = limits;
    this.top = top;
    this.plan = top.owner as FunctionPlan;
  }

  statement(node: Item, scope: Scope): void {
    const { type } = node;
    if (type === "ExpressionStatement" || type === "ReturnStatement") return;
    this.limits.enter(node);
    switch (type) {
      case "VariableDeclaration":
        this.variables(node, scope);
        break;
      case "IfStatement": {
        let rest: Statement | null = node;
        for (; rest?.type === "IfStatement"; rest = rest.alternate) this.branch(rest.consequent, scope);
        if (rest) this.branch(rest, scope);
        break;
      }
      case "BlockStatement": {
        const inner = node.body.some(declaresLexically) ? this.open(node, scope, 0) : scope;
        for (let index = 0; index < node.body.length; index++) this.statement(node.body[index], inner);
        break;
      }
      case "FunctionDeclaration":
        this.functionDeclaration(node, scope);
        break;
      case "ClassDeclaration":
        this.lexical(node.id?.name ?? Hidden.defaultExport, Kind.Let, scope, node.id ?? node);
        break;
      case "ForStatement": {
        const declaration = node.init?.type === "VariableDeclaration" ? node.init : null;
        const inner = declaration && declaration.kind !== "var" ? this.open(node, scope, 0) : scope;
        if (declaration) this.variables(declaration, inner);
        this.statement(node.body, inner);
        break;
      }
      case "ForInStatement":
      case "ForOfStatement":
        this.forEach(node, scope);
        break;
      case "WhileStatement":
      case "DoWhileStatement":
      case "LabeledStatement":
        this.statement(node.body, scope);
        break;
      case "SwitchStatement": {
        const lexical = node.cases.some(({ consequent }) => consequent.some(declaresLexically));
        const inner = lexical ? this.open(node, scope, ScopeFlag.Switch) : scope;
        for (const { consequent } of node.cases) for (const item of consequent) this.statement(item, inner);
        break;
      }
      case "TryStatement": {
        this.statement(node.block, scope);
        if (node.handler) {
          const { param, body } = node.handler;
          const inner = param ? this.open(node.handler, scope, 0) : scope;
          if (param?.type === "Identifier") inner.declare(param.name, Kind.CatchParameter);
          else if (param) for (const { name } of boundNames(param)) inner.declare(name, Kind.Let);
          this.statement(body, inner);
        }
        if (node.finalizer) this.statement(node.finalizer, scope);
        break;
      }
      case "WithStatement": {
        const inner = this.open(node, scope, ScopeFlag.With);
        inner.share(Hidden.object);
        this.statement(node.body, inner);
        break;
      }
      case "ImportDeclaration":
        for (const { local } of node.specifiers) {
          const variable = scope.declare(local.name, Kind.Const);
          variable.inCell = variable.captured = variable.checked = true;
        }
        break;
      case "ExportNamedDeclaration":
        if (node.declaration) this.statement(node.declaration, scope);
        break;
      case "ExportDefaultDeclaration": {
        const { declaration } = node;
        const declares = declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration";
        if (declares) this.statement(declaration, scope);
        else scope.declare(Hidden.defaultExport, Kind.Const);
        break;
      }
    }
    this.limits.depthLeft++;
  }

  /** https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics */
  hoistBlockFunctions(): void {
    if (this.blockFunctions === null) return;
    const { plan } = this;
    for (const { node, scope } of this.blockFunctions) {
      const { name } = node.id as Identifier;
      if (this.blocksVar(name, scope.parent) || plan.outer?.lexicals.has(name)) continue;
      if (plan.outer) plan.outer.hoisted.add(name);
      else {
        const parameter = plan.scope.variables.get(name)?.kind;
        if (parameter === Kind.Parameter || parameter === Kind.Let) continue;
        if (name === "arguments" && !(plan.flags & FunctionFlag.Arrow)) continue;
        if (!this.top.variables.has(name)) this.top.declare(name, Kind.Var);
      }
      this.analysis.hoistedFunctions ??= new Set();
      this.analysis.hoistedFunctions.add(node);
    }
  }

  /** Whether a `var` of this name, on its way from a scope to the one that receives it, meets a conflict. */
  private blocksVar(name: string, from: Scope | null): boolean {
    const last = nearestVarScope(from);
    for (let scope = from; scope !== null; scope = scope.parent) {
      const kind = scope.variables.get(name)?.kind;
      if (kind !== undefined && kind >= Kind.Let) return true;
      if (scope === last) return kind === Kind.Var && (scope.flags & ScopeFlag.Parameters) !== 0;
    }
    return false;
  }

  private open(node: Node, parent: Scope, flags: number): Scope {
    const scope = new Scope(parent, this.plan, flags);
    this.analysis.scopes.set(node, scope);
    return scope;
  }

  /** Sloppy code may have a function as a branch of `if`, which acts as if it were in a block. */
  private branch(node: Statement, scope: Scope): void {
    this.statement(node, node.type === "FunctionDeclaration" ? this.open(node, scope, 0) : scope);
  }

  private forEach(node: ForInStatement | ForOfStatement, scope: Scope): void {
    const { left } = node;
    let inner = scope;
    if (left.type === "VariableDeclaration") {
      if (left.kind !== "var") {
        // The subject sees the loop's names, never initialized, in a scope of its own.
        const head = this.open(left, scope, 0);
        for (const { name } of boundNames(left.declarations[0].id)) head.declare(name, Kind.Let);
        inner = this.open(node, scope, 0);
      }
      this.variables(left, inner);
    }
    this.statement(node.body, inner);
  }

  private variables({ kind, declarations }: VariableDeclaration, scope: Scope): void {
    if (kind === "using") scope.flags |= ScopeFlag.Using;
    else if (kind === "await using") scope.flags |= ScopeFlag.Using | ScopeFlag.AwaitUsing;
    const lexicalKind = kind === "let" ? Kind.Let : Kind.Const;
    for (let index = 0; index < declarations.length; index++) {
      const { id } = declarations[index];
      if (id.type === "Identifier") this.variable(id, kind === "var" ? Kind.Var : lexicalKind, scope);
      else for (const name of boundNames(id)) this.variable(name, kind === "var" ? Kind.Var : lexicalKind, scope);
    }
  }

  private variable(id: Identifier, kind: number, scope: Scope): void {
    if (kind === Kind.Var) this.hoistVar(id.name, id);
    else this.lexical(id.name, kind, scope, id);
  }

  private hoistVar(name: string, at: Range): void {
    const { outer } = this.plan;
    if (outer === null) {
      if (!this.top.variables.has(name)) this.top.declare(name, Kind.Var);
    } else if (this.blocksVar(name, this.top.parent)) throw redeclaration(name, at);
    else outer.vars.add(name);
  }

  private lexical(name: string, kind: number, scope: Scope, at: Range): void {
    const { plan } = this;
    if (scope === this.top && plan.outer && plan.topLevel === "script")
      plan.outer.lexicals.set(name, kind === Kind.Const);
    // The parser does not know the parameters of a CommonJS module.
    else if (scope.variables.has(name)) throw redeclaration(name, at);
    else scope.declare(name, kind).checked = (scope.flags & ScopeFlag.Switch) !== 0;
  }

  private functionDeclaration(node: FunctionDeclaration, scope: Scope): void {
    const name = node.id?.name ?? Hidden.defaultExport;
    scope.functions ??= [];
    scope.functions.push(node);
    if (scope === this.top) {
      this.hoistVar(name, node.id ?? node);
      return;
    }
    if (!scope.variables.has(name)) scope.declare(name, Kind.BlockFunction);
    if (this.plan.flags & FunctionFlag.Strict || node.async || node.generator) return;
    this.blockFunctions ??= [];
    this.blockFunctions.push({ node, scope });
  }
}
