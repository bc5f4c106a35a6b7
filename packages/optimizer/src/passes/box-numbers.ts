import type { Block, Graph, Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { Kind, NUMBER, within } from "../hir/types.ts";
import type { Pass } from "./pass.ts";

/** Whether making a Value of it may allocate. */
function needsBox({ op, representation, type }: Node): boolean {
  // The pool holds the box of a constant.
  return representation !== "tagged" && representation !== "bit" && type !== Kind.Smi && op !== Op.Number;
}

const isShareable = ({ op, representation, field }: Node): boolean =>
  representation === "tagged" && (op !== Op.Load || field.storage !== "boxed");

function run(graph: Graph): void {
  const boxes = new Map<Node, Node>();

  function boxed(value: Node, block: Block): Node {
    const unboxes = value.op === Op.ToInt32 || (value.op === Op.ToFloat64 && within(value.value, NUMBER));
    if (unboxes && isShareable(value.inputs[0])) return value.inputs[0];
    let box = boxes.get(value);
    if (box === undefined || !box.block!.dominates(block)) {
      box = graph.node(Op.Box, [value]);
      box.type = value.type;
      box.block = block;
      boxes.set(value, box);
      block.nodes.push(box);
    }
    return box;
  }

  function boxInputs(node: Node, block: Block, first = 0, end = node.inputs.length): void {
    for (let index = first; index < end; index++) {
      const input = node.inputs[index];
      if (needsBox(input) && node.wants(index) === "tagged") node.inputs[index] = boxed(input, block);
    }
  }

  for (const block of graph.blocks) {
    const { nodes } = block;
    const successor = block.successors[0];
    block.nodes = [];
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      boxInputs(node, block);
      if (node.op === Op.Goto && successor.phis.length > 0) {
        const edge = successor.predecessors.indexOf(block);
        for (const phi of successor.phis) boxInputs(phi, block, edge, edge + 1);
      }
      block.nodes.push(node);
    }
  }
}

/** Puts a Box wherever an unboxed number is used as a Value. Every other conversion is cheap, and stays implicit. */
export const boxNumbers: Pass = { name: "box-numbers", run };
