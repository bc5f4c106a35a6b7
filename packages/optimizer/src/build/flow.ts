import { ACCUMULATOR, TRUE } from "@flatplane/layout";
import { findDominator, link } from "../hir/control-flow.ts";
import { fold } from "../hir/fold.ts";
import { Block, type FrameState, type Graph, type Node } from "../hir/graph.ts";
import { Op, type Operation } from "../hir/ops.ts";
import type { Path, Scope } from "./scope.ts";

/** Builds one way through an instruction. Gives its result, or null if control does not come back. */
export type Arm = () => Node | null;

/** Thrown past the rest of an arm or an instruction by a guard that is sure to fail. */
export const DEAD_END = Symbol("dead end");

const valueOn = (path: Path, register: number): Node =>
  register === ACCUMULATOR ? path.accumulator : path.registers[register];

function agreeOn(paths: readonly Path[], register: number): boolean {
  const value = valueOn(paths[0], register);
  for (let index = 1; index < paths.length; index++) if (valueOn(paths[index], register) !== value) return false;
  return true;
}

/** The part of the builder that makes blocks, and joins the paths between them. */
export class Flow {
  scope!: Scope;
  /** Null while the bytecode cannot be reached. */
  block: Block | null = null;
  /**
   * A state from which the interpreter could run again all that has been built since. Guards share it until the next
   * effect, which keeps states and exits few.
   */
  checkpoint: FrameState | null = null;

  constructor(readonly graph: Graph) {}

  /** Adds a node to the block, unless it folds. */
  add(op: Operation, inputs: Node[] = [], value = 0, detail: unknown = null): Node {
    const node = this.graph.node(op, inputs, value, detail);
    return fold(node, this.graph) ?? this.place(node);
  }

  place(node: Node): Node {
    node.block = this.block;
    node.origin = this.scope.origin;
    this.block!.nodes.push(node);
    return node;
  }

  /** Ends the block with a control that has no successor. */
  end(control: Node): null {
    this.place(control);
    this.block = null;
    return null;
  }

  /** Sets the current path aside. */
  leave(): Path {
    const path = this.path(-1);
    this.block = null;
    return path;
  }

  /** Ends the block with a Branch or a Switch, and gives a path for each successor. */
  fork(op: Operation, input: Node, count: number): Path[] {
    this.place(this.graph.node(op, [input]));
    const paths: Path[] = [];
    while (paths.length < count) paths.push(this.path(paths.length));
    this.block = null;
    return paths;
  }

  /** Goes on where the condition is as expected, and gives the path for when it is not. Either may be impossible. */
  branch(condition: Node, expected = true): Path | null {
    if (condition.op === Op.Not) return this.branch(condition.inputs[0], !expected);
    if (condition.op === Op.Constant) return (condition.value === TRUE) === expected ? null : this.leave();
    const paths = this.fork(Op.Branch, condition, 2);
    this.follow(paths[expected ? 0 : 1]);
    return paths[expected ? 1 : 0];
  }

  /** Gives null for a dead end. */
  run<Result>(build: (self: this) => Result): Result | null {
    try {
      return build(this);
    } catch (thrown) {
      if (thrown !== DEAD_END) throw thrown;
      return null;
    }
  }

  /** Runs the first arm whose test holds, or else the last one. The arms may write one register. */
  select(arms: readonly (readonly [test: () => Node, arm: Arm])[], otherwise: Arm, register?: number): Node | null {
    const ends: Path[] = [];
    const before = this.scope.accumulator;
    for (const [test, arm] of arms) {
      if (this.block === null) break;
      const other = this.branch(test());
      this.runArm(arm, ends);
      if (other !== null) this.follow(other);
    }
    this.runArm(otherwise, ends);
    return this.meet(ends, before, register);
  }

  /** Runs `fast`, and `slow` for the paths that it adds to `bailOuts`. */
  withFallback(bailOuts: Path[], fast: Arm, slow: Arm): Node | null {
    const ends: Path[] = [];
    const before = this.scope.accumulator;
    this.runArm(fast, ends);
    if (bailOuts.length > 0) this.join(bailOuts);
    this.runArm(slow, ends);
    return this.meet(ends, before);
  }

  /** Sets aside the path on which the condition fails, and says whether there is another. */
  goOnIf(condition: Node, bailOuts: Path[]): boolean {
    const other = this.branch(condition);
    if (other !== null) bailOuts.push(other);
    return this.block !== null;
  }

  choose(condition: Node, ifTrue: Arm, ifFalse: Arm): Node | null {
    if (condition.op === Op.Constant) return condition.value === TRUE ? ifTrue() : ifFalse();
    return this.select([[() => condition, ifTrue]], ifFalse);
  }

  /** Goes on where the paths meet, with a phi for each of the live registers in which they differ. */
  join(paths: readonly Path[], live: readonly number[] = []): void {
    const first = paths[0];
    if (paths.length === 1) {
      this.follow(first);
      return;
    }
    this.scope.restore(first);
    this.checkpoint = paths.every(({ checkpoint }) => checkpoint === first.checkpoint) ? first.checkpoint : null;
    const block = new Block();
    for (const source of paths.map((path) => this.openBlockOf(path))) this.goto(source, block);
    this.start(block);
    for (let index = 0; index < live.length; index++) {
      const register = live[index];
      if (agreeOn(paths, register)) continue;
      const phi = this.phi(paths.map((path) => valueOn(path, register)));
      phi.type = phi.inputs.reduce((type, input) => type | input.type, 0);
      if (register === ACCUMULATOR) this.scope.accumulator = phi;
      else this.scope.set(register, phi);
    }
  }

  /** Goes on along one path, in its own block if no other has been started since. */
  follow(path: Path): void {
    this.scope.restore(path);
    this.checkpoint = path.checkpoint;
    const source = this.openBlockOf(path);
    this.block = source;
    if (source.index === this.graph.blocks.length - 1) return;
    const block = new Block();
    this.goto(source, block);
    this.start(block);
  }

  phi(inputs: Node[]): Node {
    const phi = this.graph.node(Op.Phi, inputs);
    phi.block = this.block;
    phi.origin = this.scope.origin;
    this.block!.phis.push(phi);
    return phi;
  }

  goto(from: Block, to: Block): void {
    this.block = from;
    this.end(this.graph.node(Op.Goto));
    link(from, to);
  }

  /** Its forward predecessors must be linked to it. */
  start(block: Block): void {
    block.index = this.graph.blocks.push(block) - 1;
    findDominator(block);
    this.block = block;
  }

  private runArm(arm: Arm, ends: Path[]): void {
    const result = this.block === null ? null : this.run(arm);
    if (result === null) return;
    ends.push(this.leave());
    ends.at(-1)!.accumulator = result;
  }

  private meet(ends: Path[], accumulator: Node, register?: number): Node | null {
    if (ends.length === 0) return null;
    this.join(ends, register === undefined ? [ACCUMULATOR] : [ACCUMULATOR, register]);
    const result = this.scope.accumulator;
    this.scope.accumulator = accumulator;
    return result;
  }

  private path(edge: number): Path {
    const { scope, checkpoint } = this;
    return { from: this.block!, edge, registers: scope.share(), accumulator: scope.accumulator, checkpoint };
  }

  /** Each edge of a branch gets a block of its own. */
  private openBlockOf({ from, edge }: Path): Block {
    if (edge < 0) return from;
    const block = new Block();
    block.predecessors.push(from);
    from.successors[edge] = block;
    this.start(block);
    return block;
  }
}
