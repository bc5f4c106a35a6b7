import { FixedArray, ITEMS_PER_FRAME, State, UNDEFINED, type Value } from "@flatplane/layout";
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
/** A long wait is sampled more thinly, so that it takes little memory. */
const MAX_REPEATS = 2000;

const microseconds = (): number => Math.round(performance.now() * 1000);

function frameWithoutSource(functionName: string): CallFrame {
  return { functionName, scriptId: "0", url: "", lineNumber: -1, columnNumber: -1 };
}

/**
 * Looks at the guest's stack at safepoints. Those do not come at even times, as DevTools expects, so what is
 * found stands for every sample that has fallen due since the last look.
 */
export class CpuProfiler {
  private readonly nodes: ProfileNode[] = [];
  /** By the id of the parent and the identity of the function. */
  private readonly children = new Map<string, ProfileNode>();
  private readonly samples: number[] = [];
  private readonly timeDeltas: number[] = [];
  private readonly root = this.addNode(frameWithoutSource("(root)"));
  private readonly startTime = microseconds();
  private readonly stopListening: () => void;
  private lastSample = this.startTime;
  private nextSample = this.startTime;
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
    if (now < this.nextSample) return;
    const { node, line } = this.sampleStack() ?? { node: this.specialNode("(program)"), line: 0 };
    const count = this.record(node, now);
    const known = node.positionTicks.find((each) => each.line === line);
    if (known) known.ticks += count;
    else if (line > 0) node.positionTicks.push({ line, ticks: count });
    this.running = node;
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
    const endTime = microseconds();
    this.record(this.specialNode("(program)"), endTime);
    const { nodes, startTime, samples, timeDeltas } = this;
    return { nodes, startTime, endTime, samples, timeDeltas };
  }

  /** Gives the node the samples that are due by `until`, and says how many those were. */
  private record(node: ProfileNode, until: number): number {
    const step = Math.max(this.intervalUs, Math.ceil((until - this.nextSample) / MAX_REPEATS));
    const before = node.hitCount;
    for (; this.nextSample <= until; this.nextSample += step) {
      node.hitCount++;
      this.samples.push(node.id);
      this.timeDeltas.push(this.nextSample - this.lastSample);
      this.lastSample = this.nextSample;
    }
    return node.hitCount - before;
  }

  private sampleStack(): { node: ProfileNode; line: number } | undefined {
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
    const infoAt = (index: number): Value => view.infoOfFunction(view.load(frames, FixedArray.TAIL, index));
    let node = this.root;
    for (let index = view.load32(frames, FixedArray.length) - ITEMS_PER_FRAME; index >= 0; index -= ITEMS_PER_FRAME) {
      const info = infoAt(index);
      node = this.childOf(node, identityOf(engine, info), () => this.callFrameOf(info, reader.nameOf(info)));
    }
    // A frame's offset is in the last instruction that it began. After a back edge, only the next one is in the loop.
    const { line } = engine.sources.locate(infoAt(0), (view.load(frames, FixedArray.TAIL, 1) >> 1) + 1);
    return { node, line };
  }

  private callFrameOf(info: Value, functionName: string): CallFrame {
    const scriptId = scriptIdOf(this.engine, info);
    const { script, line, column } = placeOf(this.engine, info);
    const url = scriptId === 0 ? "" : script;
    return { functionName, scriptId: `${scriptId}`, url, lineNumber: line - 1, columnNumber: column - 1 };
  }

  private specialNode(name: string): ProfileNode {
    return this.childOf(this.root, name, () => frameWithoutSource(name));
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
  if (!(intervalUs >= 1)) throw new RangeError(`intervalUs must be at least 1, not ${intervalUs}`);
  if (engine.profiler) throw new Error("A CPU profile is already being taken");
  const profiler = new CpuProfiler(engine, Math.round(intervalUs));
  let profile: CpuProfile | undefined;
  engine.profiler = profiler;
  return () => {
    if (engine.profiler === profiler) engine.profiler = undefined;
    profile ??= profiler.finish();
    return profile;
  };
}
