import { STATIC_END } from "@flatplane/layout";
import type { Node } from "../hir/graph.ts";
import { totalBytes } from "../hir/memory.ts";
import { Op, Trait } from "../hir/ops.ts";
import { IMMORTAL, within } from "../hir/types.ts";
import type { Pass } from "./pass.ts";

const MAX_FOLDED_BYTES = 2048;
const ALLOCATING = new Set([Op.Box, Op.Kernel, Op.CodeUnit, Op.Character]);

function mayAllocate(node: Node): boolean {
  const { op } = node;
  if (op === Op.Load) return node.field.storage === "mixed";
  return op === Op.Store ? node.field.storage === "double" : ALLOCATING.has(op);
}

function needsBarrier({ field, inputs }: Node, young: Set<Node>): boolean {
  const value = inputs[inputs.length - 1];
  if (field.held !== "tagged" || young.has(inputs[0]) || within(value.type & field.type, IMMORTAL)) return false;
  return value.op !== Op.Constant || value.value >= STATIC_END;
}

/** Makes room once for each run of allocations from one site, and marks the stores that need the write barrier. */
export const foldAllocations: Pass = {
  name: "fold-allocations",
  run({ blocks }) {
    const young = new Set<Node>();
    for (const { nodes } of blocks) {
      if (young.size > 0) young.clear();
      let first: Node | null = null;
      for (const node of nodes) {
        if (node.op === Op.Store) node.value = needsBarrier(node, young) ? 1 : 0;
        if (node.op === Op.Allocate) {
          const bytes = totalBytes(node.allocation);
          node.value = 0;
          const sharesSite = first?.allocation.site?.address === node.allocation.site?.address;
          if (first === null || !sharesSite || first.value + bytes > MAX_FOLDED_BYTES) first = node;
          first!.value += bytes;
          young.add(node);
        } else if (node.op.traits & Trait.Safepoint) {
          young.clear();
          first = null;
        } else if (first !== null && mayAllocate(node)) first = null;
      }
    }
  },
};
