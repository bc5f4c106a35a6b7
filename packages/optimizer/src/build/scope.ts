import { decode, type Instruction } from "@flatplane/bytecode";
import type { FunctionView } from "@flatplane/interpreter";
import { ACCUMULATOR } from "@flatplane/layout";
import { type Activation, type Block, FrameState, type Graph, type Node, type Origin } from "../hir/graph.ts";
import type { BytecodeAnalysis } from "./liveness.ts";

/** Control that has left a block, and has yet to arrive anywhere. */
export interface Path {
  readonly from: Block;
  /** Which successor of the block's branch it is; -1 if the block has no control yet. */
  readonly edge: number;
  readonly registers: Node[];
  accumulator: Node;
  readonly checkpoint: FrameState | null;
}

/** The interpreter's frame, with nodes for values, as the builder walks one function's bytecode. */
export class Scope {
  readonly at: Instruction;
  readonly isLibrary: boolean;
  accumulator: Node;
  /** The paths that lead to each later offset. */
  readonly waiting = new Map<number, Path[]>();
  /** By the offset of its header: a loop whose back edge is yet to come, and the register of each of its phis. */
  readonly openLoops = new Map<number, { header: Block; registers: number[] }>();
  /** Of an inlined function. */
  readonly returns: Path[] = [];
  private isShared = false;
  private callerState: FrameState | null = null;
  private lastOrigin: Origin | null = null;

  constructor(
    private readonly graph: Graph,
    readonly view: FunctionView,
    readonly analysis: BytecodeAnalysis,
    readonly activation: Activation,
    private registers: Node[],
    readonly caller: Scope | null,
    /** Known only when it is inlined. */
    readonly passed: readonly Node[] | null,
  ) {
    this.at = decode(analysis.code);
    this.isLibrary = view.isLibrary;
    this.accumulator = graph.undefined;
  }

  get origin(): Origin {
    const { offset } = this.at;
    if (this.lastOrigin?.offset !== offset) this.lastOrigin = { activation: this.activation, offset };
    return this.lastOrigin;
  }

  get(register: number): Node {
    return register === ACCUMULATOR ? this.accumulator : this.registers[register];
  }

  set(register: number, value: Node): void {
    if (this.isShared) this.registers = this.registers.slice();
    this.isShared = false;
    this.registers[register] = value;
  }

  /** The registers as they are now. They are copied only when one is next written. */
  share(): Node[] {
    this.isShared = true;
    return this.registers;
  }

  /** Makes a path, if there is one, wait for the walk to reach an offset. */
  send(path: Path | null, offset: number): void {
    if (path === null) return;
    const others = this.waiting.get(offset);
    if (others === undefined) this.waiting.set(offset, [path]);
    else others.push(path);
  }

  restore({ registers, accumulator }: Path): void {
    this.registers = registers;
    this.isShared = true;
    this.accumulator = accumulator;
  }

  /** The state from which the interpreter runs the instruction at `offset`. */
  stateBefore(offset: number = this.at.offset): FrameState {
    return this.state(this.analysis.liveAt(offset), offset, offset, false);
  }

  /** The state while this instruction's call runs. `mayRepeat` keeps what it takes to run the instruction again. */
  stateDuring(mayRepeat: boolean): FrameState {
    const { analysis, at } = this;
    const handler = analysis.handlerAt(at.offset);
    let registers = analysis.liveAt(at.offset);
    if (!mayRepeat) {
      const isNeeded = (register: number): boolean =>
        analysis.isLive(at.next, register) || (handler >= 0 && analysis.isLive(handler, register));
      registers = registers.filter((register) => register !== ACCUMULATOR && isNeeded(register));
    }
    return this.state(registers, at.next, at.offset, handler >= 0);
  }

  private state(live: number[], offset: number, current: number, catches: boolean): FrameState {
    const { graph, passed, caller } = this;
    let registers = live;
    const values = live.map((register) => this.get(register));
    if (passed !== null && this.view.keepsArguments) {
      registers = live.concat(passed.map((_, index) => ACCUMULATOR - 1 - index));
      values.push(...passed);
    }
    if (caller !== null) this.callerState ??= caller.stateDuring(false);
    const state = new FrameState(
      this.activation,
      offset,
      current,
      registers,
      values,
      this.callerState,
      catches,
      graph.nodeCount,
    );
    graph.states.push(state);
    return state;
  }
}
