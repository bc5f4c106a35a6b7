import { type Field, POINTER_BIAS } from "./define.ts";
import { Executable, Feedback } from "./layouts/functions.ts";
import { JSFunction } from "./layouts/receivers.ts";
import { Shape } from "./layouts/shapes.ts";
import type { Value } from "./values.ts";

/** The host's window on an isolate's memory. The kernel calls `refresh` whenever it has grown it. */
export class MemoryView {
  readonly memory: WebAssembly.Memory;
  bytes!: Uint8Array;
  units!: Uint16Array;
  words!: Int32Array;
  data!: DataView;

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
    this.refresh();
  }

  refresh(): void {
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    this.units = new Uint16Array(buffer);
    this.words = new Int32Array(buffer);
    this.data = new DataView(buffer);
  }

  load(object: Value, field: Field, index = 0): Value {
    return this.words[((object + field) >> 2) + index] as Value;
  }

  /** A Value in a root or a frame. */
  loadAt(address: number): Value {
    return this.words[address >> 2] as Value;
  }

  load32(address: number, offset = 0): number {
    return this.words[(address + offset) >> 2];
  }

  loadU16(address: number, offset = 0): number {
    return this.units[(address + offset) >> 1];
  }

  loadU8(address: number, offset = 0): number {
    return this.bytes[address + offset];
  }

  loadF64(address: number, offset = 0): number {
    return this.data.getFloat64(address + offset, true);
  }

  /** Has no write barrier: for raw words, roots and frames. */
  store32(address: number, offset: number, word: number): void {
    this.words[(address + offset) >> 2] = word;
  }

  shapeOf(object: Value): Value {
    return this.words[(object + POINTER_BIAS) >> 2] as Value;
  }

  /** The instance type, or -1 for a small integer. */
  typeOf(value: Value): number {
    return value & 1 ? this.bytes[this.shapeOf(value) + Shape.type] : -1;
  }

  /** The FunctionInfo of a JSFunction. */
  infoOfFunction(callee: Value): Value {
    return this.load(this.load(callee, JSFunction.executable), Executable.info);
  }

  /** The FunctionInfo whose feedback this is. */
  infoOfFeedback(feedback: Value): Value {
    return this.load(this.load(feedback, Feedback.executable), Executable.info);
  }
}
