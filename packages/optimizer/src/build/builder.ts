import type { OpcodeName } from "@flatplane/bytecode";
import type { Broker, FunctionView } from "@flatplane/interpreter";
import { EXCEPTION, ShapeFlag, STATIC_END, State, Type, type Value } from "@flatplane/layout";
import { fold } from "../hir/fold.ts";
import type { Block, Graph, Node } from "../hir/graph.ts";
import {
  Area,
  type Callee,
  EVERYTHING,
  type Field,
  field,
  type KernelFunction,
  kernelFunction,
} from "../hir/memory.ts";
import { Op, type Operation } from "../hir/ops.ts";
import { INT32, Kind, NUMBER, typeOfInstance, within } from "../hir/types.ts";
import type { History, Reason } from "../history.ts";
import { type Arm, DEAD_END, Flow } from "./flow.ts";
import { BytecodeAnalysis } from "./liveness.ts";
import type { Path, Scope } from "./scope.ts";

const TERMINATING = field("terminating", State.terminating, Area.Internals, "i32");
const TAKE_EXCEPTION = kernelFunction("takeException", ">t", { writes: Area.Internals });

/** The shapes that an object was last known to have. Code that relies on it still checks. */
interface Hint {
  readonly shapes: readonly Value[];
  readonly block: Block;
  readonly callCount: number;
}

/** One of several ways through an instruction. The last has nothing to fall back on, so it guards and does not test. */
export interface Case {
  test(): Node;
  /** Where checking `test` is not the best way. */
  guard?(): unknown;
  readonly run: Arm;
}

/** What the handlers of the opcodes build the graph with. */
export class Builder extends Flow {
  /** The bytecode of the functions that have been inlined. */
  inlinedBytes = 0;
  /** That of the functions that would have been, were the code known to be hot. */
  deferredBytes = 0;
  /** The end of the deepest interpreter frame that the activation may become. */
  frameEnd = 0;
  /** Set by an instruction that may break an assumption without making a call. */
  mayHaveInvalidated = false;
  /** A guard that failed before has been built again, so the graph must be too, with more doubt. */
  repeatsMistake = false;
  /** For a phi of methods: the shapes of the receiver for which each is found. */
  readonly methods = new Map<Node, { receiver: Node; shapes: Map<Node, Value[]> }>();
  /** The Executable that a value was last checked to be a closure of. */
  readonly closures = new Map<Node, Value>();
  /** The arrays and `arguments` objects that the graph makes, as they were made. `kind` is ElementFeedback. */
  readonly lists = new Map<Node, { length: Field; values: readonly Node[]; kind: number }>();
  /** Of the call that made the function hot. */
  receiverWasNullish = false;
  /** Sums up what the current instruction is built for, so that a guard counts as new when that has changed. */
  variant = 0;
  /** How many calls have been built. */
  callCount = 0;
  private bailOuts: Path[] | null = null;
  private readonly hints = new Map<Node, Hint>();
  private readonly analyses = new Map<FunctionView, BytecodeAnalysis>();

  constructor(
    graph: Graph,
    readonly broker: Broker,
    readonly history: History,
    /** Whether the code takes over a running loop. */
    readonly isForLoop: boolean,
    readonly walk: (b: Builder, start: number) => void,
  ) {
    super(graph);
  }

  analysisOf(view: FunctionView): BytecodeAnalysis {
    if (!this.analyses.has(view)) this.analyses.set(view, new BytecodeAnalysis(view, this.broker.linkage));
    return this.analyses.get(view)!;
  }

  // The operands of the current instruction.

  get accumulator(): Node {
    return this.scope.accumulator;
  }

  operand(name: string): number {
    return this.scope.at.operand(name);
  }

  register(name: string): Node {
    return this.scope.get(this.operand(name));
  }

  registerList(): Node[] {
    return this.scope.at.list().map((register) => this.scope.get(register));
  }

  poolConstant(name: string): Value {
    return this.scope.view.constant(this.operand(name));
  }

  constantOperand(name: string): Node {
    return this.constant(this.poolConstant(name));
  }

  flag(name: string): Node {
    return this.boolean(this.operand(name) !== 0);
  }

  /** The instruction's feedback, as the kernel's operators take it. */
  site(): Node {
    return this.number(this.scope.view.feedback + 4 * this.operand("slot"));
  }

  /** The same, as its inline caches take it. */
  slot(): [feedback: Node, slot: Node] {
    return [this.constant(this.scope.view.feedback), this.number(this.operand("slot"))];
  }

  /** Null if they were too many. */
  shapesSeen(): Value[] | null {
    return this.broker.shapesAt(this.scope.view, this.operand("slot"));
  }

  feedback(word = 0): Value {
    return this.scope.view.word(this.operand("slot") + word);
  }

  /** How often a guess at this instruction has been wrong in a way that its feedback does not show. */
  get doubt(): number {
    return this.history.doubtAt(this.scope.origin);
  }

  /** Whether a guard of this instruction has failed for this reason. */
  failed(reason: Reason): boolean {
    return this.history.hasFailedFor(this.scope.origin, reason);
  }

  // Values.

  boolean(value: boolean): Node {
    return this.graph.boolean(value);
  }

  nameOf(key: Value): string {
    return this.broker.textOf(key) || "(symbol)";
  }

  number(value: number): Node {
    return this.graph.number(value);
  }

  constant(value: Value): Node {
    const type = this.broker.typeOf(value);
    if (type >= 0 && type !== Type.HeapNumber) return this.graph.constant(value, typeOfInstance(type));
    const node = this.number(this.broker.numberOf(value));
    if (type >= 0) node.detail = value;
    return node;
  }

  /** `limit` is Kind.Smi or INT32. An int32 that is unboxed already is taken as it is. */
  int32(value: Node, limit: number = Kind.Smi): Node {
    return within(value.type, INT32) ? value : this.exactly(value, limit);
  }

  exactly(value: Node, limit: number): Node {
    return this.guard(Op.ToInt32, [value], "type", limit, null, limit);
  }

  float64(value: Node, accepted: number = NUMBER): Node {
    return this.guard(Op.ToFloat64, [value], "type", accepted);
  }

  is(value: Node, type: number): Node {
    return this.add(Op.IsType, [value], type);
  }

  /** For an index or a length, whose neighbour is known to be small too. */
  smallSum(value: Node, addend: number): Node {
    const sum = this.add(Op.Add, [value, this.number(addend)]);
    if (sum.op === Op.Add) sum.type = Kind.Smi;
    return sum;
  }

  isKnownAs(value: Node, instanceType: number): boolean {
    return this.knownInstanceType(value) === instanceType;
  }

  hasInstanceType(value: Node, first: number, last = first): Node {
    const type = this.knownInstanceType(value);
    if (type === null) return this.add(Op.HasInstanceType, [value], first | (last << 8));
    return this.boolean(type >= first && type <= last);
  }

  isLibraryFunction(value: Node, slot: number): boolean {
    return value.op === Op.Constant && value.value === this.broker.libraryConstant(slot);
  }

  hasShape(object: Node, shapes: readonly Value[]): Node {
    return this.mayHaveShape(object, shapes) ? this.add(Op.HasShape, [object], 0, shapes) : this.boolean(false);
  }

  isCallable(value: Node): Node {
    const type = this.knownInstanceType(value);
    if (type === null || type === Type.JSProxy) return this.add(Op.HasShapeFlag, [value], ShapeFlag.Callable);
    return this.boolean(type === Type.JSFunction || type === Type.JSBoundFunction);
  }

  same(left: Node, right: Node): Node {
    return this.add(Op.Same, [left, right]);
  }

  not(condition: Node): Node {
    return this.add(Op.Not, [condition]);
  }

  // Guards.

  guard(op: Operation, inputs: Node[], reason: Reason, value = 0, detail: unknown = null, type = op.type): Node {
    const node = this.graph.node(op, inputs, value, detail);
    const folded = fold(node, this.graph);
    if (folded !== null) return folded;
    if (this.bailOuts !== null) {
      if (!this.goOnIf(this.testFor(node), this.bailOuts)) throw DEAD_END;
      if (node.representation === "none") return node;
    }
    this.checkpoint ??= this.scope.stateBefore();
    node.state = this.checkpoint;
    node.reason = reason;
    node.type = type;
    node.signature = this.signatureOf(node);
    this.repeatsMistake = this.history.hasFailed(this.scope.origin, node.signature) || this.repeatsMistake;
    this.place(node);
    if (!this.mustFail(node)) return node;
    // What would follow takes the value for something that it is not.
    this.deoptimize(reason);
    throw DEAD_END;
  }

  /** Builds `fast` with a branch to `general` in place of each guard. `fast` must make no call. */
  withoutGuards(fast: Arm, general: Arm): Node | null {
    const bailOuts: Path[] = [];
    const collecting = (): Node | null => {
      this.bailOuts = bailOuts;
      const result = this.run(fast);
      this.bailOuts = null;
      return result;
    };
    return this.withFallback(bailOuts, collecting, general);
  }

  check(condition: Node, reason: Reason): void {
    this.guard(Op.Check, [condition], reason);
  }

  checkType(value: Node, type: number, reason: Reason = "type"): Node {
    this.guard(Op.CheckType, [value], reason, type);
    return value;
  }

  checkShapes(object: Node, shapes: readonly Value[], reason: Reason = "shape"): void {
    this.guard(Op.CheckShape, [object], reason, 0, shapes);
  }

  deoptimize(reason: Reason): null {
    this.guard(Op.Deoptimize, [], reason);
    this.block = null;
    return null;
  }

  /** Leaves an instruction that has never run to the interpreter, unless that has cost too much already. */
  prunes(hasNotRun: boolean): boolean {
    if (!hasNotRun || this.failed("unreached") || this.history.isExhaustive(this.graph.root.feedback)) return false;
    this.deoptimize("unreached");
    return true;
  }

  dispatch(cases: readonly Case[]): Node | null {
    const last = cases[cases.length - 1];
    if (cases.length === 1) return this.insistOn(last);
    return this.select(
      cases.slice(0, -1).map(({ test, run }) => [test, run]),
      () => this.insistOn(last),
    );
  }

  hint(object: Node, shapes: readonly Value[]): void {
    this.hints.set(object, { shapes, block: this.block!, callCount: this.callCount });
  }

  /** The library has no better guide than a hint, so there one outlives calls. */
  hintFor(object: Node): readonly Value[] | null {
    const hint = this.hints.get(object);
    if (hint === undefined || (hint.callCount !== this.callCount && !this.scope.isLibrary)) return null;
    return hint.block.dominates(this.block!) ? hint.shapes : null;
  }

  // Memory.

  /** `place` is the object, then for an item its index and perhaps a byte offset. */
  load(from: Field, ...place: Node[]): Node {
    const object = place[0];
    if (object.op === Op.Constant && object.value >= STATIC_END && from.area === 0 && from.storage === "tagged") {
      return this.constant(this.broker.registerOf(object.value, from.offset));
    }
    const node = this.graph.node(Op.Load, place, 0, from);
    node.representation = from.held;
    node.type = from.type;
    return fold(node, this.graph) ?? this.place(node);
  }

  /** The last input is the value. */
  store(to: Field, ...inputs: Node[]): Node {
    this.add(Op.Store, inputs, 0, to);
    // Running again from the checkpoint would make the object anew.
    if (inputs[0].op !== Op.Allocate || inputs[0].id < (this.checkpoint?.epoch ?? 0)) this.checkpoint = null;
    return inputs[inputs.length - 1];
  }

  /** There is a value for each field, from the shape on. */
  allocate(name: string, instanceType: number, fields: readonly Field[], values: Node[]): Node {
    const bytes = fields.reduce((total, { storage }) => total + (storage === "f64" ? 8 : 4), 0);
    const allocation = { name, instanceType, bytes, fields };
    const object = this.add(Op.Allocate, values, 0, allocation);
    object.type = typeOfInstance(allocation.instanceType);
    if (object.type === Kind.Receiver) this.hint(object, [values[0].value as Value]);
    return object;
  }

  // Calls.

  kernel(callee: KernelFunction, ...inputs: Node[]): Node {
    const node = this.add(Op.Kernel, inputs, 0, callee);
    node.representation = callee.result;
    node.type = callee.type;
    if (callee.writes !== 0) this.checkpoint = null;
    if (callee.writes === EVERYTHING) this.mayHaveInvalidated = true;
    return node;
  }

  /** For a kernel function that gives a sentinel only when it has done nothing. The interpreter then does it all. */
  tryKernel(callee: KernelFunction, ...inputs: Node[]): Node {
    this.checkpoint ??= this.scope.stateBefore();
    const { checkpoint } = this;
    const result = this.kernel(callee, ...inputs);
    this.checkpoint = checkpoint;
    this.check(this.not(this.add(Op.IsSentinel, [result])), "slow");
    if (callee.writes !== 0) this.checkpoint = null;
    return result;
  }

  /** The general form of the current instruction, as its last act. */
  operate(callee: KernelFunction, ...inputs: Node[]): Node {
    const node = this.add(Op.Operate, inputs, 0, callee);
    node.type = callee.type;
    return this.finishCall(node, true);
  }

  /** As `operate`, for one that changes nothing unless it calls out, which it is not expected to. */
  attempt(callee: KernelFunction, ...inputs: Node[]): Node {
    return this.failed("slow") ? this.operate(callee, ...inputs) : this.tryKernel(callee, ...inputs);
  }

  /** A call, as the current instruction's last act. */
  call(callee: Callee, inputs: Node[]): Node {
    return this.finishCall(this.add(Op.Call, inputs, 0, callee), false);
  }

  /** Passes the pending exception on, to a handler in the graph or to the caller. */
  unwind(): null {
    const catcher = this.catcher();
    if (catcher === null) return this.end(this.graph.node(Op.Unwind));
    const terminating = this.load(TERMINATING, this.number(0));
    const catchable = this.branch(this.add(Op.Truthy, [terminating]))!;
    this.end(this.graph.node(Op.Unwind));
    this.follow(catchable);
    const exception = this.kernel(TAKE_EXCEPTION);
    const { from, edge } = this.leave();
    const path = { from, edge, registers: catcher.share(), accumulator: exception, checkpoint: null };
    catcher.send(path, catcher.analysis.handlerAt(catcher.at.offset));
    return null;
  }

  /** The innermost function in the graph that has a handler for the current instruction. */
  catcher(): Scope | null {
    let scope: Scope | null = this.scope;
    while (scope !== null && scope.analysis.handlerAt(scope.at.offset) < 0) scope = scope.caller;
    return scope;
  }

  /** Until exceptions turn out to be common, the interpreter runs the handlers. */
  get compilesHandlers(): boolean {
    return this.history.throwsOften(this.graph.root.feedback);
  }

  private insistOn({ test, guard, run }: Case): Node | null {
    if (guard === undefined) this.check(test(), "type");
    else guard();
    return run();
  }

  private finishCall(node: Node, mayRepeat: boolean): Node {
    node.state = this.scope.stateDuring(mayRepeat);
    this.checkpoint = null;
    this.callCount++;
    if (!this.compilesHandlers || this.catcher() === null) return node;
    node.value = 1;
    const normal = this.branch(this.add(Op.IsSentinel, [node], EXCEPTION))!;
    this.unwind();
    this.follow(normal);
    return node;
  }

  /** Strings are left out, since they change kind in place. */
  private knownInstanceType(value: Node): number | null {
    if (value.op === Op.Allocate) return value.allocation.instanceType;
    const type = value.op === Op.Constant ? this.broker.typeOf(value.value as Value) : -1;
    return type >= Type.Symbol ? type : null;
  }

  private mayHaveShape(object: Node, shapes: readonly Value[]): boolean {
    const known = this.knownInstanceType(object);
    let fits = known === null || known < Type.JSProxy;
    for (const shape of shapes) {
      const type = this.broker.typeOfShape(shape);
      this.graph.instanceTypes.set(shape, type);
      fits ||= type === known;
    }
    return fits && (object.type & (Kind.Receiver | Kind.Internal)) !== 0;
  }

  /** A condition under which the guard passes, but for the rarest of failures. */
  private testFor({ op, inputs, value, shapes }: Node): Node {
    if (op === Op.Check) return inputs[0];
    if (op === Op.CheckShape) return this.hasShape(inputs[0], shapes as Value[]);
    if (op === Op.CheckBounds) return this.add(Op.Below, inputs);
    const testsType = op === Op.CheckType || op === Op.ToFloat64 || op === Op.ToInt32;
    return testsType ? this.is(inputs[0], value === INT32 ? Kind.Smi : value) : this.boolean(true);
  }

  private mustFail({ op, inputs, value, shapes }: Node): boolean {
    if (op === Op.Check) return inputs[0].op === Op.Constant;
    if (op === Op.CheckShape) return !this.mayHaveShape(inputs[0], shapes as Value[]);
    return (op === Op.CheckType || op === Op.ToInt32 || op === Op.ToFloat64) && (inputs[0].type & value) === 0;
  }

  private signatureOf({ op, inputs, value, detail }: Node): number {
    let signature = op.id + 127 * value + 8191 * this.variant;
    if (op === Op.CheckShape) for (const shape of detail as number[]) signature += shape;
    for (let condition = inputs[0]; op === Op.Check; condition = condition.inputs[0]) {
      signature = signature * 31 + condition.op.id + condition.value;
      const other = condition.inputs[1];
      if (other?.op === Op.Constant && this.broker.isFixed(other.value as Value)) signature += other.value;
      if (condition.op !== Op.Not) break;
    }
    return signature;
  }
}

/** Builds the current instruction. What it gives becomes the accumulator. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler that leaves the accumulator alone returns nothing.
export type Handler = (b: Builder) => Node | null | void;

export type Handlers = Partial<Record<OpcodeName, Handler>>;
