import { isCall } from "../hir/effects.ts";
import type { Block, Graph, Loop, Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";

/** Whether the value needs a local or a slot: constants, the frame and removed objects do not. */
export const isHeld = (node: Node): boolean => node.block !== null && node.op !== Op.Frame;

/** Each value lives from its definition to one last position. Each block's start and each node has a position. */
export class Lifetimes {
  /** By node id. */
  readonly ends: Int32Array;
  /** By block index, with one more for the end of the last. */
  readonly starts: number[] = [];
  /** The values from outside each loop that it computes with. */
  readonly operandsOf = new Map<Loop, Set<Node>>();
  readonly loopsWithCalls = new Set<Loop>();
  private position = 0;
  private loop: Loop | null = null;

  constructor(graph: Graph) {
    this.ends = new Int32Array(graph.nodeCount);
    let position = 0;
    for (const { nodes } of graph.blocks) {
      this.starts.push(position);
      position += nodes.length + 1;
    }
    this.starts.push(position);
    for (const loop of graph.loops) this.operandsOf.set(loop, new Set());
    for (const block of graph.blocks) this.visit(block);
  }

  private visit(block: Block): void {
    const keepForState = (value: Node): void => this.use(value, false);
    const { nodes } = block;
    this.loop = block.loop;
    this.position = this.starts[block.index];
    for (const phi of block.phis) this.use(phi, false);
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      this.position++;
      this.ends[node.id] = this.position;
      for (let input = 0; input < node.inputs.length; input++) this.use(node.inputs[input], true);
      if (node.state === null || node.op === Op.Checkpoint) continue;
      // Of a run of guards with one state, the last is enough.
      if (nodes[index + 1]?.state !== node.state) node.state.visitValues(keepForState);
      if (!isCall(node)) continue;
      for (let loop = block.loop; loop !== null; loop = loop.parent) this.loopsWithCalls.add(loop);
    }
    const successor = block.successors[0];
    if (successor === undefined || successor.phis.length === 0) return;
    const edge = successor.predecessors.indexOf(block);
    for (const phi of successor.phis) this.use(phi.inputs[edge], true);
  }

  /** A value from outside a loop lives until that loop's end. */
  private use(value: Node, asOperand: boolean): void {
    if (!isHeld(value)) return;
    let end = this.position;
    for (let loop = this.loop; loop !== null && value.block!.index < loop.header.index; loop = loop.parent) {
      end = this.starts[loop.last.index + 1] - 1;
      if (asOperand) this.operandsOf.get(loop)!.add(value);
    }
    if (end > this.ends[value.id]) this.ends[value.id] = end;
  }
}
