import type { FunctionDeclaration } from "@flatplane/parser";
import type { ScopeInfo } from "../compiled.ts";
import type { FunctionPlan } from "./plan.ts";

/** The kinds from Let on are lexical: a `var` of the same name may not pass them. */
export const Kind = {
  Var: 0,
  Parameter: 1,
  /** A function expression's own name. */
  FunctionName: 2,
  /** One that is a plain identifier. */
  CatchParameter: 3,
  /** One of `Hidden`, or a private name. */
  Hidden: 4,
  Let: 5,
  Const: 6,
  BlockFunction: 7,
} as const;

/** Variables that the generator makes for itself. No identifier can spell their names. */
export const Hidden = {
  this: "this",
  newTarget: "new.target",
  /** In a method: its home object. */
  super: "super",
  /** In a derived constructor: the constructor itself, and its class's `fields`. */
  callee: ".callee",
  initializer: ".initializer",
  /** Around the methods of a class or an object literal. */
  home: ".home",
  staticHome: ".staticHome",
  /** The method that gives an instance its fields. */
  fields: ".fields",
  /** The private names that mark an object as having the class's private methods. */
  brand: ".brand",
  staticBrand: ".staticBrand",
  /** The object of a `with`, or the one that holds what sloppy evals have declared. */
  object: ".object",
  defaultExport: "*default*",
} as const;

/** The variable `#x` holds the key to test. A method or accessor is in `#x` plus a suffix, by MemberKind. */
export const PRIVATE_SUFFIXES = ["()", "<", "="] as const;

export function computedKeyName(member: { start: number }): string {
  return `.key${member.start}`;
}

export const ScopeFlag = {
  /** It receives `var` declarations. */
  Var: 1,
  With: 2,
  /** A sloppy direct eval may declare variables here. */
  EvalVariables: 4,
  /** Parameters that have a scope apart from the body's. */
  Parameters: 8,
  /** The outermost scope of a class's field initializers. */
  Initializer: 16,
  /** Only in the scope constant of a direct eval's call. */
  Strict: 32,
  /** Eval code may use any of its variables. */
  SeenByEval: 64,
  Switch: 128,
  Using: 256,
  AwaitUsing: 512,
} as const;

/** Which names such a scope binds is only known at run time. */
export const DYNAMIC = ScopeFlag.With | ScopeFlag.EvalVariables;

export class Variable {
  readonly name: string;
  readonly kind: number;
  readonly scope: Scope;
  /** Another function uses it, so it needs a slot. */
  captured = false;
  /** It starts as the hole, since a use may or may not come before its initialization. */
  checked = false;
  /** Its slot holds a cell that modules share. */
  inCell = false;
  /** How often one instance of it may be written: 0, 1, or more. */
  writes = 0;
  /** Something other than its declaration's initialization writes it. */
  assigned = false;
  /** The source offsets at which it is written in the middle of an expression. Sorted when its scope is opened. */
  hazards: number[] | null = null;
  /** Whether analysis, and then generation, has passed its initialization. Both walk in the order of evaluation. */
  analyzed: boolean;
  ready: boolean;
  /** Either may be -1. A parameter that never changes may have both. */
  register = -1;
  slot = -1;

  constructor(name: string, kind: number, scope: Scope) {
    this.name = name;
    this.kind = kind;
    this.scope = scope;
    this.analyzed = this.ready = kind !== Kind.Let && kind !== Kind.Const;
  }
}

const NO_VARIABLES: ReadonlyMap<string, Variable> = new Map();

export class Scope {
  readonly parent: Scope | null;
  /** Null for a scope of code that was compiled earlier. */
  readonly owner: FunctionPlan | null;
  flags: number;
  variables: ReadonlyMap<string, Variable> = NO_VARIABLES;
  /** The declarations that are instantiated on entry. */
  functions: FunctionDeclaration[] | null = null;
  /** How many loops of its function are around it. */
  loopDepth = 0;

  /** The variables in its environment. A scope without any has none. */
  slots: Variable[] | null = null;
  holes = 0;
  /** How many environments its chain has, with its own. */
  level = 0;
  /** The register that holds its environment. */
  register = -1;
  info: ScopeInfo | null = null;

  constructor(parent: Scope | null, owner: FunctionPlan | null, flags: number) {
    this.parent = parent;
    this.owner = owner;
    this.flags = flags;
  }

  declare(name: string, kind: number): Variable {
    const variable = new Variable(name, kind, this);
    if (this.variables === NO_VARIABLES) this.variables = new Map();
    (this.variables as Map<string, Variable>).set(name, variable);
    return variable;
  }

  /** Declares a hidden variable that inner functions may use without saying so in their summaries. */
  share(name: string): Variable {
    const variable = this.variables.get(name) ?? this.declare(name, Kind.Hidden);
    variable.captured = true;
    return variable;
  }
}

/** The nearest static binding of a name, or null for a global. */
export function lookUp(from: Scope | null, name: string): Variable | null {
  for (let scope = from; scope !== null; scope = scope.parent) {
    const variable = scope.variables.get(name);
    if (variable !== undefined) return variable;
  }
  return null;
}

export function nearestWithEnvironment(from: Scope | null): Scope | null {
  let scope = from;
  while (scope !== null && scope.slots === null) scope = scope.parent;
  return scope;
}

/** The scope that receives a `var`, or null for the global object. */
export function nearestVarScope(from: Scope | null): Scope | null {
  let scope = from;
  while (scope !== null && !(scope.flags & ScopeFlag.Var)) scope = scope.parent;
  return scope;
}
