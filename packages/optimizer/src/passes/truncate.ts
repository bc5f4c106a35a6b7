import type { Graph, Node } from "../hir/graph.ts";
import { Op, TRUNCATED } from "../hir/ops.ts";
import { INT32 } from "../hir/types.ts";
import type { Pass } from "./pass.ts";

/** This many additions in a row, from int32s, stay below 2 ** 53, where wrapping and rounding agree. */
const MAX_ADDITIONS = 20;
const EXACT = 0;

const BITWISE = new Set([Op.And, Op.Or, Op.Xor, Op.ShiftLeft, Op.ShiftRight, Op.ShiftRightUnsigned, Op.Truncate]);

function run(graph: Graph): void {
  /** How many more additions may wrap on the way to each node's most demanding use. */
  const slack = new Uint8Array(graph.nodeCount).fill(MAX_ADDITIONS);
  const needExactly = (node: Node): void => {
    slack[node.id] = EXACT;
  };
  for (const { phis } of graph.blocks) for (const phi of phis) phi.inputs.forEach(needExactly);

  const seen = new Set<unknown>();
  for (let index = graph.blocks.length - 1; index >= 0; index--) {
    const { nodes } = graph.blocks[index];
    for (let at = nodes.length - 1; at >= 0; at--) {
      const node = nodes[at];
      const { op, inputs } = node;
      const own = node.pinned ? EXACT : slack[node.id];
      let allowed = BITWISE.has(op) ? MAX_ADDITIONS : EXACT;
      if (own > EXACT && (op === Op.CheckedAdd || op === Op.CheckedSubtract)) {
        Object.assign(node, { op: op === Op.CheckedAdd ? Op.Add : Op.Subtract, state: null, type: INT32, value: 0 });
        allowed = own - 1;
      } else if (own === MAX_ADDITIONS && node.state !== null && node.detail === null && inputs.length === 2) {
        node.detail = TRUNCATED;
      }
      for (const input of inputs) slack[input.id] = Math.min(slack[input.id], allowed);
      if (node.state !== null && !seen.has(node.state)) {
        seen.add(node.state);
        node.state.visitValues(needExactly);
      }
    }
  }
}

/** Drops the overflow checks of sums whose every use wants only their low 32 bits. */
export const truncate: Pass = { name: "truncate", run };
