import type { ComponentType } from "preact";
import type { ViewProps } from "../ui/parts.tsx";
import { BytecodeView } from "./bytecode.tsx";
import { CachesView } from "./caches.tsx";
import { LirView, WasmView } from "./compiled.tsx";
import { HeapView } from "./heap.tsx";
import { HirView } from "./hir.tsx";
import { LoopView } from "./loop.tsx";
import { ShapesView } from "./shapes.tsx";
import { TimelineView } from "./timeline.tsx";
import { TokensView } from "./tokens.tsx";
import { TreeView } from "./tree.tsx";

const view = (group: string, title: string, View: ComponentType<ViewProps>, caption: string) => ({
  group,
  title,
  View,
  caption,
});

export const VIEWS = {
  tokens: view(
    "Front end",
    "Tokens",
    TokensView,
    "The scanner's words. Only the parser knows whether a slash divides or starts a pattern.",
  ),
  ast: view("Front end", "AST", TreeView, "The parser's tree, in ESTree's terms. Choose a node to fold it."),
  bytecode: view(
    "Front end",
    "Bytecode",
    BytecodeView,
    "Registers and an accumulator, with the feedback that each instruction gathered.",
  ),
  hir: view(
    "Optimizer",
    "HIR",
    HirView,
    "The optimizer's graph in SSA form, after each pass. Point at a value to see its uses.",
  ),
  lir: view(
    "Optimizer",
    "LIR",
    LirView,
    "The graph with its values placed in locals and frame slots, and an exit for each guard.",
  ),
  wasm: view(
    "Optimizer",
    "Wasm",
    WasmView,
    "The WebAssembly that the optimizer emitted, which your browser then compiled.",
  ),
  shapes: view(
    "Objects",
    "Shapes",
    ShapesView,
    "Hidden classes. Objects that gain the same properties in the same order share one.",
  ),
  caches: view(
    "Objects",
    "Caches",
    CachesView,
    "Each property access remembers one shape, then a few, and then shares a table.",
  ),
  timeline: view(
    "Run time",
    "Timeline",
    TimelineView,
    "When each function changed tier, why it fell back, and when the collector ran.",
  ),
  heap: view("Run time", "Heap", HeapView, "The heap's spaces, before and after each of the collector's pauses."),
  loop: view(
    "Run time",
    "Event loop",
    LoopView,
    "libuv's phases, a step at a time. Ticks and promise jobs run after each callback.",
  ),
};

export type ViewName = keyof typeof VIEWS;
