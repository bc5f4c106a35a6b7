import { LeafError } from "@flatplane/builtins";
import {
  type Bytecode,
  type BytecodeGenerator,
  CodeCache,
  generator as defaultGenerator,
  type FunctionCode,
  type TopLevelOptions,
} from "@flatplane/bytecode";
import { FunctionInfo, UNDEFINED, type Value } from "@flatplane/layout";
import {
  NestingError,
  type ParseError,
  type ParseOptions,
  type Parser,
  type PlainParser,
  withAllOptions,
} from "@flatplane/parser";
import { validateRegExp } from "@flatplane/regexp";
import { printBytecode, printTree } from "../inspection/printing.ts";
import { isNative } from "../natives/index.ts";
import type { Engine } from "./engine.ts";
import { type Compilation, RecentCode, type Request } from "./recent-code.ts";

export interface CompileOptions extends Pick<TopLevelOptions, "kind" | "parameters" | "async"> {
  /** What stack traces call it. */
  readonly name: string;
  /** The source and the name as guest strings, if they are such already. */
  readonly guestSource?: Value;
  readonly guestName?: Value;
  /** For a direct eval: its StoredScope. */
  readonly scope?: Value;
  /** For `new Function`: see `dynamicFunctionSource`. */
  readonly parametersEnd?: number;
  /** What `createCodeCache` made of the source, in this build. */
  readonly codeCache?: string;
}

/** A syntax error, with its place. */
export class SourceError extends LeafError {
  readonly script: string;
  readonly source: string;
  readonly start: number;
  readonly end: number;

  constructor(message: string, script: string, source: string, start: number, end: number) {
    super("SyntaxError", message);
    this.script = script;
    this.source = source;
    this.start = start;
    this.end = end;
  }
}

/** The host memory that one syntax node takes, with what the generator keeps for it. */
const BYTES_PER_NODE = 120;
/** Counted for each character of a source. It also bounds the scan of one token, which cannot be interrupted. */
const BYTES_PER_CHARACTER = 4;
/** Below this length a preparse saves less than parsing a second time costs. */
const MIN_LAZY_LENGTH = 256;

/** From source text to a FunctionInfo. Any of it may throw a LeafError or a Refusal. */
export class FrontEnd {
  /** The newest syntax error in a module. The guest gets only its message, by which its place is found again. */
  failedModule: SourceError | undefined;
  private readonly engine: Engine;
  private readonly parser: Parser;
  private readonly generator: BytecodeGenerator;
  private readonly poll: (nodeCount: number) => void;
  private readonly recent = new RecentCode();

  constructor(engine: Engine, parser: Parser | PlainParser, generator: BytecodeGenerator) {
    this.engine = engine;
    this.parser = withAllOptions(parser);
    this.generator = generator;
    this.poll = (nodeCount) => engine.limits.pollFromHost(nodeCount * BYTES_PER_NODE);
    engine.installer.onScopesDropped = () => this.recent.clear();
  }

  /** Stops the guest if it has no room for a source of this length. */
  admit(length: number): void {
    const { limits } = this.engine;
    if (length * BYTES_PER_CHARACTER > limits.memoryBytes) limits.pollFromHost(length * BYTES_PER_CHARACTER);
  }

  compile(source: string, options: CompileOptions): Value {
    const { installer, values, sources } = this.engine;
    const { kind, name, parameters, parametersEnd, async } = options;
    this.admit(source.length);
    const outerScope = installer.begin(options.scope ?? UNDEFINED);
    // Another generator would not understand the cache's scopes.
    const codeCache =
      options.codeCache && this.generator === defaultGenerator ? new CodeCache(options.codeCache) : undefined;
    const request = { source, kind, name, outerScope, parameters, parametersEnd, async, poll: this.poll };
    const { code, summaries } = codeCache
      ? { code: codeCache.topLevel(), summaries: new Map() }
      : this.recent.findOr(request, this.generateTopLevel);
    printBytecode(this.engine, name, code);
    const script = installer.createScript(
      options.guestSource ?? values.string(source),
      options.guestName ?? values.string(name),
    );
    // With no function left to compile, only an error will need the text.
    if (codeCache || summaries.size > 0) sources.add(script, source, summaries).codeCache = codeCache;
    return installer.installFunction(code, script);
  }

  compileLazily(info: Value): void {
    const { installer, view } = this.engine;
    const code = this.generate(info, this.poll);
    const script = view.load(info, FunctionInfo.script);
    if (this.engine.flags["print-bytecode"])
      printBytecode(this.engine, this.engine.sources.locateIn(script, 0).script, code);
    installer.installBody(info, code.bytecode, script);
  }

  /** The positions of a function whose bytecode was released, for an error that outlived it. The heap is only read. */
  recoverPositions(info: Value): Uint8Array {
    return this.generate(info, () => {}).bytecode.positions;
  }

  private readonly generateTopLevel = (request: Request): Compilation => {
    const { flags } = this.engine;
    const { source, kind, name, outerScope } = request;
    const summaries = new Map();
    const options: ParseOptions = {
      sourceType: kind === "module" ? "module" : "script",
      lazy: source.length >= MIN_LAZY_LENGTH && !flags["print-ast"],
      allowReturn: kind === "commonjs",
      allowNewTarget: kind === "commonjs",
      allowAwait: request.async,
      parametersEnd: request.parametersEnd,
      summaries,
      validateRegExp,
      isNative: flags["allow-natives-syntax"] ? isNative : undefined,
      poll: this.poll,
    };
    try {
      if (outerScope) Object.assign(options, this.generator.evalParseOptions(outerScope));
      const program = this.parser.parse(source, options);
      printTree(this.engine, name, program);
      return { code: this.generator.generateTopLevel(program, request), summaries };
    } catch (error) {
      throw forGuest(error, name, source);
    }
  };

  private generate(info: Value, poll: (nodeCount: number) => void): FunctionCode & { bytecode: Bytecode } {
    const { installer, sources, view } = this.engine;
    const { text, summaries, codeCache } = sources.of(view.load(info, FunctionInfo.script));
    const lazy = installer.readFunction(info, installer.begin(view.load(info, FunctionInfo.outerScope)));
    const options = { source: text, parser: this.parser, summaries, poll };
    try {
      return Object.assign(lazy, {
        bytecode: codeCache?.bodyOf(lazy) ?? this.generator.generateFunction(lazy, options),
      });
    } catch (error) {
      throw forGuest(error, lazy.name, text);
    }
  }
}

/** Translates what the parser or the generator threw. */
function forGuest(error: unknown, name: string, source: string): unknown {
  if (error instanceof NestingError) return new LeafError("RangeError", error.message);
  // The host's stack has run out, since the guest had already used much of it.
  if (error instanceof RangeError) return new LeafError("RangeError", "Maximum call stack size exceeded");
  if (!(error instanceof SyntaxError)) return error;
  // A swapped-in stage may have a ParseError class of its own.
  const { start = 0, end = start } = error as Partial<ParseError>;
  return new SourceError(error.message, name, source, start, end);
}
