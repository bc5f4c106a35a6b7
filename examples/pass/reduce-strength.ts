/** A peephole pass: it puts a cheaper operation in the place of one that has a power of two as an operand. */

import { baseline, createOptimizer, defaultPasses, hir, type IsolateOptions, type Pass } from "flatplane";

const { Op } = hir;

/** The n of a constant 2 ** n, for an n that is small enough for its negative to be exact too. */
function exponentOf({ op, value }: hir.Node): number | undefined {
  const exponent = op === Op.Number ? Math.round(Math.log2(value)) : Number.NaN;
  return Math.abs(exponent) <= 30 && 2 ** exponent === value ? exponent : undefined;
}

function rewrite(node: hir.Node, graph: hir.Graph): void {
  if (node.op !== Op.FloatDivide && node.op !== Op.Multiply) return;
  const exponent = exponentOf(node.inputs[1]);
  if (exponent === undefined) return;
  // Each new operation has the old one's kinds of inputs and result, so the node can change in place.
  if (node.op === Op.FloatDivide) {
    node.op = Op.FloatMultiply;
    node.inputs[1] = graph.number(2 ** -exponent);
  } else if (exponent >= 0) {
    node.op = Op.ShiftLeft;
    node.inputs[1] = graph.number(exponent);
  }
}

export const reduceStrength: Pass = {
  name: "reduce strength",
  run(graph) {
    for (const block of graph.blocks) for (const node of block.nodes) rewrite(node, graph);
  },
};

/** It comes last, when range analysis has turned checked products into plain ones. */
export default {
  tiers: [baseline, createOptimizer({ passes: [...defaultPasses, reduceStrength] })],
} satisfies IsolateOptions;
