import { ACCUMULATOR } from "@flatplane/layout";
import type { FrameState, Graph, Node } from "./graph.ts";
import type { Callee } from "./memory.ts";
import { byOp, Op } from "./ops.ts";
import { ODDBALLS, printType } from "./types.ts";

/** Names a heap object for a reader. */
export type Describe = (pointer: number) => string;

const inHex: Describe = (pointer) => `0x${pointer.toString(16)}`;

const typed = ({ value }: Node): string => printType(value);
const shapes = (node: Node, describe: Describe): string => node.shapes.map(describe).join("|");

const IMMEDIATES = byOp<(node: Node, describe: Describe) => string>({
  Parameter: ({ value }) => `r${value}`,
  ToInt32: typed,
  ToFloat64: typed,
  CheckedAdd: typed,
  CheckedSubtract: typed,
  CheckedMultiply: typed,
  CheckedDivide: typed,
  CheckedRemainder: typed,
  IsType: typed,
  CheckType: typed,
  HasInstanceType: ({ value }) => `${value & 0xff}..${value >> 8}`,
  HasShapeFlag: ({ value }) => `${value}`,
  HasShape: shapes,
  CheckShape: shapes,
  Check: ({ reason }) => reason,
  Deoptimize: ({ reason }) => reason,
  Load: ({ field }) => field.name,
  Store: ({ field, value }) => (value ? `${field.name}, barrier` : field.name),
  Allocate: ({ allocation, value }) => (value ? `${allocation.name}, room for ${value}` : allocation.name),
  Kernel: ({ kernel }) => kernel.name,
  Operate: ({ kernel }) => kernel.name,
  Call: ({ detail }) => (detail as Callee).via,
});

/** The operation with its immediates, as in `Load[length]`. */
export function printOperation(node: Node, describe: Describe = inHex): string {
  const immediate = IMMEDIATES[node.op.id]?.(node, describe);
  return immediate === undefined ? node.op.name : `${node.op.name}[${immediate}]`;
}

export function printConstant({ op, value }: Node, describe: Describe = inHex): string {
  if (op === Op.Number) return Object.is(value, -0) ? "-0" : `${value}`;
  return ODDBALLS.get(value)?.name ?? describe(value);
}

export interface PrintOptions {
  readonly describe?: Describe;
  /** Whether to show the interpreter frames that guards and calls hold. */
  readonly states?: boolean;
}

/** Values are numbered in the order of their first mention, so that the text does not depend on what was removed. */
export function printGraph(graph: Graph, { describe = inHex, states = false }: PrintOptions = {}): string {
  const numbers = new Map<Node, number>();
  function name(node: Node): string {
    if (node.op === Op.Constant || node.op === Op.Number) return printConstant(node, describe);
    if (!numbers.has(node)) numbers.set(node, numbers.size);
    return `v${numbers.get(node)}`;
  }

  function printState(state: FrameState): string {
    const register = (index: number): string =>
      index >= 0 ? `r${index}` : index === ACCUMULATOR ? "acc" : `argument${ACCUMULATOR - 1 - index}`;
    const values = state.values.map((value, index) => `${register(state.registers[index])}=${name(value)}`);
    for (const [object, fields] of state.objects ?? []) values.push(`${name(object)}={${fields.map(name).join(" ")}}`);
    const own = `${state.activation.name}@${state.offset}(${values.join(" ")})`;
    return state.parent ? `${printState(state.parent)} > ${own}` : own;
  }

  const lines: string[] = [];
  for (const block of graph.blocks) {
    const from = block.predecessors.map(({ index }) => `b${index}`).join(" ");
    lines.push(`b${block.index}${block.loop?.header === block ? " loop" : ""}${from && ` from ${from}`}:`);
    for (const node of [...block.phis, ...block.nodes]) {
      const result = node.representation === "none" ? "" : `${name(node)}: ${node.representation} = `;
      const words = [printOperation(node, describe), ...node.inputs.map(name)];
      if (node === block.control) words.push(...block.successors.map(({ index }) => `b${index}`));
      if (states && node.state) words.push(` ; ${printState(node.state)}`);
      lines.push(`  ${result}${words.join(" ")}`);
    }
  }
  return lines.join("\n");
}
