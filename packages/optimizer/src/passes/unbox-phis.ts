import { checkpointBefore } from "../hir/control-flow.ts";
import { type Graph, isConstant, type Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { INT32, Kind, NUMBER, type Representation, within } from "../hir/types.ts";
import type { Pass } from "./pass.ts";

/** For each loop phi that is used as a number: the widest type that its uses expect. */
function findExpectations(graph: Graph, phis: Node[]): Map<Node, number> {
  const expected = new Map<Node, number>();
  const expect = (phi: Node, type: number): void => void expected.set(phi, (expected.get(phi) ?? 0) | type);
  for (const { nodes } of graph.blocks) {
    for (const { op, inputs, value } of nodes) {
      if ((op === Op.ToInt32 || op === Op.ToFloat64) && inputs[0].op === Op.Phi) expect(inputs[0], value);
    }
  }
  for (let index = phis.length - 1; index >= 0; index--) {
    const type = expected.get(phis[index]);
    if (type === undefined) continue;
    for (const input of phis[index].inputs) if (input.op === Op.Phi) expect(input, type);
  }

  const bets = new Map<Node, number>();
  for (const { header } of graph.loops) {
    if (checkpointBefore(header)?.value !== 1) continue;
    for (const phi of header.phis) {
      const entry = phi.inputs[0];
      // Code that takes over a loop has seen the value that it starts with.
      const seen = entry.op === Op.Parameter ? ((entry.detail as number | null) ?? 0) : 0;
      const type = (expected.get(phi) ?? 0) | seen;
      if (type !== 0 && within(type, NUMBER) && entry.type & Kind.Smi && !isConstant(entry)) bets.set(phi, type);
    }
  }
  return bets;
}

/** The least types that fit. A loop's first value counts as its bet, if it has one and might be no number. */
function inferTypes(phis: Node[], bets: Map<Node, number>): void {
  for (let changed = true; changed; ) {
    changed = false;
    for (const phi of phis) {
      const { inputs } = phi;
      let type = phi.type | (within(inputs[0].type, NUMBER) ? inputs[0].type : (bets.get(phi) ?? inputs[0].type));
      for (let index = 1; index < inputs.length; index++) type |= inputs[index].type;
      changed ||= type !== phi.type;
      phi.type = type;
    }
  }
}

/** Checks, before the loop, that a phi's first value is what it was taken for. */
function checkEntry(graph: Graph, phi: Node): void {
  const before = phi.block!.predecessors[0];
  const { state, origin } = checkpointBefore(phi.block!)!;
  const isInteger = within(phi.type, INT32);
  const type = isInteger ? phi.type | Kind.Smi : NUMBER;
  const check = graph.node(isInteger ? Op.ToInt32 : Op.ToFloat64, [phi.inputs[0]], type);
  Object.assign(check, { type, state, origin, blame: origin, reason: "type" });
  phi.inputs[0] = before.append(check);
}

function representationOf({ type, inputs }: Node): Representation {
  if (type === Kind.Boolean) return "bit";
  if (!within(type, NUMBER)) return "tagged";
  if (within(type, INT32)) return "int32";
  const isUnsigned = (input: Node): boolean =>
    input.representation === "uint32" || (input.min >= 0 && input.max < 2 ** 32 && !Object.is(input.min, -0));
  return inputs.every((input) => input.op !== Op.Phi && isUnsigned(input)) ? "uint32" : "float64";
}

/** Finds the type of each phi, and holds those that are numbers or booleans unboxed. */
export const unboxPhis: Pass = {
  name: "unbox-phis",
  run(graph) {
    const phis = graph.blocks.flatMap((block) => block.phis);
    if (phis.length === 0) return;
    const bets = findExpectations(graph, phis);
    for (const phi of phis) phi.type = 0;
    for (let settled = false; !settled; ) {
      inferTypes(phis, bets);
      settled = true;
      for (const phi of bets.keys()) if (!within(phi.type, NUMBER) && bets.delete(phi)) settled = false;
    }
    for (const phi of bets.keys()) {
      if (within(phi.inputs[0].type, NUMBER)) continue;
      phi.type |= within(phi.type, INT32) ? Kind.Smi : NUMBER;
      checkEntry(graph, phi);
    }
    inferTypes(phis, new Map());
    for (const phi of phis) phi.representation = representationOf(phi);
  },
};
