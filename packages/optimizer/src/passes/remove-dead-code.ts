import { type FrameState, type Graph, isConstant, type Node } from "../hir/graph.ts";
import { Op, Trait } from "../hir/ops.ts";
import type { Pass } from "./pass.ts";

function mustStay(node: Node): boolean {
  const { op } = node;
  if (op === Op.Kernel) return node.kernel.writes !== 0;
  if (op === Op.LoopSafepoint) return node.block!.loop?.header.nodes[0] === node;
  return (op.traits & Trait.Kept) !== 0;
}

function run(graph: Graph): void {
  const live = new Uint8Array(graph.nodeCount);
  const states = new Set<FrameState>();
  const pending: Node[] = [];
  function keep(node: Node): void {
    if (live[node.id] === 1) return;
    live[node.id] = 1;
    if (!isConstant(node)) pending.push(node);
  }

  for (const { nodes } of graph.blocks) for (const node of nodes) if (mustStay(node)) keep(node);
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    // An allocation that escape analysis removed is in no block, and its states say what it holds.
    if (node.block === null) continue;
    node.inputs.forEach(keep);
    for (let state = node.state; state !== null && !states.has(state); state = state.parent) {
      states.add(state);
      state.values.forEach(keep);
      if (state.objects !== null) for (const fields of state.objects.values()) fields.forEach(keep);
    }
  }

  const isLive = (node: Node): boolean => live[node.id] === 1;
  for (const block of graph.blocks) {
    if (block.phis.length > 0) block.phis = block.phis.filter(isLive);
    if (block.nodes.length > 1) block.nodes = block.nodes.filter(isLive);
  }
  graph.states = [...states];
}

/** Removes what nothing uses and what has no effect. */
export const removeDeadCode: Pass = { name: "remove-dead-code", run };
