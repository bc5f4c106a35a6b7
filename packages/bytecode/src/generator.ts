import type { ExpressionStatement, FunctionLocation, FunctionNode, Identifier, Program } from "@flatplane/parser";
import { type Bytecode, type FunctionCode, FunctionFlag } from "./compiled.ts";
import { generatePlan } from "./generate/functions.ts";
import { Limits } from "./limits.ts";
import { Analyzer, planFunction } from "./scopes/analyze.ts";
import { decodeScope, evalParseOptions } from "./scopes/encoding.ts";
import { FunctionPlan, OuterDeclarations } from "./scopes/plan.ts";
import { ScopeFlag } from "./scopes/scope.ts";
import type { BytecodeGenerator, GeneratorOptions, LazyOptions, LibraryOptions, TopLevelOptions } from "./seam.ts";
import { flagsOf, hasUseStrict, PrivateFlag } from "./syntax.ts";

const COMMONJS_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

function compile(
  plan: FunctionPlan,
  id: Identifier | null,
  options: GeneratorOptions,
  library: LibraryOptions | null,
): FunctionCode {
  const limits = new Limits(options);
  const analyzer = new Analyzer(plan, limits);
  analyzer.analyzeFunction(plan, id);
  // Generation nests no deeper than analysis, which has counted the levels.
  return generatePlan(
    { source: options.source, analysis: analyzer.analysis, limits, library, spine: [] },
    plan,
    id?.name ?? "",
    plan.range,
  );
}

function generateTopLevel(program: Program, options: TopLevelOptions): FunctionCode {
  const { kind, source, parameters = COMMONJS_PARAMETERS } = options;
  if (kind === "function") {
    const node = (program.body[0] as ExpressionStatement).expression as FunctionNode;
    return compile(planFunction(node, flagsOf(node, PrivateFlag.Declaration), null), node.id, options, null);
  }
  const outerScope = decodeScope(options.outerScope ?? null);
  const strict = kind === "module" || hasUseStrict(program.body) || ((outerScope?.flags ?? 0) & ScopeFlag.Strict) !== 0;
  let flags: number = FunctionFlag.TopLevel;
  if (strict) flags |= FunctionFlag.Strict;
  if (options.async) flags |= FunctionFlag.Async;
  if (kind === "module") flags |= PrivateFlag.InModule;

  const plan = new FunctionPlan(flags, { start: 0, end: source.length }, outerScope);
  plan.topLevel = kind;
  plan.statements = program.body;
  if (kind === "commonjs") plan.parameters = parameters.map((name) => ({ type: "Identifier", name, start: 0, end: 0 }));
  if (kind === "script" || (kind === "eval" && !strict)) {
    plan.outer = new OuterDeclarations();
    plan.scope.flags &= ~ScopeFlag.Var;
  }
  return compile(plan, null, options, null);
}

function locate({ flags, parseStart, end }: FunctionCode): FunctionLocation {
  let kind: FunctionLocation["kind"] = "expression";
  if (flags & FunctionFlag.Arrow) kind = "arrow";
  else if (flags & (FunctionFlag.Method | FunctionFlag.ClassConstructor)) kind = "method";
  else if (flags & PrivateFlag.Declaration) kind = "declaration";
  return {
    start: parseStart,
    end,
    kind,
    strict: (flags & FunctionFlag.Strict) !== 0,
    async: (flags & FunctionFlag.Async) !== 0,
    generator: (flags & FunctionFlag.Generator) !== 0,
  };
}

function generateFunction(lazy: FunctionCode, options: LazyOptions): Bytecode {
  const { parser, source, summaries, maxDepth, poll } = options;
  if (!parser.parseFunction) throw new TypeError("A parser that makes summaries must have parseFunction");
  const sourceType = lazy.flags & PrivateFlag.InModule ? "module" : "script";
  const node = parser.parseFunction(source, locate(lazy), { sourceType, lazy: true, summaries, maxDepth, poll });
  const plan = planFunction(node, lazy.flags, decodeScope(lazy.outerScope));
  return compile(plan, node.id, options, null).bytecode as Bytecode;
}

export const generator: BytecodeGenerator = { generateTopLevel, generateFunction, evalParseOptions };

/** Compiles the library, as its linker has rewritten it. Every free name is a slot of the realm. */
export function generateLibrary(program: Program, options: LibraryOptions): FunctionCode {
  const plan = new FunctionPlan(FunctionFlag.TopLevel | FunctionFlag.Strict | FunctionFlag.Native, program, null);
  plan.topLevel = "library";
  plan.statements = program.body;
  return compile(plan, null, options, options);
}
