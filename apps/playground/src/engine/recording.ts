/** What the worker tells the page about one run. */

import type { SourceToken } from "@flatplane/parser";
import type { CacheEvent, CollectionEvent, FunctionReport, HeapStatistics, ShapeEvent } from "flatplane";
import type { TraceEvent } from "flatplane/runtime";

export const SCRIPT_NAME = "playground.js";
export const TIERS = ["optimizer", "baseline", "interpreter"] as const;

export interface Request {
  readonly source: string;
  readonly maxTier: (typeof TIERS)[number];
}

export interface SyntaxNode {
  readonly depth: number;
  /** The field of its parent that holds it. */
  readonly field: string;
  readonly type: string;
  readonly detail: string;
  readonly start: number;
  readonly end: number;
}

export interface Printed {
  readonly text: string;
  readonly isError: boolean;
}

/** A line of a listing. It has a source line if it came from the program itself, and not from a built-in. */
export interface CodeLine {
  readonly text: string;
  readonly line: number | undefined;
}

export interface Block {
  readonly label: string;
  readonly isLoop: boolean;
  readonly successors: readonly number[];
  readonly nodes: readonly CodeLine[];
}

export interface Compilation {
  readonly title: string;
  /** The graph as it was built, and after each pass. */
  readonly stages: readonly { readonly name: string; readonly blocks: readonly Block[] }[];
  readonly lir: readonly CodeLine[];
  readonly wasm: readonly CodeLine[];
}

export interface CodeChange {
  readonly kind: "baseline" | "optimized" | "deoptimized";
  readonly function: string;
  readonly line: number | undefined;
  readonly detail: string;
}

/** `time` is in milliseconds from the program's start. */
export type Timed<Data> = Data & { readonly time: number };

export type LoopStep = TraceEvent | ({ readonly type: "output" } & Printed);

/** These are sent an item at a time, so that a program that is stopped still has them. */
export interface Logs {
  readonly output: Printed[];
  readonly shapes: ShapeEvent[];
  readonly caches: CacheEvent[];
  readonly compilations: Compilation[];
  readonly changes: Timed<CodeChange>[];
  readonly collections: Timed<CollectionEvent>[];
  readonly steps: LoopStep[];
}

export interface Facts {
  readonly status: "running" | "finished" | "failed" | "stopped";
  readonly tokens: readonly SourceToken[];
  readonly tree: readonly SyntaxNode[];
  readonly script?: FunctionReport;
  /** As the program began, and as it ended. */
  readonly firstHeap?: HeapStatistics;
  readonly heap?: HeapStatistics;
  readonly elapsedMs?: number;
  readonly errorLine?: number;
}

export type Recording = Request & Logs & Facts;

export type Message =
  | { readonly facts: Partial<Facts> }
  | { [Name in keyof Logs]: { readonly log: Name; readonly item: Logs[Name][number] } }[keyof Logs];

/** How many items of each log are kept. */
export const LOG_LIMITS: Readonly<Record<keyof Logs, number>> = {
  output: 2000,
  shapes: 2000,
  caches: 2000,
  compilations: 40,
  changes: 500,
  collections: 1500,
  steps: 2000,
};

export function emptyRecording(request: Request): Recording {
  const logs = { output: [], shapes: [], caches: [], compilations: [], changes: [], collections: [], steps: [] };
  return { ...request, ...logs, status: "running", tokens: [], tree: [] };
}

/** What the page calls a function. */
export function labelOf(name: string, { line, column }: { line: number; column: number }): string {
  return name || (line === 1 && column === 1 ? "(top level)" : `(line ${line})`);
}
