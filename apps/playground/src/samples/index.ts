import type { ViewName } from "../views/index.ts";
import ast from "./ast.js?raw";
import bytecode from "./bytecode.js?raw";
import caches from "./caches.js?raw";
import heap from "./heap.js?raw";
import hir from "./hir.js?raw";
import lir from "./lir.js?raw";
import loop from "./loop.js?raw";
import shapes from "./shapes.js?raw";
import timeline from "./timeline.js?raw";
import tokens from "./tokens.js?raw";
import wasm from "./wasm.js?raw";

export interface Sample {
  /** Each view has one sample, which opens it. */
  readonly view: ViewName;
  readonly title: string;
  readonly source: string;
}

/** The page opens with the first. */
export const SAMPLES: readonly Sample[] = [
  { view: "hir", title: "Escape analysis", source: hir },
  { view: "tokens", title: "A slash or a pattern", source: tokens },
  { view: "ast", title: "Precedence and patterns", source: ast },
  { view: "bytecode", title: "A loop and its feedback", source: bytecode },
  { view: "lir", title: "Guards and exits", source: lir },
  { view: "wasm", title: "An integer hash", source: wasm },
  { view: "shapes", title: "Hidden classes", source: shapes },
  { view: "caches", title: "One shape, a few, many", source: caches },
  { view: "timeline", title: "Optimized, and back again", source: timeline },
  { view: "heap", title: "Generations", source: heap },
  { view: "loop", title: "Ticks, jobs and timers", source: loop },
];
