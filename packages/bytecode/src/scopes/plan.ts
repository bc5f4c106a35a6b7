import type { ClassBody, Expression, Node, Pattern, Program, Range } from "@flatplane/parser";
import type { TopLevelKind } from "../seam.ts";
import { Scope, ScopeFlag } from "./scope.ts";

/** How a function uses `arguments`. Each use permits those before it. */
export const ArgumentsUse = { None: 0, Length: 1, Elements: 2, Any: 3 } as const;

/** The names that a script or a sloppy eval declares outside of itself. */
export class OuterDeclarations {
  readonly vars = new Set<string>();
  /** Functions in blocks, which Annex B makes variables where it can. */
  readonly hoisted = new Set<string>();
  /** Whether each is constant. */
  readonly lexicals = new Map<string, boolean>();
}

/** What scope analysis has found out about one function, or one top level. */
export class FunctionPlan {
  flags: number;
  readonly range: Range;
  readonly scope: Scope;
  /** The same as `scope`, unless the parameters contain expressions. */
  bodyScope: Scope;
  topLevel: Exclude<TopLevelKind, "function"> | "library" | null = null;
  parameters: readonly Pattern[] = [];
  simpleParameters = true;
  /** A function has statements, an expression, or the members of a class to initialize; or none, by default. */
  statements: Program["body"] | null = null;
  expression: Expression | null = null;
  members: ClassBody["body"] | null = null;
  outer: OuterDeclarations | null = null;
  argumentsUse: number = ArgumentsUse.None;
  /** No fewer than the places where it suspends. */
  resumePoints = 0;
  /** A statement of a constructor's outermost block that calls `super`. */
  superStatement: Node | null = null;

  constructor(flags: number, range: Range, outerScope: Scope | null) {
    this.flags = flags;
    this.range = range;
    this.scope = this.bodyScope = new Scope(outerScope, this, ScopeFlag.Var);
  }
}

/** What scope analysis has found out about one tree. */
export class Analysis {
  /** By the node that opens each. Nodes that declare nothing have none. */
  readonly scopes = new Map<Node, Scope>();
  /** For the functions that are compiled now. */
  readonly plans = new Map<Node, FunctionPlan>();
  // Most trees need none of these.
  classes: Map<Node, ClassPlan> | null = null;
  /** How many resume points each loop holds, if it holds any. */
  loopResumePoints: Map<Node, number> | null = null;
  /** The functions in blocks that Annex B also assigns to a variable. */
  hoistedFunctions: Set<Node> | null = null;
}

export interface ClassPlan {
  /** It binds the class's own name. */
  readonly nameScope: Scope;
  /** It may be the same scope. */
  readonly bodyScope: Scope;
  readonly constructorFlags: number;
  readonly defaultConstructor: FunctionPlan | null;
  readonly instanceInitializer: FunctionPlan | null;
  readonly staticInitializer: FunctionPlan | null;
}
