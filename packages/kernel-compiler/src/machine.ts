/**
 * The machine that kernel code is written for. The compiler turns each call into wasm instructions; the bodies here
 * are what the JavaScript build runs, and so are the reference for their meaning.
 */

export type i32 = number;
export type f64 = number;

let memory: WebAssembly.Memory;
let view: DataView;
let bytes: Uint8Array;
let externals: Record<string, (...values: never[]) => unknown>;
let onDispatch: ((code: i32, state: unknown) => void) | undefined;
const scratch = new DataView(new ArrayBuffer(8));

declare const JAVASCRIPT_BUILD: true | undefined;
/** For what that build must do differently, such as dispatching every instruction so that a hook sees it. */
export const IS_JAVASCRIPT_BUILD = typeof JAVASCRIPT_BUILD !== "undefined";

/** Binds the JavaScript build to its memory and to what `external` names. Not kernel code. */
export function attachMachine(to: WebAssembly.Memory, functions: typeof externals): void {
  memory = to;
  externals = functions;
  onDispatch = functions.onDispatch as typeof onDispatch;
  refreshViews();
}

/** After the host may have grown the memory. Not kernel code. */
export function refreshViews(): void {
  if (bytes?.buffer === memory.buffer) return;
  view = new DataView(memory.buffer);
  bytes = new Uint8Array(memory.buffer);
}

/**
 * A function that the linker supplies: the entry module's export of that name if there is one, else a host import.
 * Only as the initializer of a top-level constant, with a function type as its type argument.
 */
export function external<Signature extends (...values: never[]) => unknown>(name: string): Signature {
  return ((...values: never[]) => {
    const result = externals[name](...values);
    refreshViews();
    return result;
  }) as Signature;
}

// The constant part of `offset` folds into the instruction, so the rest of the sum must not be negative. The same
// holds of a constant below 256 that is added to `address`.
export const load32 = (address: i32, offset: i32 = 0): i32 => view.getInt32(address + offset, true);
export const loadU16 = (address: i32, offset: i32 = 0): i32 => view.getUint16(address + offset, true);
export const loadS16 = (address: i32, offset: i32 = 0): i32 => view.getInt16(address + offset, true);
export const loadU8 = (address: i32, offset: i32 = 0): i32 => view.getUint8(address + offset);
export const loadS8 = (address: i32, offset: i32 = 0): i32 => view.getInt8(address + offset);
export const loadF32 = (address: i32, offset: i32 = 0): f64 => view.getFloat32(address + offset, true);
export const loadF64 = (address: i32, offset: i32 = 0): f64 => view.getFloat64(address + offset, true);
export const store32 = (address: i32, offset: i32, value: i32): void => view.setInt32(address + offset, value, true);
export const store16 = (address: i32, offset: i32, value: i32): void => view.setInt16(address + offset, value, true);
export const store8 = (address: i32, offset: i32, value: i32): void => view.setInt8(address + offset, value);
export const storeF32 = (address: i32, offset: i32, value: f64): void => view.setFloat32(address + offset, value, true);
export const storeF64 = (address: i32, offset: i32, value: f64): void => view.setFloat64(address + offset, value, true);

/** Overlap is allowed. The host runs this as a call, so a loop of `copy16` is faster below about 64 bytes. */
export function copyBytes(to: i32, from: i32, count: i32): void {
  bytes.copyWithin(to, from, from + count);
}

export function fillBytes(to: i32, byte: i32, count: i32): void {
  bytes.fill(byte, to, to + count);
}

/** Copies 8 bytes with one load and store. */
export function copy8(to: i32, from: i32): void {
  copyBytes(to, from, 8);
}

/** Copies 16 bytes with one vector load and store. */
export function copy16(to: i32, from: i32): void {
  copyBytes(to, from, 16);
}

/** Writes `word` four times with one vector store. */
export function fill16(to: i32, word: i32): void {
  for (let offset = 0; offset < 16; offset += 4) store32(to, offset, word);
}

function maskOf(count: i32, test: (lane: i32) => boolean): i32 {
  let mask = 0;
  for (let lane = 0; lane < count; lane++) if (test(lane)) mask |= 1 << lane;
  return mask;
}

/** Bit n is set when the n-th of the 16 bytes at `address` equals `byte`. */
export const matchBytes = (address: i32, byte: i32): i32 => maskOf(16, (n) => loadU8(address, n) === byte);
/** Bit n is set when the n-th of the 16 bytes at `address` is below `byte`, unsigned. */
export const matchBytesBelow = (address: i32, byte: i32): i32 => maskOf(16, (n) => loadU8(address, n) < byte);
/** Bit n is set when the n-th of the 8 code units at `address` equals `unit`. */
export const matchUnits = (address: i32, unit: i32): i32 => maskOf(8, (n) => loadU16(address, n * 2) === unit);
/** Bit n is set when the n-th of the 4 words at `address` equals `word`. */
export const matchWords = (address: i32, word: i32): i32 => maskOf(4, (n) => load32(address, n * 4) === word);
/** Bit n is set when the two blocks of 16 bytes agree in their n-th byte. */
export const matchBlocks = (left: i32, right: i32): i32 => maskOf(16, (n) => loadU8(left, n) === loadU8(right, n));

/** The size of the memory, in wasm's pages of 64 KiB. */
export const memorySize = (): i32 => memory.buffer.byteLength >>> 16;

/** Returns the size before, or -1 when the host refuses. */
export function memoryGrow(pages: i32): i32 {
  try {
    const before = memory.grow(pages);
    refreshViews();
    return before;
  } catch {
    return -1;
  }
}

const words = (): Int32Array => new Int32Array(memory.buffer);
export const atomicLoad = (address: i32): i32 => Atomics.load(words(), address >> 2);
export const atomicStore = (address: i32, value: i32): void => void Atomics.store(words(), address >> 2, value);
// Each of these returns the word as it was before.
export const atomicAdd = (address: i32, value: i32): i32 => Atomics.add(words(), address >> 2, value);
export const atomicOr = (address: i32, value: i32): i32 => Atomics.or(words(), address >> 2, value);
export const atomicAnd = (address: i32, value: i32): i32 => Atomics.and(words(), address >> 2, value);
export const atomicExchange = (address: i32, value: i32): i32 => Atomics.exchange(words(), address >> 2, value);
export const atomicCompareExchange = (address: i32, expected: i32, value: i32): i32 =>
  Atomics.compareExchange(words(), address >> 2, expected, value);

/** Wakes every thread that waits on the word. */
export const atomicNotify = (address: i32): void => void Atomics.notify(words(), address >> 2);

/** Whether the memory is shared. A wasm build for one sort of memory folds it. */
export const isShared = (): boolean => !(memory.buffer instanceof ArrayBuffer);

let thread = 0;
/** A word of each instance's own, which starts as 0. It is the constant 0 unless the build is for shared memory alone. */
export const threadId = (): i32 => thread;

export function setThreadId(id: i32): void {
  if (isShared()) thread = id;
}

// `Math.imul`, `clz32`, `abs`, `min`, `max`, `sqrt`, `floor`, `ceil`, `trunc` and `fround` are instructions too.
export const lessUnsigned = (left: i32, right: i32): boolean => left >>> 0 < right >>> 0;
export const divideUnsigned = (left: i32, right: i32): i32 => ((left >>> 0) / (right >>> 0)) | 0;
export const rotateLeft = (word: i32, count: i32): i32 => (word << count) | (word >>> (32 - count));
export const countTrailingZeros = (word: i32): i32 => (word === 0 ? 32 : 31 - Math.clz32(word & -word));

export function countOnes(word: i32): i32 {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** The upper word of `left * right + first + second`, all unsigned. */
export const multiplyAddHigh = (left: i32, right: i32, first: i32, second: i32): i32 =>
  Number((BigInt(left >>> 0) * BigInt(right >>> 0) + BigInt(first >>> 0) + BigInt(second >>> 0)) >> 32n) | 0;

/** As `multiplyAddHigh`, and it stores the lower word. */
export function storeProduct(address: i32, left: i32, right: i32, first: i32, second: i32): i32 {
  store32(address, 0, (Math.imul(left, right) + first + second) | 0);
  return multiplyAddHigh(left, right, first, second);
}

/** The quotient of two words by one, all unsigned. `high` must be less than the divisor. */
export const divideWide = (high: i32, low: i32, divisor: i32): i32 =>
  Number(((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0)) / BigInt(divisor >>> 0)) | 0;

// An i32 widens to f64 wherever one is wanted. Nothing narrows without one of these.
export const toF64 = (word: i32): f64 => word;
export const unsignedToF64 = (word: i32): f64 => word >>> 0;
/** Truncates, clamps to the i32 range, and takes NaN to 0. */
export const saturateToI32 = (value: f64): i32 => Math.max(-0x80000000, Math.min(0x7fffffff, value)) | 0;
/** ToInt32 for a magnitude below 2 ** 63. The result for anything else is unspecified. */
export const wrapToI32 = (value: f64): i32 => value | 0;

export function roundToEven(value: f64): f64 {
  const rounded = Math.round(value);
  return Math.abs(value % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export function highWord(value: f64): i32 {
  scratch.setFloat64(0, value);
  return scratch.getInt32(0);
}

export function lowWord(value: f64): i32 {
  scratch.setFloat64(0, value);
  return scratch.getInt32(4);
}

export function fromWords(high: i32, low: i32): f64 {
  scratch.setInt32(0, high);
  scratch.setInt32(4, low);
  return scratch.getFloat64(0);
}

/** A state that cannot happen. It poisons the isolate. */
export function trap(): never {
  throw new WebAssembly.RuntimeError("unreachable");
}

/** Checked in the JavaScript build and in a checked wasm build; otherwise the condition is not even evaluated. */
export function assert(condition: boolean): void {
  if (!condition) trap();
}

const handlerTables = new WeakMap<object, unknown[]>();

/**
 * Runs the handler whose name has the number `code`, as one jump table with every handler inlined. `codes` is a
 * constant object and `handlers` a namespace import, which must have a function for each of its names.
 * The JavaScript build first calls the host import `onDispatch(code, state)`, if there is one.
 */
export function dispatch<Name extends string, State, Result>(
  codes: Readonly<Record<Name, i32>>,
  handlers: Readonly<Record<NoInfer<Name>, (state: State) => Result>>,
  code: i32,
  state: State,
): Result {
  let table = handlerTables.get(codes);
  if (!table) {
    table = [];
    for (const name of Object.keys(codes) as Name[]) table[codes[name]] = handlers[name];
    handlerTables.set(codes, table);
  }
  onDispatch?.(code, state);
  return (table[code] as (state: State) => Result)(state);
}

/** Calls compiled code through the kernel's function table. The JavaScript build asks the host to. */
export const callCompiled = external<(index: i32, first: i32, second: i32) => i32>("callCompiled");
