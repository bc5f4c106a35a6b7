import { ByteArray, Executable, Feedback, OptimizedCode, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import type { TierHost } from "../tier.ts";
import type { SiteTable } from "./site-table.ts";

export interface CodeDescription {
  readonly feedback: Value;
  readonly frameBytes: number;
  /** For code that takes over a running loop: the slot of its JumpLoop. */
  readonly loopSlot: number | null;
  /** Everything that the code or its sites name. */
  readonly pool: readonly Value[];
  readonly sites: SiteTable;
}

const isSentinel = (result: Value): boolean => (result & 3) === 1;

/** The unit of code that is yet to be written, or null when the heap has no room for it. */
export function createOptimizedCode({ view, kernel }: TierHost, description: CodeDescription): Value | null {
  const { feedback, frameBytes, loopSlot, pool, sites } = description;
  const siteBytes = 4 * sites.words.length;
  const table = kernel.tryAllocateFixed(Shapes.ByteArray, ByteArray.SIZE + siteBytes);
  if (isSentinel(table)) return null;
  view.store32(table, ByteArray.length, siteBytes);
  view.words.set(sites.words, (table + ByteArray.TAIL) >> 2);

  const bytes = OptimizedCode.SIZE + 4 * pool.length;
  const code = kernel.tryAllocateFixed(Shapes.OptimizedCode, bytes);
  if (isSentinel(code)) return null;
  view.store32(code, OptimizedCode.length, pool.length);
  view.store32(code, OptimizedCode.frameBytes, frameBytes);
  view.store32(code, OptimizedCode.keepsArguments, view.load32(feedback, Feedback.keepsArguments));
  view.store32(code, OptimizedCode.takesOverLoop, loopSlot === null ? 0 : 1);
  view.store32(code, OptimizedCode.feedback, feedback);
  view.store32(code, OptimizedCode.sites, table);
  view.words.set(pool, (code + OptimizedCode.TAIL) >> 2);
  kernel.recordWrites(code, code + OptimizedCode.feedback, code + OptimizedCode.TAIL + 4 * pool.length);
  return code;
}

/** Makes the code the one that runs, for as long as the assumptions hold. */
export function activate(
  { view, kernel }: TierHost,
  code: Value,
  index: number,
  loopSlot: number | null,
  assumptions: Iterable<Value>,
): void {
  const feedback = view.load(code, OptimizedCode.feedback);
  view.store32(code, OptimizedCode.code, index);
  if (loopSlot !== null) kernel.storeItem(feedback, loopSlot, code, Feedback.TAIL);
  else {
    kernel.store(feedback, Feedback.optimized, code);
    view.store32(view.load(feedback, Feedback.executable), Executable.code, index);
  }
  for (const assumption of assumptions) kernel.dependOn(assumption, code);
}

/** No new activation runs the code, and those that wait for a call leave it when that returns. */
export function invalidate({ view }: TierHost, code: Value): void {
  const feedback = view.load(code, OptimizedCode.feedback);
  view.store32(code, OptimizedCode.invalidated, 1);
  if (view.load(feedback, Feedback.optimized) !== code) return;
  view.store32(feedback, Feedback.optimized, UNDEFINED);
  view.store32(view.load(feedback, Feedback.executable), Executable.code, view.load32(feedback, Feedback.baseline));
}
