import type { TierHost } from "@flatplane/interpreter";
import {
  ByteArray,
  CompiledBody,
  Feedback,
  FixedArray,
  FunctionInfo,
  type MemoryView,
  Type,
  type Value,
} from "@flatplane/layout";

/** The function being compiled, read-only. Its code checks all that it takes from feedback, and so depends on nothing. */
export class Subject {
  readonly name: string;
  readonly feedback: Value;
  readonly realm: Value;
  readonly bytecode: Uint8Array;
  /** The address of the first instruction. */
  readonly start: number;
  readonly flags: number;
  readonly frameBytes: number;
  readonly parameterCount: number;
  readonly keepsArguments: boolean;
  readonly view: MemoryView;
  /** What the code has the address of, and must keep alive. */
  readonly embedded = new Set<Value>();
  /** The feedback slots of the loops whose back edge the code has. Only those are worth taking over. */
  readonly loopSlots: number[] = [];

  constructor({ view, readString }: TierHost, feedback: Value) {
    const info = view.infoOfFeedback(feedback);
    const code = view.load(view.load(info, FunctionInfo.body), CompiledBody.code);
    this.view = view;
    this.name = readString(view.load(info, FunctionInfo.name));
    this.feedback = feedback;
    this.realm = view.load(feedback, Feedback.realm);
    this.start = view.load32(feedback, Feedback.start);
    this.bytecode = view.bytes.slice(this.start, this.start + view.load32(code, ByteArray.length));
    this.flags = view.load32(info, FunctionInfo.flags);
    this.frameBytes = view.load32(feedback, Feedback.frameBytes);
    this.parameterCount = view.load32(feedback, Feedback.parameterCount);
    this.keepsArguments = view.load32(feedback, Feedback.keepsArguments) !== 0;
  }

  siteWord(slot: number): Value {
    return this.view.load(this.feedback, Feedback.TAIL, slot);
  }

  /** For an object that never moves. */
  embed(object: Value): Value {
    this.embedded.add(object);
    return object;
  }

  /** A constant that code can embed because it never moves, or undefined. */
  fixedConstant(index: number): Value | undefined {
    const value = this.view.load(this.view.load(this.feedback, Feedback.constants), FixedArray.TAIL, index);
    return this.view.typeOf(value) <= Type.InternedUtf16 ? value : undefined;
  }
}
