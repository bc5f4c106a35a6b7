import * as L from "@flatplane/layout";
import { describe, expect, test } from "vitest";
import { createMutator } from "./mutator.ts";

const MIB = 2 ** 20;
const LEAVES = 500;

/** A list whose nodes each leave all their leaves waiting while the marker follows the link. */
function buildComb({ array, setItem, root, setRoot, heap }, nodes) {
  for (let made = 0; made < nodes; made++) {
    const node = array(LEAVES + 1);
    for (let leaf = 0; leaf < LEAVES; leaf++) setItem(node, leaf, array(0));
    setItem(node, LEAVES, root(0));
    setRoot(0, node);
    expect(heap.safepoint()).toBe(true);
  }
}

describe.each([{}, { threads: true }])("with %o", (options) => {
  test("a marking of wide and deep data takes a bounded share of the heap", () => {
    const mutator = createMutator({ limitBytes: 32 * MIB, ...options });
    const { heap } = mutator;
    buildComb(mutator, 4000);
    heap.collect();
    const bytes = heap.verify();
    const pages = heap.get("pagesInUse");
    heap.kernel.startMarking();
    while (!heap.kernel.markStep(MIB));
    // A list of every leaf would take 16 pages.
    expect(heap.get("pagesInUse") - pages).toBeLessThanOrEqual(4);
    heap.kernel.reclaim();
    heap.kernel.sweepStep(1000);
    expect(heap.verify()).toBe(bytes);
    expect(bytes).toBeGreaterThan(4000 * LEAVES * 12);
  });

  test("weak references that cannot be listed are kept until they can", () => {
    const { heap, view, kernel, withTail, array, root, setRoot, item } = createMutator(options);
    const table = withTail(L.EphemeronTable, L.Shapes.EphemeronTable, 2);
    kernel.storeItem(table, 0, array(1), L.EphemeronTable.TAIL);
    kernel.storeItem(table, 1, array(2), L.EphemeronTable.TAIL);
    setRoot(0, table);
    setRoot(1, withTail(L.WeakArray, L.Shapes.WeakArray, 1));
    kernel.storeItem(root(1), 0, array(3), L.WeakArray.TAIL);
    const targets = () => [view.load(root(0), L.EphemeronTable.TAIL, 1), item(root(1), 0)];
    const ceiling = heap.get("scratchCeiling");
    heap.set("scratchCeiling", 0);
    heap.collect();
    heap.verify();
    expect(targets().map((target) => view.load32(target, L.FixedArray.length))).toEqual([2, 3]);
    heap.set("scratchCeiling", ceiling);
    heap.collect();
    expect(targets()).toEqual([L.HOLE, L.HOLE]);
  });

  test("a chain of ephemerons that cannot be indexed stays whole", () => {
    const { heap, kernel, withTail, array, setRoot } = createMutator(options);
    const links = 100_000;
    const table = withTail(L.EphemeronTable, L.Shapes.EphemeronTable, 2 * links);
    let value = array(0);
    for (let pair = 0; pair < links; pair++) {
      const key = array(0);
      kernel.storeItem(table, 2 * pair, key, L.EphemeronTable.TAIL);
      kernel.storeItem(table, 2 * pair + 1, value, L.EphemeronTable.TAIL);
      value = key;
    }
    setRoot(0, table);
    setRoot(1, value);
    const bytes = heap.verify();
    heap.set("scratchCeiling", 0);
    heap.collect();
    expect(heap.verify()).toBe(bytes);
  });
});

test("small objects are refused once large ones have taken the pages", () => {
  const { heap, kernel } = createMutator();
  heap.set("pagesInUse", L.MAX_PAGES - 300);
  let made = 0;
  while (made < 10_000 && kernel.tryAllocate(L.Shapes.ByteArray, 64 * 1024) !== L.RETRY) made++;
  expect(heap.get("pagesInUse")).toBeLessThan(L.MAX_PAGES - 200);
});
