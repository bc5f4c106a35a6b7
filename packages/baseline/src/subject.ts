import { FunctionView, type TierHost } from "@flatplane/interpreter";
import { FunctionInfo, type MemoryView, Type, type Value } from "@flatplane/layout";

/** The function being compiled. Its code checks all that it takes from feedback, and so depends on nothing. */
export class Subject extends FunctionView {
  declare readonly view: MemoryView;
  readonly name: string;
  /** What the code has the address of, and must keep alive. */
  readonly embedded = new Set<Value>();
  /** The feedback slots of the loops whose back edge the code has. Only those are worth taking over. */
  readonly loopSlots: number[] = [];

  constructor({ view, readString }: TierHost, feedback: Value) {
    super(view, feedback);
    this.name = readString(view.load(this.info, FunctionInfo.name));
  }

  /** For an object that never moves. */
  embed(object: Value): Value {
    this.embedded.add(object);
    return object;
  }

  /** A constant that code can embed because it never moves, or undefined. */
  fixedConstant(index: number): Value | undefined {
    const value = this.constant(index);
    return this.view.typeOf(value) <= Type.InternedUtf16 ? value : undefined;
  }
}
