import { checkpointBefore, contains } from "../hir/control-flow.ts";
import { writesOfLoop } from "../hir/effects.ts";
import type { Block, Graph, Loop, Node } from "../hir/graph.ts";
import { Area, fieldOfShapes } from "../hir/memory.ts";
import { Op, Trait } from "../hir/ops.ts";
import { Kind } from "../hir/types.ts";
import type { Pass } from "./pass.ts";

/** A comparison of numbers says nothing that a load or a check could be relying on. */
const COMPARISONS = new Set([Op.Less, Op.LessOrEqual, Op.FloatLess, Op.FloatLessOrEqual, Op.FloatEqual]);

function isRepeatable(node: Node, writes: number): boolean {
  const { op } = node;
  if (op === Op.Load) return (node.field.area & writes) === 0 || node.field.constant;
  if (op === Op.CheckShape) return (writes & fieldOfShapes(node.shapes).area) === 0;
  return op === Op.Kernel ? node.kernel.pure : (op.traits & Trait.Numbered) !== 0;
}

/**
 * A load has no edge to the check that makes it safe. So whatever a check or a branch that stays in the loop looks at
 * is held back: nothing later that reads or checks it may move.
 */
function holdBack(held: Set<Node>, node: Node): void {
  const first = node.inputs[0];
  if (first === undefined) return;
  if (node.op === Op.Check || node.op === Op.Branch || node.op === Op.Not) {
    held.add(first);
    if (first.representation === "bit" && first.op !== Op.Phi && !COMPARISONS.has(first.op)) holdBack(held, first);
    return;
  }
  for (const input of node.inputs) {
    held.add(input);
    // A check of a closure's Executable vouches for the slots of its environment.
    if (input.op === Op.Load && input.field.area === 0 && input.field.type === Kind.Internal) held.add(input.inputs[0]);
  }
  // An item at a constant index has become a field, which names only its array.
  const isBounds = node.op === Op.CheckBounds || node.op === Op.Below;
  if (isBounds && first.op === Op.Number && node.inputs[1].op === Op.Load) held.add(node.inputs[1].inputs[0]);
}

function hoistFrom(graph: Graph, loop: Loop): void {
  const before = loop.header.predecessors[0];
  const checkpoint = checkpointBefore(loop.header);
  const mayMoveGuards = checkpoint?.value === 1;
  const writes = writesOfLoop(graph, loop);
  const held = new Set<Node>();
  const everyTime = new Set<Block>();
  for (let block = loop.last; block !== before; block = block.dominator!) everyTime.add(block);
  const isInvariant = ({ block }: Node): boolean => block === null || !contains(loop, block);

  // An object's shape vouches for its out-of-line properties, which may have been loaded before the loop.
  const isHeld = (value: Node): boolean =>
    held.has(value) || (value.op === Op.Load && value.field.area === Area.PropertyStores && held.has(value.inputs[0]));

  function moves(node: Node): boolean {
    if (node.pinned || !isRepeatable(node, writes) || !node.inputs.every(isInvariant)) return false;
    // Until a string is known to be interned, a collection may change which words it equals.
    if (node.state === null && node.op !== Op.Load && node.op !== Op.Kernel && node.op !== Op.Same) return true;
    return (node.state === null || mayMoveGuards) && !node.inputs.some(isHeld);
  }

  for (let index = loop.header.index; index <= loop.last.index; index++) {
    const block = graph.blocks[index];
    const runsEveryTime = everyTime.has(block);
    block.nodes = block.nodes.filter((node) => {
      if (runsEveryTime && moves(node)) {
        if (node.state !== null) {
          node.state = checkpoint!.state;
          node.blame = checkpoint!.origin;
        }
        before.append(node);
        return false;
      }
      if (node.op.traits & Trait.Guard || node.op === Op.Branch) holdBack(held, node);
      return true;
    });
  }
}

/** Moves out of each loop what every iteration would compute, load or check alike. */
export const hoistInvariants: Pass = {
  name: "hoist-invariants",
  run(graph) {
    for (let index = graph.loops.length - 1; index >= 0; index--) hoistFrom(graph, graph.loops[index]);
  },
};
