import { type Block, type FrameState, type Graph, isConstant, type Node, resolve, resolveAll } from "../hir/graph.ts";
import { fieldIndex, isUnused, SHAPE, withField } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";
import type { Pass } from "./pass.ts";
import { replaceRedundantPhis } from "./prune-phis.ts";
import { removeDeadCode } from "./remove-dead-code.ts";

const MAX_FIELDS = 30;
/** Removing an object can free those that it held, and so on to this depth. */
const MAX_ROUNDS = 4;

/** What each removed object's fields hold at one place. Neither the map nor an array changes once it is shared. */
type Contents = Map<Node, Node[]>;

/** The allocations that do not escape, each with a mask of the fields that other blocks than its own write. */
function findCaptives({ blocks }: Graph): Map<Node, number> {
  const captives = new Map<Node, number>();
  const testedShapes: Node[] = [];
  const escapes = (node: Node): boolean => node.op === Op.Allocate && captives.delete(node);

  function isHarmless(node: Node, object: Node): boolean {
    const { op } = node;
    if (op === Op.CheckShape || op === Op.HasShape) return testedShapes.push(object) > 0;
    if (op !== Op.Load && op !== Op.Store) return false;
    const index = fieldIndex(object.allocation, node.field);
    if (index < 0 || node.inputs.length > (op === Op.Load ? 1 : 2)) return false;
    if (op === Op.Load) return true;
    if (node.field === SHAPE && !isConstant(node.inputs[1])) return false;
    if (node.block !== object.block) captives.set(object, captives.get(object)! | (1 << index));
    // A field cannot be rebuilt if it is a number's box on one path only.
    const before = object.allocation.fields[index];
    if (!isUnused(before)) return (before.storage === "double") === (node.field.storage === "double");
    object.detail = withField(object.allocation, index, node.field);
    return true;
  }

  for (const { nodes } of blocks) {
    for (const node of nodes) {
      const { inputs } = node;
      if (node.op === Op.Allocate && inputs.length <= MAX_FIELDS && isConstant(inputs[0])) captives.set(node, 0);
      for (let index = 0; index < inputs.length; index++) {
        const input = inputs[index];
        if (input.op === Op.Allocate && captives.has(input) && (index > 0 || !isHarmless(node, input))) escapes(input);
      }
    }
  }
  for (const { phis } of blocks) for (const phi of phis) phi.inputs.forEach(escapes);
  for (const object of testedShapes) if (captives.get(object)! & 1) escapes(object);
  return captives;
}

class Replacer {
  private readonly after: Contents[] = [];
  private readonly recorded = new Set<FrameState>();
  private readonly loopPhis: { phi: Node; object: Node; field: number }[] = [];

  constructor(
    private readonly graph: Graph,
    private readonly captives: Map<Node, number>,
  ) {}

  run(): void {
    for (const block of this.graph.blocks) this.visit(block);
    for (const { phi, object, field } of this.loopPhis) {
      phi.inputs.push(this.after[phi.block!.predecessors[1].index].get(object)![field]);
    }
    for (const object of this.captives.keys()) object.block = null;
    replaceRedundantPhis(this.graph);
    this.graph.forward();
  }

  private visit(block: Block): void {
    let contents = this.merge(block);
    let shared = true;
    const set = (object: Node, fields: Node[]): boolean => {
      if (shared) contents = new Map(contents);
      shared = false;
      contents.set(object, fields);
      return false;
    };

    block.nodes = block.nodes.filter((node) => {
      const { op, inputs } = node;
      if (node.state !== null) this.record(node.state, contents);
      if (op === Op.Allocate && this.captives.has(node)) return set(node, inputs);
      const object = inputs[0];
      const fields = object?.op === Op.Allocate ? contents.get(object) : undefined;
      if (fields === undefined) return true;
      if (op === Op.Store) return set(object, fields.with(fieldIndex(object.allocation, node.field), inputs[1]));
      if (op === Op.Load) node.replacement = fields[fieldIndex(object.allocation, node.field)];
      else {
        const passes = this.graph.boolean(node.shapes.includes(fields[0].value));
        if (op === Op.HasShape || passes === this.graph.boolean(true)) node.replacement = passes;
        else Object.assign(node, { op: Op.Check, inputs: [passes], value: 0 });
      }
      return node.replacement === null;
    });
    this.after[block.index] = contents;
  }

  private merge(block: Block): Contents {
    const { predecessors } = block;
    if (predecessors.length === 0) return new Map();
    const first = this.after[predecessors[0].index];
    const isLoop = block.loop?.header === block;
    if (predecessors.length === 1 || (!isLoop && predecessors.every(({ index }) => this.after[index] === first))) {
      return first;
    }
    const merged: Contents = new Map();
    for (const [object, fields] of first) {
      const paths = isLoop ? [fields] : predecessors.map(({ index }) => this.after[index].get(object));
      if (paths.includes(undefined)) continue;
      const written = this.captives.get(object)!;
      const joined = fields.map((value, field) => {
        if ((written & (1 << field)) === 0) return value;
        const inputs = paths.map((path) => path![field]);
        const phi = this.graph.node(Op.Phi, inputs);
        phi.block = block;
        block.phis.push(phi);
        if (isLoop) this.loopPhis.push({ phi, object, field });
        return phi;
      });
      merged.set(object, joined);
    }
    return merged;
  }

  /** Every use of a state sees the same fields, since a store to an older object ends a state's use. */
  private record(state: FrameState, contents: Contents): void {
    if (contents.size === 0 || this.recorded.has(state)) return;
    this.recorded.add(state);
    const found: Contents = new Map();
    state.visitValues((value) => {
      const fields = contents.get(resolve(value));
      if (fields !== undefined) found.set(resolve(value), fields.slice());
    });
    for (const fields of found.values()) resolveAll(fields);
    if (found.size > 0) state.objects = new Map([...(state.objects ?? []), ...found]);
  }
}

/** Escape analysis: an object that only this code sees becomes its fields, and is made if the code deoptimizes. */
export const removeAllocations: Pass = {
  name: "remove-allocations",
  run(graph) {
    if (!graph.blocks.some(({ nodes }) => nodes.some(({ op }) => op === Op.Allocate))) return;
    removeDeadCode.run(graph);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const captives = findCaptives(graph);
      if (captives.size === 0) return;
      new Replacer(graph, captives).run();
    }
  },
};
