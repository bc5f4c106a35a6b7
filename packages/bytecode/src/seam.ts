import type { ParseOptions, Parser, Program, SummaryCache } from "@flatplane/parser";
import type { Bytecode, FunctionCode, ScopeInfo } from "./compiled.ts";

/** The stage between the parser and the interpreter. */
export interface BytecodeGenerator {
  /** The result has its bytecode. Inner functions that the parser only summarized have none. */
  generateTopLevel(program: Program, options: TopLevelOptions): FunctionCode;
  /** Compiles a function that `generateTopLevel`, or an earlier call of this, left without bytecode. */
  generateFunction(lazy: FunctionCode, options: LazyOptions): Bytecode;
  /** What the parser must allow in the code of a direct eval, given the scope constant of its call. */
  evalParseOptions(scope: ScopeInfo): ParseOptions;
}

export interface GeneratorOptions {
  source: string;
  /** Deeper nesting throws the parser's `NestingError`. */
  maxDepth?: number;
  /** Called every few thousand instructions, with the size of the code so far, counted in nodes. Throw to abort. */
  poll?: (nodeCount: number) => void;
}

/**
 * How the engine runs each kind of top level, as a closure:
 * - `script`: called without arguments, with the global object as `this`. It returns its completion value.
 * - `eval`: the same. For a direct eval, the closure has the environment that its call passed on.
 * - `function`: the source is one parenthesized function, for `new Function`. The result is that function, which does
 *   not bind its own name.
 * - `commonjs`: the program is the body of a function with `parameters`, and is called as one.
 * - `module`: handed to the library's `CreateModule`.
 */
export type TopLevelKind = "script" | "eval" | "function" | "commonjs" | "module";

export interface TopLevelOptions extends GeneratorOptions {
  kind: TopLevelKind;
  /** What stack traces call the source. */
  name?: string;
  /** For a direct eval: the scope constant of its call. */
  outerScope?: ScopeInfo | null;
  /** For `commonjs`. By default `exports`, `require`, `module`, `__filename` and `__dirname`. */
  parameters?: readonly string[];
  /** For a script that was parsed with `allowAwait`: it returns a promise of its completion value. */
  async?: boolean;
}

export interface LazyOptions extends GeneratorOptions {
  parser: Parser;
  summaries?: SummaryCache;
}

export interface LibraryOptions {
  source: string;
  /** The library slot of a free name, or undefined if there is none. */
  slotOf(name: string): number | undefined;
}
