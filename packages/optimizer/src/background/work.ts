/** What the compiler's thread does. `build/thread.ts` bundles it into the text that the thread starts from. */

import type { Value } from "@flatplane/layout";
import { withSharedMemory } from "@flatplane/wasm";
import { layOut, type Plan, runPasses, writeModule } from "../generate.ts";
import { describeGuards, type Guard } from "../guards.ts";
import { defaultPasses } from "../passes/pipeline.ts";
import { type PackedGraph, unpackGraph } from "./packing.ts";

export interface Request {
  readonly graph: PackedGraph;
  readonly plan: Plan;
  /** The OptimizedCode, and how many values its pool has room for. */
  readonly code: Value;
  readonly poolCapacity: number;
  /** The constants that may move. Their addresses only tell them apart. */
  readonly movable: ReadonlySet<number>;
}

export interface Product {
  readonly module: WebAssembly.Module;
  readonly bytes: number;
  readonly frameBytes: number;
  /** The entries -1, -3, -5 and so on stand for `numbers`, which the main thread must box. */
  readonly pool: readonly number[];
  readonly numbers: readonly number[];
  readonly siteWords: Int32Array;
  readonly guards: Guard[];
}

/** Null leaves the function to the main thread. */
export function produce({ graph: packed, plan, code, poolCapacity, movable }: Request): Product | null {
  const graph = unpackGraph(packed);
  runPasses(graph, plan, defaultPasses);
  const numbers: number[] = [];
  const lowered = layOut(graph, plan, {
    isFixed: (pointer) => !movable.has(pointer),
    box: (number) => (1 - 2 * numbers.push(number)) as Value,
  });
  if (lowered === null || lowered.pool.values.length > poolCapacity) return null;
  const binary = writeModule(graph, plan, lowered, code).encode();
  return {
    module: new WebAssembly.Module(withSharedMemory(binary)),
    bytes: binary.length,
    frameBytes: lowered.frameBytes,
    pool: lowered.pool.values,
    numbers,
    siteWords: Int32Array.from(lowered.sites.words),
    guards: describeGuards(lowered.lir, plan.target.culprit !== 0),
  };
}

/** Answers each request on the port, in order. The first message only says that the thread has started. */
export function serve(port: MessagePort): void {
  port.onmessage = ({ data }: MessageEvent<Request>) => {
    try {
      port.postMessage(produce(data));
    } catch {
      // The main thread meets the same fault, and can report it.
      port.postMessage(null);
    }
  };
  port.postMessage(null);
}
