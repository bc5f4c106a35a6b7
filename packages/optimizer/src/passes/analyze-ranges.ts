import { MAX_SMI, MIN_SMI } from "@flatplane/layout";
import { DominatorPath } from "../hir/control-flow.ts";
import { type Block, type Graph, type Node, resolveAll } from "../hir/graph.ts";
import type { Storage } from "../hir/memory.ts";
import { byOp, Op, type Operation, TRUNCATED } from "../hir/ops.ts";
import { INT32, Kind, MAX_INT32, MIN_INT32, within } from "../hir/types.ts";
import type { Pass } from "./pass.ts";

type Range = readonly [min: number, max: number];

/** Only a value's latest few are kept. */
const MAX_ORDERS = 6;

const INT32_RANGE: Range = [MIN_INT32, MAX_INT32];
const SMI_RANGE: Range = [MIN_SMI, MAX_SMI];
const UINT32_RANGE: Range = [0, 2 ** 32 - 1];
const SAFE_RANGE: Range = [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER];
const STORAGE_RANGES: Partial<Record<Storage, Range>> = {
  i8: [-0x80, 0x7f],
  u8: [0, 0xff],
  i16: [-0x8000, 0x7fff],
  u16: [0, 0xffff],
  count: [0, MAX_SMI],
};

const fits = (range: Range, bound: Range): boolean => range[0] >= bound[0] && range[1] <= bound[1];
const sum = (a: Range, b: Range): Range => [a[0] + b[0], a[1] + b[1]];
const difference = (a: Range, b: Range): Range => [a[0] - b[1], a[1] - b[0]];

function product(a: Range, b: Range): Range {
  const corners = [a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]];
  return [Math.min(...corners), Math.max(...corners)];
}

/** For `|` and `^`, which set no bit above those of their operands. */
function union(a: Range, b: Range): Range {
  const bits = 32 - Math.clz32(Math.max(a[1], b[1], ~a[0], ~b[0]));
  return [a[0] >= 0 && b[0] >= 0 ? 0 : -(2 ** bits), 2 ** bits - 1];
}

const shiftOf = (range: Range): number | null => (range[0] === range[1] ? range[0] & 31 : null);

function remainder(a: Range, b: Range): Range {
  const most = Math.max(Math.abs(b[0]), Math.abs(b[1]), 1) - 1;
  return [a[0] >= 0 ? 0 : -most, most];
}

/** The exact result of each operation. If that may not fit, the operation has wrapped, and nothing is known. */
const RESULTS = byOp<(a: Range, b: Range) => Range>({
  Add: sum,
  CheckedAdd: sum,
  FloatAdd: sum,
  Subtract: difference,
  CheckedSubtract: difference,
  FloatSubtract: difference,
  Multiply: product,
  CheckedMultiply: product,
  FloatMultiply: product,
  CheckedRemainder: remainder,
  And(a, b) {
    if (a[0] < 0 && b[0] < 0) return union(a, b);
    return [0, Math.min(a[0] < 0 ? MAX_INT32 : a[1], b[0] < 0 ? MAX_INT32 : b[1])];
  },
  Or: union,
  Xor: union,
  ShiftLeft: (a, b) => (shiftOf(b) === null ? INT32_RANGE : [a[0] * 2 ** shiftOf(b)!, a[1] * 2 ** shiftOf(b)!]),
  ShiftRight: (a, b) => (shiftOf(b) === null ? [Math.min(a[0], 0), Math.max(a[1], 0)] : [a[0] >> b[0], a[1] >> b[0]]),
  ShiftRightUnsigned: (a, b) => [0, (a[0] < 0 ? -1 : a[1]) >>> (shiftOf(b) ?? 0)],
  LeadingZeros: () => [0, 32],
  Min: (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
  Max: (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
  ToInt32: (a) => a,
  Truncate: (a) => a,
});

const WRAPPING = new Map([
  [Op.CheckedAdd, Op.Add],
  [Op.CheckedSubtract, Op.Subtract],
  [Op.CheckedMultiply, Op.Multiply],
  [Op.CheckedDivide, Op.Divide],
  [Op.CheckedRemainder, Op.Remainder],
  [Op.FloatAdd, Op.Add],
  [Op.FloatSubtract, Op.Subtract],
  [Op.FloatMultiply, Op.Multiply],
]);

/** `low + gap <= high`, in the blocks that `block` dominates. */
interface Order {
  readonly low: Node;
  readonly high: Node;
  readonly gap: number;
  readonly block: Block;
}

const isInteger = ({ min }: Node): boolean => Number.isFinite(min);

function rangeOfType({ type, representation }: Node): Range | null {
  if (within(type, INT32)) return type === Kind.Smi ? SMI_RANGE : INT32_RANGE;
  return representation === "uint32" ? UINT32_RANGE : null;
}

function setRange(node: Node, range: Range): void {
  node.min = range[0];
  node.max = range[1];
  // A float may be -0.
  if (node.representation !== "float64" && fits(range, INT32_RANGE)) {
    node.type = fits(range, SMI_RANGE) ? Kind.Smi : INT32;
  }
}

class RangeAnalysis {
  private readonly path = new DominatorPath();
  private readonly orders = new Map<Node, Order[]>();
  private block!: Block;
  private replaced = false;

  constructor(private readonly graph: Graph) {}

  run(): void {
    for (const block of this.graph.blocks) {
      this.block = block;
      this.path.enter(block);
      const before = block.predecessors[0];
      if (before?.control.op === Op.Branch) this.learn(before.control.inputs[0], before.successors[0] === block);
      for (const phi of block.phis) this.visitPhi(phi);
      const { nodes } = block;
      block.nodes = [];
      for (let index = 0; index < nodes.length; index++) {
        const node = nodes[index];
        if (this.replaced) resolveAll(node.inputs);
        // What is found about it, and any check that is dropped for it, rests on the branches that lead here.
        node.pinned = true;
        node.replacement = this.visit(node);
        if (node.replacement === null) block.nodes.push(node);
        else this.replaced = true;
      }
    }
    if (this.replaced) this.graph.forward();
  }

  private learn({ op, inputs }: Node, holds: boolean): void {
    if (op === Op.Not) this.learn(inputs[0], !holds);
    if (op === Op.Below && holds && inputs[1].min >= 0) this.visitBounds(inputs[0], inputs[1]);
    if (op !== Op.Less && op !== Op.LessOrEqual) return;
    const gap = (op === Op.Less) === holds ? 1 : 0;
    this.order(inputs[holds ? 0 : 1], inputs[holds ? 1 : 0], gap);
  }

  private order(low: Node, high: Node, gap: number): void {
    const order = { low, high, gap, block: this.block };
    this.remember(low, order);
    this.remember(high, order);
  }

  private remember(node: Node, order: Order): void {
    if (node.op === Op.Number) return;
    const orders = this.orders.get(node);
    if (orders === undefined) this.orders.set(node, [order]);
    else if (orders.push(order) > MAX_ORDERS) orders.shift();
  }

  /** Its range here, with what the branches on the way say. */
  private rangeOf(node: Node): Range {
    let { min, max } = node;
    for (const { low, high, gap, block } of this.orders.get(node) ?? []) {
      if (!this.path.has(block)) continue;
      if (low === node) max = Math.min(max, high.max - gap);
      else min = Math.max(min, low.min + gap);
    }
    return min <= max ? [min, max] : [node.min, node.max];
  }

  private visitPhi(phi: Node): void {
    const bound = rangeOfType(phi);
    if (bound === null) return;
    let [min, max] = bound;
    const [first, next] = phi.inputs;
    if (this.block.loop?.header !== this.block) {
      min = Math.max(min, Math.min(...phi.inputs.map((input) => input.min)));
      max = Math.min(max, Math.max(...phi.inputs.map((input) => input.max)));
    } else if ((next.op === Op.CheckedAdd || next.op === Op.CheckedSubtract) && next.inputs[0] === phi) {
      // A counter that steps one way never passes its first value.
      const step = next.inputs[1].op === Op.Number ? next.inputs[1].value * (next.op === Op.CheckedAdd ? 1 : -1) : 0;
      if (step > 0) min = Math.max(min, first.min);
      if (step < 0) max = Math.min(max, first.max);
    }
    setRange(phi, [min, max]);
  }

  /** Gives what replaces the node, or null. */
  private visit(node: Node): Node | null {
    const { op, inputs } = node;
    if (op === Op.CheckBounds) return this.visitBounds(inputs[0], inputs[1]);
    if (op === Op.CodeUnit) return this.finish(node, STORAGE_RANGES.u16!, SMI_RANGE);
    const rule = RESULTS[op.id];
    const bound = rangeOfType(node);
    if ((rule === undefined && op !== Op.CheckedDivide) || !inputs.every(isInteger)) {
      if (bound !== null) setRange(node, (op === Op.Load && STORAGE_RANGES[node.field.storage]) || bound);
      return null;
    }
    const a = this.rangeOf(inputs[0]);
    const b = inputs.length > 1 ? this.rangeOf(inputs[1]) : a;
    const exact = rule?.(a, b) ?? INT32_RANGE;
    if (bound === null) {
      if (fits(exact, SAFE_RANGE)) setRange(node, exact);
      return null;
    }
    if (op === Op.Truncate) return this.lowBits(inputs[0], 0) ?? this.finish(node, exact, bound);
    if (op === Op.ToInt32 && inputs[0].representation !== "float64" && fits(a, bound)) this.uncheck(node, Op.Truncate);
    else if (node.state !== null && this.cannotFail(node, a, b, exact, bound)) this.uncheck(node, WRAPPING.get(op)!);
    return this.finish(node, exact, node.state === null && op !== node.op ? INT32_RANGE : bound);
  }

  private finish(node: Node, exact: Range, bound: Range): null {
    const clamped: Range = [Math.max(exact[0], bound[0]), Math.min(exact[1], bound[1])];
    setRange(node, fits(exact, bound) || (node.state !== null && clamped[0] <= clamped[1]) ? clamped : bound);
    return null;
  }

  private cannotFail({ op, inputs, detail }: Node, a: Range, b: Range, exact: Range, bound: Range): boolean {
    const truncated = detail === TRUNCATED;
    if (op === Op.CheckedAdd || op === Op.CheckedSubtract) return fits(exact, bound);
    if (op === Op.CheckedMultiply) {
      if (truncated) return fits(exact, SAFE_RANGE);
      const neverMinusZero = a[0] > 0 || b[0] > 0 || (a[0] >= 0 && b[0] >= 0) || inputs[0] === inputs[1];
      return neverMinusZero && fits(exact, bound);
    }
    if (op === Op.CheckedDivide) return truncated && b[0] > 0;
    return op === Op.CheckedRemainder && b[0] > 0 && (truncated || (a[0] >= 0 && fits(exact, bound)));
  }

  private uncheck(node: Node, op: Operation): void {
    Object.assign(node, { op, state: null, value: 0, detail: null });
  }

  private visitBounds(index: Node, length: Node): Node | null {
    const [min, max] = this.rangeOf(index);
    const isBelow = ({ low, high, gap, block }: Order): boolean =>
      low === index && high === length && gap === 1 && this.path.has(block);
    if (min >= 0 && (max < length.min || this.orders.get(index)?.some(isBelow))) return index;
    this.order(index, length, 1);
    this.order(this.graph.number(0), index, 0);
    return null;
  }

  /** The low 32 bits of floating-point arithmetic on integers, in integer arithmetic. */
  private lowBits(node: Node, depth: number): Node | null {
    if (node.op === Op.Number) return this.graph.number(node.value | 0);
    if (within(node.type, INT32)) return node;
    const op = depth < 4 ? WRAPPING.get(node.op) : undefined;
    if (op === undefined && depth === 0) return null;
    const inputs = op === undefined ? [node] : node.inputs.map((input) => this.lowBits(input, depth + 1)!);
    const result = this.graph.node(op ?? Op.Truncate, inputs);
    result.block = this.block;
    result.origin = node.origin;
    result.pinned = true;
    setRange(result, fits([node.min, node.max], INT32_RANGE) ? [node.min, node.max] : INT32_RANGE);
    this.block.nodes.push(result);
    return result;
  }
}

/** Finds bounds for integers, and with them drops checks for overflow, for -0 and of indexes. Nothing moves after it. */
export const analyzeRanges: Pass = { name: "analyze-ranges", run: (graph) => new RangeAnalysis(graph).run() };
