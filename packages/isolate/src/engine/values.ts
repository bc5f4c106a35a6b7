import {
  AnyString,
  ByteArray,
  FALSE,
  FixedArray,
  HeapNumber,
  JSArray,
  JSBigInt,
  LAST_STRING_TYPE,
  Latin1String,
  MAX_SMI,
  type MemoryView,
  MIN_SMI,
  NULL,
  SCRATCH,
  SCRATCH_BYTES,
  Shapes,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { readCharacters, writeCharacters } from "@flatplane/objects";
import type { Kernel } from "./build.ts";

/** What crosses to and from a leaf. */
export type LeafValue = undefined | null | boolean | number | bigint | string | Uint8Array | readonly LeafValue[];

/** Thrown to unwind host code when the kernel gives a sentinel instead of an object. */
export class Refusal {
  readonly sentinel: Value;

  constructor(sentinel: Value) {
    this.sentinel = sentinel;
  }
}

export const isSentinel = (result: Value): boolean => (result & 3) === 1;
export const smi = (integer: number): Value => (integer << 1) as Value;

export function checked(result: Value): Value {
  if (isSentinel(result)) throw new Refusal(result);
  return result;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: it is the range of Latin-1.
const BEYOND_LATIN1 = /[^\x00-\xff]/;
const LIMB_DIGITS = 8;
const SHORT_TEXT = 32;

function widthOf(text: string): number {
  if (text.length > SHORT_TEXT) return BEYOND_LATIN1.test(text) ? 1 : 0;
  let bits = 0;
  for (let index = 0; index < text.length; index++) bits |= text.charCodeAt(index);
  return bits > 0xff ? 1 : 0;
}

/** Makes and reads guest values. Nothing here collects, so raw Values stay good; any of it may throw a Refusal. */
export class Values {
  private readonly view: MemoryView;
  private readonly kernel: Kernel;

  constructor(view: MemoryView, kernel: Kernel) {
    this.view = view;
    this.kernel = kernel;
  }

  string(text: string): Value {
    if (text.length < 2) return this.name(text);
    const width = widthOf(text);
    const string = checked(this.kernel.tryAllocateString(text.length, width));
    writeCharacters(this.view, string + Latin1String.TAIL, width, text);
    return string;
  }

  /** The interned string. */
  name(text: string): Value {
    if (text.length > SCRATCH_BYTES / 2) return checked(this.kernel.intern(this.string(text)));
    writeCharacters(this.view, SCRATCH, 1, text);
    return checked(this.kernel.internCharacters(SCRATCH, 1, text.length));
  }

  number(value: number): Value {
    const isSmall = (value | 0) === value && value >= MIN_SMI && value <= MAX_SMI && (value !== 0 || 1 / value > 0);
    return isSmall ? smi(value) : this.kernel.boxNumber(value);
  }

  bigInt(value: bigint): Value {
    const digits = value === 0n ? "" : (value < 0n ? -value : value).toString(16);
    const length = Math.ceil(digits.length / LIMB_DIGITS);
    const result = checked(this.kernel.tryAllocate(Shapes.BigInt, JSBigInt.SIZE + 4 * length));
    this.view.store32(result, JSBigInt.length, length);
    this.view.store32(result, JSBigInt.negative, value < 0n ? 1 : 0);
    for (let limb = 0, end = digits.length; limb < length; limb++, end -= LIMB_DIGITS) {
      const word = Number.parseInt(digits.slice(Math.max(end - LIMB_DIGITS, 0), end), 16);
      this.view.store32(result + 4 * limb, JSBigInt.TAIL, word);
    }
    return result;
  }

  bytes(content: Uint8Array, neverMoves = false): Value {
    const size = (ByteArray.SIZE + content.length + 3) & ~3;
    const array = checked(
      (neverMoves ? this.kernel.tryAllocateFixed : this.kernel.allocateSized)(Shapes.ByteArray, size),
    );
    this.view.store32(array, ByteArray.length, content.length);
    this.view.bytes.set(content, array + ByteArray.TAIL);
    return array;
  }

  fixedArray(items: readonly Value[], shape: Value = Shapes.FixedArray): Value {
    const array = checked(this.kernel.allocateSized(shape, FixedArray.SIZE + 4 * items.length));
    const { words } = this.view;
    const first = (array + FixedArray.TAIL) >> 2;
    words[first - 1] = items.length;
    for (let index = 0; index < items.length; index++) words[first + index] = items[index];
    return array;
  }

  /** A guest array of the running realm. */
  array(items: readonly Value[]): Value {
    return checked(this.kernel.createArrayFrom(this.fixedArray(items) + FixedArray.TAIL, items.length));
  }

  write(value: LeafValue): Value {
    if (typeof value === "number") return this.number(value);
    if (typeof value === "string") return this.string(value);
    if (typeof value === "boolean") return value ? TRUE : FALSE;
    if (typeof value === "bigint") return this.bigInt(value);
    if (value === undefined) return UNDEFINED;
    if (value === null) return NULL;
    return value instanceof Uint8Array ? this.bytes(value) : this.array(value.map((item) => this.write(item)));
  }

  /** At most `limit` code units of it. */
  readString(string: Value, limit: number = Number.POSITIVE_INFINITY): string {
    const flat = checked(this.kernel.flatten(string));
    const length = Math.min(this.view.load32(flat, AnyString.length), limit);
    return readCharacters(this.view, this.kernel.charactersOf(flat), this.view.typeOf(flat) & 1, length);
  }

  readBigInt(value: Value): bigint {
    let digits = "0x0";
    for (let limb = this.view.load32(value, JSBigInt.length) - 1; limb >= 0; limb--) {
      digits += (this.view.load32(value + 4 * limb, JSBigInt.TAIL) >>> 0).toString(16).padStart(LIMB_DIGITS, "0");
    }
    return this.view.load32(value, JSBigInt.negative) ? -BigInt(digits) : BigInt(digits);
  }

  /** A view, not a copy: good until the memory grows or objects move. */
  readBytes(array: Value): Uint8Array {
    const start = array + ByteArray.TAIL;
    return this.view.bytes.subarray(start, start + this.view.load32(array, ByteArray.length));
  }

  /** The items of a guest array in fast mode, with no holes. */
  readArray(array: Value): Value[] {
    const elements = this.view.load(array, JSArray.elements);
    const length = this.view.load(array, JSArray.length) >> 1;
    return Array.from({ length }, (_, index) => this.kernel.loadFastElement(elements, index));
  }

  read(value: Value): LeafValue {
    if ((value & 1) === 0) return value >> 1;
    if (value === UNDEFINED) return undefined;
    const type = this.view.typeOf(value);
    if (type <= LAST_STRING_TYPE) return this.readString(value);
    if (type === Type.HeapNumber) return this.view.loadF64(value, HeapNumber.value);
    if (type === Type.Boolean) return value === TRUE;
    if (type === Type.BigInt) return this.readBigInt(value);
    if (type === Type.ByteArray) return this.readBytes(value);
    if (type === Type.JSArray) return this.readArray(value).map((item) => this.read(item));
    return value === NULL ? null : undefined;
  }
}
