import { type Block, isConstant, type Node } from "../hir/graph.ts";
import { fieldIndex, withField } from "../hir/memory.ts";
import { Op, Trait } from "../hir/ops.ts";
import type { Pass } from "./pass.ts";

/** Placing an object first places those that it holds, and so recurses at most this deep. */
const MAX_PENDING = 100;

function sinkIn(block: Block): void {
  const { nodes } = block;
  const pending = new Set<Node>();
  block.nodes = [];

  function place(node: Node): void {
    if (!pending.delete(node)) return;
    node.inputs.forEach(place);
    block.nodes.push(node);
  }

  /** Makes a store into a pending object one of its first values. */
  function absorbs({ op, inputs, field }: Node): boolean {
    const [object, value] = inputs;
    if (op !== Op.Store || inputs.length !== 2 || !pending.has(object) || value === object) return false;
    const index = fieldIndex(object.allocation, field);
    if (index < 0 || (index === 0 && !isConstant(value))) return false;
    // Placing the value first rules out a cycle among pending objects.
    place(value);
    if (!pending.has(object)) return false;
    object.inputs[index] = value;
    object.detail = withField(object.allocation, index, field);
    return true;
  }

  for (const node of nodes) {
    if (node.op === Op.Allocate) {
      if (pending.size === MAX_PENDING) pending.forEach(place);
      pending.add(node);
      continue;
    }
    if (pending.size > 0) {
      if (absorbs(node)) continue;
      node.inputs.forEach(place);
      node.state?.visitValues(place);
      if (node.op.traits & Trait.Control) pending.forEach(place);
      // Nothing may come between a call and the branch that tests whether it threw.
      if (node.op.traits & Trait.Safepoint && node.value === 1) pending.forEach(place);
    }
    block.nodes.push(node);
  }
}

/** Delays each allocation until its first use in its block, so that the stores before that become its first values. */
export const sinkAllocations: Pass = {
  name: "sink-allocations",
  run({ blocks }) {
    for (const block of blocks) if (block.nodes.some(({ op }) => op === Op.Allocate)) sinkIn(block);
  },
};
