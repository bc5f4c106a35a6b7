import { type Graph, type Node, resolve } from "../hir/graph.ts";
import type { Pass } from "./pass.ts";

/** The one value, other than itself, that a phi can have; or null. */
export function soleInput(phi: Node): Node | null {
  let sole: Node | null = null;
  for (let index = 0; index < phi.inputs.length; index++) {
    const input = resolve(phi.inputs[index]);
    if (input === phi || input === sole) continue;
    if (sole !== null) return null;
    sole = input;
  }
  return sole;
}

/** Gives redundant phis their replacements, and says whether there were any. */
export function replaceRedundantPhis({ blocks }: Graph): boolean {
  let any = false;
  for (let changed = true; changed; any ||= changed) {
    changed = false;
    for (const block of blocks) {
      if (block.phis.length === 0) continue;
      block.phis = block.phis.filter((phi) => {
        phi.replacement ??= soleInput(phi);
        changed ||= phi.replacement !== null;
        return phi.replacement === null;
      });
    }
  }
  return any;
}

/** Removes the phis that choose between one value. */
export const prunePhis: Pass = {
  name: "prune-phis",
  run(graph) {
    if (replaceRedundantPhis(graph)) graph.forward();
  },
};
