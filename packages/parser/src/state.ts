import { ParseError } from "./errors.ts";
import { createBuckets, type Name, NO_NAME } from "./scanner/names.ts";
import { Token } from "./scanner/tokens.ts";
import { createScope, type Scope, ScopeKind, type Use } from "./scopes.ts";
import type { ParseOptions } from "./types.ts";

/** The grammar's parameters, passed down by value. */
export enum Context {
  None = 0,
  Strict = 1 << 0,
  /** `yield` is an operator. */
  Yield = 1 << 1,
  /** `await` is an operator. */
  Await = 1 << 2,
  StaticBlock = 1 << 3,
  Return = 1 << 4,
  NewTarget = 1 << 5,
  SuperProperty = 1 << 6,
  SuperCall = 1 << 7,
  NoArguments = 1 << 8,
  /** In the head of a `for`, where `in` is no operator. */
  NoIn = 1 << 9,
  Break = 1 << 10,
  Continue = 1 << 11,
  InheritedByArrows = Strict | NewTarget | SuperProperty | SuperCall | NoArguments,
}

/** What the code parsed so far has used, passed up. */
export enum Usage {
  None = 0,
  Eval = 1 << 0,
  This = 1 << 1,
  Arguments = 1 << 2,
  NewTarget = 1 << 3,
  SuperProperty = 1 << 4,
  SuperCall = 1 << 5,
  // These are errors if what holds them turns out to be a parameter list.
  YieldExpression = 1 << 6,
  AwaitExpression = 1 << 7,
  AwaitIdentifier = 1 << 8,
  ThroughArrows = Eval | This | Arguments | NewTarget | SuperProperty | SuperCall,
}

/** What a construct adds to the depth. The right side of `=` or `:` takes little stack, and real code chains them. */
export enum Depth {
  Tail = 1,
  Level = 2,
}

export interface Label {
  readonly name: string;
  readonly outer: Label | null;
  /** Where the labelled statement starts, after any further labels. */
  statementStart: number;
  isLoop: boolean;
}

export const DEFAULT_MAX_DEPTH = 400;
const POLL_INTERVAL_IN_CHARACTERS = 16_384;
const ESCAPES_PER_POLL = 4096;
const ESCAPES_PER_NODE = 4;

/** One parse. The scanner, the scopes and the grammar each keep to their own group of fields. */
export interface State {
  readonly source: string;
  readonly options: ParseOptions;
  readonly module: boolean;

  // The current token.
  token: Token;
  start: number;
  end: number;
  /** The end of the token before. */
  lastEnd: number;
  /** Whether a line ends between the two. */
  newline: boolean;
  name: Name;
  value: string | number | null;
  /** Why strict code may not have this literal, if it may not. */
  strictError: string;
  escapeError: string;

  // The names.
  buckets: (Name | null)[];
  nameCount: number;
  crowdedNames: Map<string, Name> | null;
  longNameCount: number;

  // Scopes.
  scope: Scope;
  /** The latest of all recorded references. */
  uses: Use | null;
  /** No open scope starts after this, nor one that an `=>` may yet open. */
  useFloor: number;

  // The grammar.
  usage: Usage;
  labels: Label | null;
  /** Where the innermost assignment expression starts: the only place where an arrow can. */
  assignmentStart: number;
  /** The end of the latest arrow function. Nothing can continue an expression that ends there. */
  arrowEnd: number;
  /** Starts of parenthesized nodes, and of spreads before a comma, which patterns restrict. */
  restricted: Set<number> | null;
  /** Object literals that are valid only if they become patterns, by their starts. */
  coverErrors: Map<number, { message: string; start: number; end: number }> | null;
  /** Whether any reference to `eval` was seen. Until then, no callee needs a look. */
  sawEval: boolean;
  /** Whether the latest function body was strict. */
  bodyWasStrict: boolean;

  // Preparsing.
  readonly lazy: boolean;
  /** In a preparsed body, where statements are dropped as soon as they are checked. */
  discarding: boolean;
  /** Parsing text that was accepted before. */
  reparsing: boolean;
  /** A function that starts here is likely to be called at once. */
  eagerStart: number;
  /** An arrow that starts here is only being stored, and may well never be called. */
  storedStart: number;
  /** The start of the latest body that a saved summary let us jump over. */
  lastJump: number;

  // Limits.
  depthLeft: number;
  /** Tokens whose nodes are still kept. */
  nodeCount: number;
  /** The size of the summaries, and of strings with escapes, in nodes. */
  summaryWeight: number;
  /** The references and declarations that the scopes still hold. A preparse keeps these too. */
  recordCount: number;
  escapeCount: number;
  nextCheckpoint: number;
  /** Sees each token as it is left. */
  onToken: ((p: State) => void) | null;
}

export function createState(source: string, start: number, end: number, options: ParseOptions): State {
  return {
    source,
    options,
    module: options.sourceType === "module",
    token: Token.End,
    start,
    end: start,
    lastEnd: start,
    newline: false,
    name: NO_NAME,
    value: null,
    strictError: "",
    escapeError: "",
    buckets: createBuckets(end - start),
    nameCount: 0,
    crowdedNames: null,
    longNameCount: 0,
    scope: createScope(ScopeKind.Top, -1, null),
    uses: null,
    useFloor: 0,
    usage: Usage.None,
    labels: null,
    assignmentStart: -1,
    arrowEnd: -1,
    restricted: null,
    coverErrors: null,
    sawEval: false,
    bodyWasStrict: false,
    lazy: options.lazy === true,
    discarding: false,
    reparsing: false,
    eagerStart: -1,
    storedStart: -1,
    lastJump: -1,
    depthLeft: Math.min(options.maxDepth ?? DEFAULT_MAX_DEPTH, 1e6) * Depth.Level,
    nodeCount: 0,
    summaryWeight: 0,
    recordCount: 0,
    escapeCount: 0,
    nextCheckpoint: start + POLL_INTERVAL_IN_CHARACTERS,
    onToken: null,
  };
}

/** All that the parse holds, counted in nodes. */
function keptNodes(p: State): number {
  const names = p.nameCount + (p.crowdedNames?.size ?? 0);
  const records = p.recordCount + (p.restricted?.size ?? 0);
  return p.nodeCount + p.summaryWeight + names + (p.coverErrors?.size ?? 0) + (records >> 1);
}

export function checkpoint(p: State): void {
  if (p.onToken !== null) p.onToken(p);
  else p.nextCheckpoint = p.end + POLL_INTERVAL_IN_CHARACTERS;
  p.options.poll?.(keptNodes(p));
}

/** For an escape, or another character that is slow to scan or adds a piece to a string. A token may have any number. */
export function countEscape(p: State): void {
  if (++p.escapeCount % ESCAPES_PER_POLL !== 0) return;
  p.summaryWeight += ESCAPES_PER_POLL / ESCAPES_PER_NODE;
  p.options.poll?.(keptNodes(p));
}

export function fail(message: string, start: number, end: number): never {
  throw new ParseError(message, start, end);
}

export function failIllegal(start: number, end: number): never {
  fail("Invalid or unexpected token", start, end);
}
