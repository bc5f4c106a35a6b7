import type { Broker } from "@flatplane/interpreter";
import { OptimizedCode, STATIC_END, type Value } from "@flatplane/layout";
import type { Graph, Node } from "./hir/graph.ts";
import type { Callee } from "./hir/memory.ts";
import { Op } from "./hir/ops.ts";
import { Kind } from "./hir/types.ts";

/** What a pool needs of the heap. */
export type Constants = Pick<Broker, "isFixed" | "box">;

const NO_OBJECTS: readonly number[] = [];

/** The objects in a node's `detail`. None of them moves. */
export function objectsNamedBy(node: Node): readonly number[] {
  if (node.op === Op.CheckShape || node.op === Op.HasShape) return node.shapes;
  if (node.op === Op.Allocate && node.allocation.site) return [node.allocation.site.holder];
  const callee = node.op === Op.Call ? (node.detail as Callee) : undefined;
  return callee?.via === "executable" ? [callee.executable] : NO_OBJECTS;
}

/** The objects that some code names. The pool keeps them alive, and the code reads those that may move from it. */
export class Pool {
  readonly values: Value[] = [];
  private readonly indices = new Map<number, number>();

  constructor(
    private readonly constants: Constants,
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
    constant.detail ??= this.constants.box(constant.value);
    return constant.detail as Value;
  }

  /** Where `code` keeps a constant that may move; zero for one that never does. */
  addressOf(constant: Node, code: Value): number {
    const value = this.valueOf(constant);
    if (constant.op === Op.Constant && this.constants.isFixed(value)) return 0;
    return code + OptimizedCode.TAIL + 4 * this.indices.get(value)!;
  }

  private addUsedBy(node: Node): void {
    const { inputs } = node;
    if (node.detail !== null) for (const object of objectsNamedBy(node)) this.add(object);
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index];
      const isBox = input.op === Op.Number && input.type !== Kind.Smi && node.wants(index) === "tagged";
      if (isBox || (input.op === Op.Constant && input.value >= STATIC_END)) this.add(this.valueOf(input));
    }
  }
}
