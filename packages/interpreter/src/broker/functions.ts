import { FunctionFlag } from "@flatplane/bytecode";
import {
  ByteArray,
  CompiledBody,
  Executable,
  Feedback,
  FixedArray,
  FunctionInfo,
  type MemoryView,
  type Value,
} from "@flatplane/layout";
import { NEVER_OPTIMIZED } from "../tier-up.ts";

const WARM_CALLS = 50;

/** A function that has run: its bytecode, its constants and its feedback. */
export class FunctionView {
  readonly feedback: Value;
  readonly executable: Value;
  readonly info: Value;
  readonly realm: Value;
  readonly flags: number;
  readonly parameterCount: number;
  readonly registerCount: number;
  readonly frameBytes: number;
  readonly keepsArguments: boolean;
  /** The address of its first instruction, and the bytes of them all. */
  readonly start: number;
  readonly size: number;
  protected readonly view: MemoryView;
  private readonly body: Value;

  constructor(view: MemoryView, feedback: Value) {
    this.view = view;
    this.feedback = feedback;
    this.executable = view.load(feedback, Feedback.executable);
    this.realm = view.load(feedback, Feedback.realm);
    this.info = view.load(this.executable, Executable.info);
    this.body = view.load(this.info, FunctionInfo.body);
    this.flags = view.load32(this.info, FunctionInfo.flags) | view.load32(this.body, CompiledBody.flags);
    this.parameterCount = view.loadU16(this.body, CompiledBody.parameterCount);
    this.registerCount = view.loadU16(this.body, CompiledBody.registerCount);
    this.frameBytes = view.load32(feedback, Feedback.frameBytes);
    this.keepsArguments = view.load32(feedback, Feedback.keepsArguments) !== 0;
    this.start = view.load32(feedback, Feedback.start);
    this.size = view.load32(view.load(this.body, CompiledBody.code), ByteArray.length);
  }

  /** Whether only one closure has been made of it. */
  get hasOneClosure(): boolean {
    return this.view.loadU8(this.executable, Executable.closures) === 1;
  }

  get mayBeOptimized(): boolean {
    return (this.view.load32(this.feedback, Feedback.history) & NEVER_OPTIMIZED) === 0;
  }

  get isLibrary(): boolean {
    return (this.flags & FunctionFlag.Native) !== 0;
  }

  /** Whether it has run for as long as some tens of calls take. */
  get isWarm(): boolean {
    const { view, feedback, size } = this;
    const ran = view.load32(feedback, Feedback.firstWarmth) - view.load32(feedback, Feedback.warmth);
    return view.load32(feedback, Feedback.history) !== 0 || ran > WARM_CALLS * size;
  }

  /** A copy, since the memory may grow. */
  readCode(): Uint8Array {
    return this.view.bytes.slice(this.start, this.start + this.size);
  }

  /** Triples of start, end and target, innermost first. */
  readHandlers(): number[] {
    const handlers = this.view.load(this.body, CompiledBody.handlers);
    const length = this.view.load32(handlers, FixedArray.length);
    return Array.from({ length }, (_, index) => this.view.load(handlers, FixedArray.TAIL, index) >> 1);
  }

  constant(index: number): Value {
    return this.view.load(this.view.load(this.feedback, Feedback.constants), FixedArray.TAIL, index);
  }

  /** A word of its feedback. */
  word(slot: number): Value {
    return this.view.load(this.feedback, Feedback.TAIL, slot);
  }
}
