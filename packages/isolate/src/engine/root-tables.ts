import type { Value } from "@flatplane/layout";
import type { Engine } from "./engine.ts";
import { checked } from "./values.ts";

const FIRST_CAPACITY = 64;

/** Doubles the array at a root. The host is holding raw values, so the memory limit waits for the next safepoint. */
export function growTableAt({ view, kernel, heap }: Engine, root: number, shape: Value): void {
  const table = heap.beyondLimit(() => kernel.doubleTable(view.loadAt(root), shape, FIRST_CAPACITY));
  view.store32(root, 0, checked(table));
}
