/** Makes the graph of a function from its bytecode and feedback. */

import { FunctionFlag, Register } from "@flatplane/bytecode";
import type { Broker, CompileJob, FunctionView } from "@flatplane/interpreter";
import { Feedback, Frame, JSFunction, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { joinBlocks } from "../hir/control-flow.ts";
import { isCall } from "../hir/effects.ts";
import { type Activation, Block, Graph, type Node, type Origin } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { ANY, Kind, typeOfValue } from "../hir/types.ts";
import type { History } from "../history.ts";
import { Builder } from "./builder.ts";
import { ENVIRONMENT } from "./fields.ts";
import { Scope } from "./scope.ts";
import { walk } from "./walk.ts";

/** A graph is built again when it repeats a guess that failed, or when one answer of the broker spoilt another. */
const MAX_ATTEMPTS = 8;
/** Loops within loops can have a phi for every variable in each, and no limit of the guest's can stop a pass midway. */
const MAX_NODES = 40_000;

export interface Built {
  readonly graph: Graph;
  readonly broker: Broker;
  readonly view: FunctionView;
  /** How many of the frame's registers hold something on entry. */
  readonly registerCount: number;
  /** The end of the deepest interpreter frame that an activation may become. */
  readonly frameEnd: number;
  readonly startedAt: number;
  /** The bytecode that it was made from, of which some was inlined, and what was left for when it proves hot. */
  readonly bytes: { readonly own: number; readonly inlined: number; readonly deferred: number };
  /** For code that takes over a running loop: the slot of its JumpLoop. */
  readonly loopSlot: number | null;
  /** For each Assumption, an instruction that relied on it: a read, if any did. */
  readonly reliances: ReadonlyMap<Value, Origin>;
}

const valueIn = ({ broker }: Builder, frame: number, register: number): Value =>
  broker.registerOf(frame, Frame.registers + 4 * register);

/** Takes a register to hold, on every entry, what it holds now. */
function specialize(b: Builder, frame: number, register: number): Node {
  const constant = b.constant(valueIn(b, frame, register));
  b.check(b.same(b.scope.get(register), constant), "closure");
  return constant;
}

/** Few functions are called both with and without `new`. */
function expectKindOfCall(b: Builder, frame: number): void {
  const { scope } = b;
  if ((scope.view.flags & FunctionFlag.Constructor) === 0 || b.failed("new")) return;
  const isPlain = valueIn(b, frame, Register.newTarget) === UNDEFINED;
  b.checkType(scope.get(Register.newTarget), isPlain ? Kind.Undefined : Kind.Receiver, "new");
  if (isPlain) scope.set(Register.newTarget, b.graph.undefined);
}

function enterFunction(b: Builder, frame: number): void {
  const { scope } = b;
  const callee = scope.get(Register.callee);
  scope.set(Register.environment, b.load(ENVIRONMENT, callee));
  expectKindOfCall(b, frame);
  if (!scope.view.hasOneClosure || b.failed("closure")) return;
  // The parameter stays in the states, which keeps the frame's own slot good for the kernel to read.
  const environment = b.broker.load(specialize(b, frame, Register.callee).value as Value, JSFunction.environment);
  scope.set(Register.environment, b.constant(environment));
}

/** A function that is still in its first long call has the same scopes for as long as this code matters. */
function enterLoop(b: Builder, frame: number, header: number): void {
  const { scope, broker } = b;
  const { analysis, view } = scope;
  const isOneCall = view.hasOneClosure && broker.load(view.feedback, Feedback.optimized) === UNDEFINED;
  const loops = [...analysis.loops].filter(([start, { end }]) => start <= header && header <= end);
  const specialized: [number, Node][] = [];
  for (const register of analysis.liveAt(header)) {
    const value = valueIn(b, frame, register);
    scope.get(register).detail = typeOfValue(broker, value);
    if (broker.typeOf(value) !== Type.Environment || b.failed("closure")) continue;
    const isStable = register === Register.environment ? view.hasOneClosure : isOneCall;
    if (isStable && !loops.some(([, { writes }]) => writes[register])) {
      specialized.push([register, specialize(b, frame, register)]);
    }
  }
  for (const [register, constant] of specialized) scope.set(register, constant);
}

function attempt(
  broker: Broker,
  history: History,
  { feedback, frame, loop }: CompileJob,
): [Builder, Omit<Built, "startedAt">] | null {
  const view = broker.functionOf(feedback);
  const root: Activation = {
    name: broker.nameOf(view.executable),
    feedback,
    isLibrary: view.isLibrary,
    depth: 0,
    frameEnd: view.frameBytes,
    argumentCount: 0,
    caller: null,
  };
  const graph = new Graph(root);
  const b = new Builder(graph, broker, history, loop !== 0, walk);
  const analysis = b.analysisOf(view);
  if (analysis.needsInterpreter) return null;
  const registers = new Array<Node>(view.registerCount).fill(graph.undefined);
  b.scope = new Scope(graph, view, analysis, root, registers, null, null);
  const reliances = new Map<Value, Origin>();
  broker.onRely = (assumption) => {
    if (b.scope.at.name === "GetNamed" || !reliances.has(assumption)) reliances.set(assumption, b.scope.origin);
  };
  b.frameEnd = view.frameBytes;
  b.start(new Block());
  const { at } = b.scope;
  const loopSlot = loop === 0 ? null : at.seek(loop - view.start).operand("slot");
  const start = loop === 0 ? 0 : at.operand("target");
  const registerCount = loop === 0 ? Register.firstParameter + view.parameterCount : view.registerCount;
  at.seek(start);
  for (let register = 0; register < registerCount; register++) {
    if (loop === 0 && register === Register.environment) continue;
    if (register !== Register.callee && !analysis.isLive(start, register)) continue;
    registers[register] = b.add(Op.Parameter, [], register);
    registers[register].type = register === Register.callee ? Kind.Receiver : ANY;
  }
  if (loop === 0) {
    b.receiverWasNullish =
      (typeOfValue(broker, valueIn(b, frame, Register.receiver)) & (Kind.Undefined | Kind.Null)) !== 0;
    enterFunction(b, frame);
    b.add(Op.Safepoint, [], 1).state = b.checkpoint ??= b.scope.stateBefore();
  } else enterLoop(b, frame, start);
  const entry = graph.blocks[0];
  const firstSafepoint = entry.nodes.find(({ op }) => op === Op.Safepoint);
  const [from, end] = loop === 0 ? [0, view.size] : analysis.outermostLoopAround(start);
  walk(b, start, end);
  const bytes = { own: end - from, inlined: b.inlinedBytes, deferred: b.deferredBytes };
  // What calls nothing is paid for by its caller.
  if (!graph.blocks.some(({ nodes }) => nodes.some(isCall))) {
    entry.nodes = entry.nodes.filter((node) => node !== firstSafepoint);
  }
  return [b, { graph, broker, view, registerCount, frameEnd: b.frameEnd, bytes, loopSlot, reliances }];
}

/** Null for a function that only the interpreter can run, or whose graph is too large. */
export function buildGraph(createBroker: () => Broker, history: History, job: CompileJob): Built | null {
  const startedAt = performance.now();
  for (let attempts = 1; attempts <= MAX_ATTEMPTS; attempts++) {
    const outcome = attempt(createBroker(), history, job);
    if (outcome === null) return null;
    const [b, built] = outcome;
    if (built.graph.nodeCount > MAX_NODES) return null;
    if (!b.broker.isConsistent || (b.repeatsMistake && attempts < MAX_ATTEMPTS)) continue;
    joinBlocks(built.graph);
    return { ...built, startedAt };
  }
  return null;
}
