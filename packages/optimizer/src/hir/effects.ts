import type { Graph, Loop, Node } from "./graph.ts";
import { EVERYTHING } from "./memory.ts";
import { Op } from "./ops.ts";

export const isCall = ({ op }: Node): boolean => op === Op.Call || op === Op.Operate;

/** The areas that a node may change. */
export function writesOf(node: Node): number {
  const { op } = node;
  if (op === Op.Store) return node.field.area;
  if (op === Op.Call) return EVERYTHING;
  // An operation may end in a call of guest code, unless it says what it changes.
  if (op === Op.Operate) return node.kernel.writes || EVERYTHING;
  return op === Op.Kernel ? node.kernel.writes : 0;
}

/** The areas that a loop may change, leaving out what it does to objects that it has just made. */
export function writesOfLoop({ blocks }: Graph, { header, last }: Loop): number {
  let writes = 0;
  for (let index = header.index; index <= last.index; index++) {
    for (const node of blocks[index].nodes) {
      const object = node.op === Op.Store ? node.inputs[0] : null;
      if (object?.op !== Op.Allocate || object.block!.index < header.index) writes |= writesOf(node);
    }
  }
  return writes;
}
