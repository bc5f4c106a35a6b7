import type { ArrowFunctionExpression, FunctionDeclaration, FunctionExpression, Program } from "./nodes.ts";

export type * from "./nodes.ts";

export type SourceType = "script" | "module";
export type FunctionNode = FunctionDeclaration | FunctionExpression | ArrowFunctionExpression;

/** The seam. A parser without `parseFunction` is given only `sourceType`: `withAllOptions` sees to the rest. */
export interface Parser {
  parse(source: string, options: ParseOptions): Program;
  /** Parses one function of a `source` that `parse` has accepted. Required of a parser that makes summaries. */
  parseFunction?(source: string, location: FunctionLocation, options: ParseOptions): FunctionNode;
}

/** The least that a parser can be. Each library has types of its own for ESTree, so this asks for none of ours. */
export interface PlainParser {
  parse(source: string, options: ParseOptions): { type: "Program" };
}

export interface ParseOptions {
  sourceType?: SourceType;
  /** Preparses inner functions: see `FunctionSummary`. */
  lazy?: boolean;
  /** Filled by a lazy parse and read by later ones. Use one per source text; it may be dropped at any time. */
  summaries?: SummaryCache;

  /** The code is strict from the start, as in a direct eval in strict code. */
  strict?: boolean;
  /** Allows `return` outside of a function, as CommonJS does. */
  allowReturn?: boolean;
  /** For eval code in a function. */
  allowNewTarget?: boolean;
  /** For eval code in a method. */
  allowSuperProperty?: boolean;
  /** For eval code in a derived constructor. */
  allowSuperCall?: boolean;
  /** For eval code in a field initializer or static block, where `arguments` is an error. */
  inClassInitializer?: boolean;
  /** For eval code in a class: the private names in scope, without `#`. */
  privateNames?: readonly string[];
  /** Allows top-level `await` in a script, for a REPL. */
  allowAwait?: boolean;
  /**
   * For `new Function`: the source must be exactly one parenthesized function, whose parameter list has its `)` at
   * this offset. That stops the parameters and the body from reaching into each other. See `dynamicFunctionSource`.
   */
  parametersEnd?: number;

  /** Allows V8's `%Name(…)` for the names that it accepts. The callee is an Identifier whose name has the `%`. */
  isNative?: (name: string) => boolean;

  /** Returns a message, or throws a SyntaxError, if the literal is invalid. Flags are checked without it. */
  validateRegExp?: (pattern: string, flags: string) => unknown;
  /** Deeper nesting throws `NestingError`. Chains (`a + b + c`, `a.b().c`, `else if`) are not nesting. */
  maxDepth?: number;
  /** Called every few thousand tokens with a running estimate of the nodes that are kept. Throw to abort. */
  poll?: (nodeCount: number) => void;
}

/**
 * What is left of a preparsed function: its node keeps `id`, `params` and its range, its `body` is an empty block with
 * the right range, and it has this as `summary`. It covers the parameters, the body and all that is nested in them.
 * Functions that follow `(` or `!` are parsed in full and have none. So are expression-bodied arrows, unless they are a
 * property, an element or the value of a top-level variable.
 */
export interface FunctionSummary {
  /** The offset after the body. */
  readonly end: number;
  /** Whether the function is strict, by inheritance or by its own directive. */
  readonly strict: boolean;
  /** Names that it refers to and does not declare. It may list a name that only Annex B hoisting binds. */
  readonly freeNames: readonly string[];
  /** The free names that it assigns to. */
  readonly assignedNames: readonly string[];
  /** Private names, without `#`, that it uses and does not declare. */
  readonly privateNames: readonly string[];
  /** Whether it, or any function in it, calls `eval` directly. */
  readonly usesEval: boolean;
  // The rest look through arrows only. An arrow that uses `arguments` has it among its free names as well.
  /** Also set by either use of `super`. */
  readonly usesThis: boolean;
  readonly usesArguments: boolean;
  /** Also set by `super()`. */
  readonly usesNewTarget: boolean;
  readonly usesSuperProperty: boolean;
  readonly usesSuperCall: boolean;
}

/** Summaries by the start offset of the function's body. */
export type SummaryCache = Map<number, FunctionSummary>;

/** Where a function is, and what cannot be read from its text. Any function can be parsed again, lazy or not. */
export interface FunctionLocation {
  /** The range of the function's node. That of a method, accessor or constructor starts at its `(`. */
  start: number;
  end: number;
  kind: "declaration" | "expression" | "arrow" | "method";
  /** Either the function's own strictness or that of the code around it. */
  strict: boolean;
  /** Read only for methods. */
  async?: boolean;
  generator?: boolean;
}
