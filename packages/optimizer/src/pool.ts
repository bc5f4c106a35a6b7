import type { Broker } from "@flatplane/interpreter";
import { OptimizedCode, STATIC_END, type Value } from "@flatplane/layout";
import type { Graph, Node } from "./hir/graph.ts";
import { Op } from "./hir/ops.ts";
import { Kind } from "./hir/types.ts";

/** The objects that some code names. The pool keeps them alive, and the code reads those that may move from it. */
export class Pool {
  readonly values: Value[] = [];
  private readonly indices = new Map<number, number>();

  constructor(
    private readonly broker: Broker,
    graph: Graph,
  ) {
    for (const { phis, nodes } of graph.blocks) {
      for (const phi of phis) this.addUsedBy(phi);
      for (const node of nodes) this.addUsedBy(node);
    }
  }

  add(value: number): number {
    let index = this.indices.get(value);
    if (index === undefined) {
      index = this.values.push(value as Value) - 1;
      this.indices.set(value, index);
    }
    return index;
  }

  /** A Constant or a Number as a Value. */
  valueOf(constant: Node): Value {
    if (constant.op === Op.Constant) return constant.value as Value;
    if (constant.type === Kind.Smi) return (constant.value << 1) as Value;
    constant.detail ??= this.broker.box(constant.value);
    return constant.detail as Value;
  }

  /** Where `code` keeps a constant that may move; zero for one that never does. */
  addressOf(constant: Node, code: Value): number {
    const value = this.valueOf(constant);
    if (constant.op === Op.Constant && this.broker.isFixed(value)) return 0;
    return code + OptimizedCode.TAIL + 4 * this.indices.get(value)!;
  }

  private addUsedBy(node: Node): void {
    const { op, inputs } = node;
    if (op === Op.CheckShape || op === Op.HasShape) for (const shape of node.shapes) this.add(shape);
    if (op === Op.Allocate && node.allocation.site) this.add(node.allocation.site.holder);
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index];
      const isBox = input.op === Op.Number && input.type !== Kind.Smi && node.wants(index) === "tagged";
      if (isBox || (input.op === Op.Constant && input.value >= STATIC_END)) this.add(this.valueOf(input));
    }
  }
}
