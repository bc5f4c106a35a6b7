import type { Graph } from "../hir/graph.ts";

/** The seam for transformations. A pass changes the graph in place, and leaves it as `verifyGraph` wants it. */
export interface Pass {
  readonly name: string;
  run(graph: Graph): void;
}
