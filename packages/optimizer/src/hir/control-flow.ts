import type { Block, Graph, Loop, Node } from "./graph.ts";
import { Op } from "./ops.ts";

export function link(from: Block, to: Block): void {
  from.successors.push(to);
  to.predecessors.push(from);
}

/** Takes an edge away from its target, with its input of each phi. */
export function dropPredecessor(block: Block, predecessor: Block): void {
  const index = block.predecessors.indexOf(predecessor);
  if (index < 0) return;
  block.predecessors.splice(index, 1);
  for (const phi of block.phis) phi.inputs.splice(index, 1);
}

/** Its forward predecessors must already have theirs. */
export function findDominator(block: Block): void {
  let dominator: Block | null = null;
  for (let other of block.predecessors) {
    if (other.index >= block.index) continue;
    dominator ??= other;
    while (dominator !== other) {
      if (dominator!.index > other.index) dominator = dominator!.dominator;
      else other = other.dominator!;
    }
  }
  block.dominator = dominator;
  block.depth = dominator === null ? 0 : dominator.depth + 1;
}

/** The block with the back edge, if this is a loop's header. */
export function backEdgeOf(block: Block): Block | null {
  const last = block.predecessors[1];
  return last !== undefined && last.index >= block.index ? last : null;
}

/** It holds the state for the guards that move out of the loop with this header. */
export function checkpointBefore(header: Block): Node | undefined {
  return header.predecessors[0].nodes.findLast(({ op }) => op === Op.Checkpoint);
}

export function contains(loop: Loop, block: Block): boolean {
  return block.index >= loop.header.index && block.index <= loop.last.index;
}

/** Moves what can only leave a loop to just after it, so that it counts for nothing in the loop. */
function tighten(blocks: Block[], header: Block, last: Block): void {
  const start = header.index;
  const repeats = new Uint8Array(last.index - start + 1);
  repeats[last.index - start] = 1;
  const inside: Block[] = [];
  const outside: Block[] = [];
  for (let index = last.index; index > start; index--) {
    const block = blocks[index];
    if (repeats[index - start] === 0) continue;
    for (const predecessor of block.predecessors) {
      // All of an inner loop leads to its header.
      if (predecessor.index > index) repeats.fill(1, index - start, predecessor.index - start + 1);
      repeats[predecessor.index - start] = 1;
    }
  }
  for (let offset = 0; offset < repeats.length; offset++)
    (repeats[offset] ? inside : outside).push(blocks[start + offset]);
  if (outside.length === 0) return;
  let index = start;
  for (const block of inside.concat(outside)) {
    block.index = index;
    blocks[index++] = block;
  }
}

/** Numbers the blocks, and finds the loops and the dominators. For after any change to the edges. */
export function analyzeControlFlow(graph: Graph): void {
  const { blocks } = graph;
  for (let index = 0; index < blocks.length; index++) blocks[index].index = index;
  for (let index = blocks.length - 1; index >= 0; index--) {
    const last = backEdgeOf(blocks[index]);
    if (last !== null) tighten(blocks, blocks[index], last);
  }
  graph.loops = [];
  let loop: Loop | null = null;
  for (const block of blocks) {
    while (loop !== null && loop.last.index < block.index) loop = loop.parent;
    const last = backEdgeOf(block);
    if (last !== null) {
      loop = { header: block, last, parent: loop };
      graph.loops.push(loop);
    }
    block.loop = loop;
    findDominator(block);
  }
}

/** Joins each block to its predecessor where there is no other way out of the one or into the other. */
export function joinBlocks(graph: Graph): void {
  graph.blocks = graph.blocks.filter((block) => {
    const before = block.predecessors[0];
    if (block.predecessors.length !== 1 || before.successors.length !== 1 || block.phis.length > 0) return true;
    before.nodes.pop();
    for (const node of block.nodes) {
      node.block = before;
      before.nodes.push(node);
    }
    before.successors = block.successors;
    for (const { predecessors } of block.successors) predecessors[predecessors.indexOf(block)] = before;
    return false;
  });
  analyzeControlFlow(graph);
}

/** Answers in constant time whether a block dominates the one that a forward walk has reached. */
export class DominatorPath {
  private readonly path: Block[] = [];
  private depth = 0;

  enter(block: Block): void {
    for (let up: Block | null = block; up !== null; up = up.dominator) {
      if (up.depth <= this.depth && this.path[up.depth] === up) break;
      this.path[up.depth] = up;
    }
    this.depth = block.depth;
  }

  has(block: Block): boolean {
    return block.depth <= this.depth && this.path[block.depth] === block;
  }
}
