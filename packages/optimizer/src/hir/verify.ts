import { backEdgeOf, contains } from "./control-flow.ts";
import { type Block, type Graph, isConstant, type Node } from "./graph.ts";
import { Op, Trait } from "./ops.ts";
import { printGraph, printOperation } from "./print.ts";

/** Throws unless the graph keeps the promises that every pass may rely on. */
export function verifyGraph(graph: Graph, stage = "building"): void {
  function require(condition: boolean, block: Block, problem: string): void {
    if (!condition)
      throw new Error(`After ${stage}, b${block.index} ${problem}\n${printGraph(graph, { states: true })}`);
  }

  const defined = new Set<Node>();
  function requireAvailable(value: Node, block: Block, user: Node): void {
    const available = isConstant(value) || (defined.has(value) && value.block!.dominates(block));
    if (available) return;
    require(false, block, `has ${printOperation(user)} using ${printOperation(value)}, which is not available`);
  }

  function verifyEdges(block: Block, index: number): void {
    require(block.index === index, block, "is out of place");
    require(index === 0 || block.predecessors.length > 0, block, "cannot be reached");
    for (const predecessor of block.predecessors) {
      require(graph.blocks[predecessor.index] === predecessor, block, "has a predecessor that was removed");
      require(predecessor.successors.includes(block), block, "has a predecessor that does not lead to it");
      require(predecessor.index < index || predecessor === backEdgeOf(block), block, "has a stray back edge");
      const entered = block.loop?.header === block ? block.loop.parent : block.loop;
      require(entered === null || contains(entered, predecessor), block, "is a second way into its loop");
    }
    for (const successor of block.successors) {
      require(successor.predecessors.includes(block), block, "has a successor that does not know it");
      require(block.successors.length === 1 || successor.predecessors.length === 1, block, "has a critical edge");
    }
  }

  graph.blocks.forEach((block, index) => {
    verifyEdges(block, index);
    for (const phi of block.phis) {
      require(phi.op === Op.Phi && phi.block === block, block, "has a stray phi");
      require(phi.inputs.length === block.predecessors.length, block, "has a phi with the wrong number of inputs");
      defined.add(phi);
    }
    for (const node of block.nodes) {
      const { traits } = node.op;
      require(node.block === block && node.replacement === null, block, `holds a stray ${node.op.name}`);
      require(((traits & Trait.Control) !== 0) === (node === block.control), block, "has misplaced control");
      const needsState = (traits & (Trait.Guard | Trait.Safepoint)) !== 0 || node.op === Op.Checkpoint;
      require(needsState === (node.state !== null), block, `has ${node.op.name} with a missing or needless state`);
      for (const input of node.inputs) requireAvailable(input, block, node);
      node.state?.visitValues((value) => node.state!.objects?.has(value) || requireAvailable(value, block, node));
      defined.add(node);
    }
  });
  for (const block of graph.blocks) {
    for (const phi of block.phis) {
      for (const [index, input] of phi.inputs.entries()) requireAvailable(input, block.predecessors[index], phi);
    }
  }
}
