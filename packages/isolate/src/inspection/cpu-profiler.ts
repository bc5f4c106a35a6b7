import { FixedArray, State, UNDEFINED, type Value } from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { isSentinel } from "../engine/values.ts";
import { HeapReader } from "./heap-reader.ts";
import { identityOf, placeOf, scriptIdOf } from "./places.ts";

/** https://chromedevtools.github.io/devtools-protocol/tot/Runtime/#type-CallFrame. Lines and columns count from zero. */
export interface CallFrame {
  readonly functionName: string;
  readonly scriptId: string;
  readonly url: string;
  readonly lineNumber: number;
  readonly columnNumber: number;
}

export interface ProfileNode {
  readonly id: number;
  readonly callFrame: CallFrame;
  hitCount: number;
  readonly children: number[];
  /** These lines count from one. */
  readonly positionTicks: { readonly line: number; ticks: number }[];
}

/** https://chromedevtools.github.io/devtools-protocol/tot/Profiler/#type-Profile. Times are in microseconds. */
export interface CpuProfile {
  readonly nodes: readonly ProfileNode[];
  readonly startTime: number;
  readonly endTime: number;
  readonly samples: readonly number[];
  readonly timeDeltas: readonly number[];
}

/** Deeper stacks lose their outermost frames. */
const MAX_FRAMES = 255;
const WORDS_PER_FRAME = 4;

const microseconds = (): number => Math.round(performance.now() * 1000);

/**
 * Samples the guest's stack at safepoints. Those do not come at even times, so each sample is given all the time since
 * the one before it. DevTools reads a sample's time as its start.
 */
export class CpuProfiler {
  private readonly nodes: ProfileNode[] = [];
  /** By the id of the parent and the identity of the function. */
  private readonly children = new Map<string, ProfileNode>();
  private readonly samples: number[] = [];
  private readonly timeDeltas: number[] = [];
  private readonly root = this.addNode(this.special("(root)"));
  private readonly startTime = microseconds();
  private readonly stopListening: () => void;
  private sampleStart = this.startTime;
  private accountedTo = this.startTime;
  /** What was running at the last sample of this call in. */
  private running: ProfileNode | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly intervalUs: number,
  ) {
    this.stopListening = engine.on("gc", ({ pauseMs }: { pauseMs: number }) => {
      const now = microseconds();
      this.record(this.running ?? this.specialNode("(program)"), now - Math.round(pauseMs * 1000));
      this.record(this.specialNode("(garbage collector)"), now);
    });
  }

  /** State.frame must be the top frame. Nothing moves. */
  tick(): void {
    const now = microseconds();
    if (now - this.accountedTo < this.intervalUs) return;
    this.running = this.sampleStack() ?? this.specialNode("(program)");
    this.record(this.running, now);
  }

  /** The time between calls in is the host's. */
  enter(): void {
    this.record(this.specialNode("(idle)"), microseconds());
  }

  leave(): void {
    this.record(this.running ?? this.specialNode("(program)"), microseconds());
    this.running = undefined;
  }

  finish(): CpuProfile {
    this.stopListening();
    // The last sample only ends the one before it.
    this.record(this.specialNode("(program)"), this.accountedTo + 1);
    const { nodes, startTime, samples, timeDeltas } = this;
    return { nodes, startTime, endTime: Math.max(microseconds(), this.accountedTo), samples, timeDeltas };
  }

  private record(node: ProfileNode, until: number): void {
    if (until <= this.accountedTo) return;
    node.hitCount++;
    this.samples.push(node.id);
    this.timeDeltas.push(this.accountedTo - this.sampleStart);
    this.sampleStart = this.accountedTo;
    this.accountedTo = until;
  }

  private sampleStack(): ProfileNode | undefined {
    const { engine } = this;
    const { view } = engine;
    // Walking the stack is not the guest's work: it must cost no fuel, and ask for no room.
    const fuel = view.load32(State.budget) + view.load32(State.unspentBudget);
    const retryBytes = view.load32(State.retryBytes);
    const frames = engine.kernel.captureFrames(MAX_FRAMES, UNDEFINED);
    view.store32(State.unspentBudget, 0, fuel - view.load32(State.budget));
    view.store32(State.retryBytes, 0, retryBytes);
    if (isSentinel(frames) || view.load32(frames, FixedArray.length) === 0) return undefined;

    const reader = new HeapReader(view);
    const infoAt = (index: number): Value => reader.infoOf(view.load(frames, FixedArray.TAIL, index));
    let node = this.root;
    for (let index = view.load32(frames, FixedArray.length) - WORDS_PER_FRAME; index >= 0; index -= WORDS_PER_FRAME) {
      const info = infoAt(index);
      node = this.childOf(node, identityOf(engine, info), () => this.callFrameOf(info, reader.nameOf(info)));
    }
    // A frame's offset is in the last instruction that it began. After a back edge, only the next one is in the loop.
    const { line } = engine.sources.locate(infoAt(0), (view.load(frames, FixedArray.TAIL, 1) >> 1) + 1);
    const ticks = node.positionTicks.find((each) => each.line === line);
    if (ticks) ticks.ticks++;
    else if (line > 0) node.positionTicks.push({ line, ticks: 1 });
    return node;
  }

  private callFrameOf(info: Value, functionName: string): CallFrame {
    const scriptId = scriptIdOf(this.engine, info);
    const { script, line, column } = placeOf(this.engine, info);
    const url = scriptId === 0 ? "" : script;
    return { functionName, scriptId: `${scriptId}`, url, lineNumber: line - 1, columnNumber: column - 1 };
  }

  private special(functionName: string): CallFrame {
    return { functionName, scriptId: "0", url: "", lineNumber: -1, columnNumber: -1 };
  }

  private specialNode(name: string): ProfileNode {
    return this.childOf(this.root, name, () => this.special(name));
  }

  private childOf(parent: ProfileNode, identity: string, describe: () => CallFrame): ProfileNode {
    const key = `${parent.id} ${identity}`;
    let child = this.children.get(key);
    if (!child) {
      child = this.addNode(describe());
      parent.children.push(child.id);
      this.children.set(key, child);
    }
    return child;
  }

  private addNode(callFrame: CallFrame): ProfileNode {
    const node = { id: this.nodes.length + 1, callFrame, hitCount: 0, children: [], positionTicks: [] };
    this.nodes.push(node);
    return node;
  }
}

/** Gives the function that stops it. The profile outlives the isolate. */
export function startCpuProfile(engine: Engine, intervalUs: number): () => CpuProfile {
  if (!(intervalUs >= 0)) throw new RangeError(`intervalUs must be a number of microseconds, not ${intervalUs}`);
  if (engine.profiler) throw new Error("A CPU profile is already being taken");
  const profiler = new CpuProfiler(engine, intervalUs);
  let profile: CpuProfile | undefined;
  engine.profiler = profiler;
  return () => {
    if (engine.profiler === profiler) engine.profiler = undefined;
    profile ??= profiler.finish();
    return profile;
  };
}
