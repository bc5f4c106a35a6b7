import {
  ByteArray,
  EMPTY_BYTES,
  Executable,
  Feedback,
  OptimizedCode,
  Shapes,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { TierHost } from "../tier.ts";

const isSentinel = (result: Value): boolean => (result & 3) === 1;

/**
 * The unit of code that is yet to be written, or null when the heap has no room for it. `loopSlot` is the slot of the
 * JumpLoop, for code that takes over a running loop. Until it is complete, its pool keeps `held` alive.
 */
export function reserveOptimizedCode(
  host: TierHost,
  feedback: Value,
  loopSlot: number | null,
  held: readonly Value[],
  poolCapacity: number,
): Value | null {
  const { view, kernel } = host;
  const code = kernel.tryAllocateFixed(Shapes.OptimizedCode, OptimizedCode.SIZE + 4 * poolCapacity);
  if (isSentinel(code)) return null;
  view.store32(code, OptimizedCode.length, poolCapacity);
  view.store32(code, OptimizedCode.keepsArguments, view.load32(feedback, Feedback.keepsArguments));
  view.store32(code, OptimizedCode.takesOverLoop, loopSlot === null ? 0 : 1);
  view.store32(code, OptimizedCode.sites, EMPTY_BYTES);
  kernel.store(code, OptimizedCode.feedback, feedback);
  writePool(host, code, held);
  return code;
}

function writePool({ view, kernel }: TierHost, code: Value, values: readonly Value[]): void {
  const start = code + OptimizedCode.TAIL;
  view.words.set(values, start >> 2);
  kernel.recordWrites(code, start, start + 4 * values.length);
}

/** `pool` is everything that the code or its sites name. False when the heap has no room for the SiteTable's words. */
export function completeOptimizedCode(
  host: TierHost,
  code: Value,
  frameBytes: number,
  pool: readonly Value[],
  siteWords: ArrayLike<number>,
): boolean {
  const { view, kernel } = host;
  const table = kernel.tryAllocateFixed(Shapes.ByteArray, ByteArray.SIZE + 4 * siteWords.length);
  if (isSentinel(table)) return false;
  view.store32(table, ByteArray.length, 4 * siteWords.length);
  view.words.set(siteWords, (table + ByteArray.TAIL) >> 2);
  kernel.store(code, OptimizedCode.sites, table);
  view.store32(code, OptimizedCode.frameBytes, frameBytes);
  writePool(host, code, pool);
  const tail = (code + OptimizedCode.TAIL) >> 2;
  view.words.fill(0, tail + pool.length, tail + view.load32(code, OptimizedCode.length));
  return true;
}

/** The code is invalidated when any of these Assumptions breaks. */
export function dependOn({ kernel }: TierHost, code: Value, assumptions: Iterable<Value>): void {
  for (const assumption of assumptions) kernel.dependOn(assumption, code);
}

/** Makes the code the one that runs. */
export function activate({ view, kernel }: TierHost, code: Value, index: number, loopSlot: number | null): void {
  const feedback = view.load(code, OptimizedCode.feedback);
  view.store32(code, OptimizedCode.code, index);
  if (loopSlot !== null) kernel.storeItem(feedback, loopSlot, code, Feedback.TAIL);
  else {
    kernel.store(feedback, Feedback.optimized, code);
    view.store32(view.load(feedback, Feedback.executable), Executable.code, index);
  }
}

/** No new activation runs the code, and those that wait for a call leave it when that returns. */
export function invalidate({ view }: Pick<TierHost, "view">, code: Value): void {
  const feedback = view.load(code, OptimizedCode.feedback);
  view.store32(code, OptimizedCode.invalidated, 1);
  if (view.load(feedback, Feedback.optimized) !== code) return;
  view.store32(feedback, Feedback.optimized, UNDEFINED);
  view.store32(view.load(feedback, Feedback.executable), Executable.code, view.load32(feedback, Feedback.baseline));
}
