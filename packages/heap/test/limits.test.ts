import * as L from "@flatplane/layout";
import { expect, test } from "vitest";
import { createMutator, startWorkload } from "./mutator.ts";

const MIB = 2 ** 20;
const TREE_BYTES = 7 * 20 + 4;

function watchPeak(heap) {
  const peak = { committed: 0 };
  heap.onCollection = ({ before, after }) => {
    peak.committed = Math.max(peak.committed, before.committed, after.committed);
  };
  return peak;
}

test.each([8, 32])("live data at seven tenths of %i MiB keeps running within the limit", (limit) => {
  const mutator = createMutator({ limitBytes: limit * MIB });
  const peak = watchPeak(mutator.heap);
  const workload = startWorkload(mutator, { trees: Math.floor((0.7 * limit * MIB) / TREE_BYTES), depth: 2 });
  workload.run(400_000);
  expect(workload.isSound()).toBe(true);
  expect(peak.committed).toBeLessThanOrEqual((limit + 1) * MIB);
});

test.each([false, true])("the gaps in a small heap are gathered before it is full (threads: %s)", (threads) => {
  const { heap, array, setItem, root, setRoot } = createMutator({ limitBytes: 14 * MIB, threads });
  const [count, length] = [1000, 2900];
  setRoot(0, array(count));
  for (let made = 0, seed = 1; made < 8 * count; made++) {
    seed = Math.imul(seed, 48271) + 1;
    const item = array((seed >>> 8) % (2 * length));
    setItem(root(0), made < count ? made : (seed >>> 20) % count, item);
    expect(heap.safepoint()).toBe(true);
  }
  expect(heap.verify()).toBeGreaterThan(0.76 * 14 * MIB);
});

test("without a limit, the pages in use stay within twice a large live heap", () => {
  const mutator = createMutator();
  const peak = watchPeak(mutator.heap);
  const trees = 28_000;
  const workload = startWorkload(mutator, { trees, depth: 7 });
  workload.run(2 * trees);
  expect(workload.isSound()).toBe(true);
  expect(peak.committed).toBeLessThan(2 * mutator.heap.verify());
});

test("too much live data is refused, and the heap works once it is dropped", () => {
  const mutator = createMutator({ limitBytes: 8 * MIB });
  expect(() => startWorkload(mutator, { trees: 100_000, depth: 2 })).toThrow("out of memory");
  mutator.view.store32(L.Roots.handles, 0, 0);
  const workload = startWorkload(mutator, { trees: 1000, depth: 2 });
  workload.run(200_000);
  expect(workload.isSound()).toBe(true);
});

test("large objects that die are made room for, however many come", () => {
  const { array, heap } = createMutator({ limitBytes: 16 * MIB });
  for (let round = 0; round < 40; round++) {
    array(2.5 * MIB);
    expect(heap.safepoint()).toBe(true);
  }
  expect(heap.statistics().reserved).toBeLessThanOrEqual(32 * MIB);
});

test.each([17 * MIB, 2 ** 31 - 4, -8])("a request for %i bytes fails at once", (bytes) => {
  const { kernel, heap } = createMutator({ limitBytes: 16 * MIB });
  expect(kernel.tryAllocate(L.Shapes.ByteArray, bytes)).toBe(L.RETRY);
  expect(heap.safepoint()).toBe(false);
  expect(heap.safepoint()).toBe(true);
});

test("an operation that needs more at once than there is stops retrying", () => {
  const { kernel, heap } = createMutator({ limitBytes: 16 * MIB });
  let attempts = 0;
  do {
    attempts++;
    kernel.tryAllocate(L.Shapes.ByteArray, 10 * MIB);
    expect(kernel.tryAllocate(L.Shapes.ByteArray, 10 * MIB)).toBe(L.RETRY);
  } while (heap.safepoint() && attempts < 100);
  expect(attempts).toBeLessThan(20);
});

test("what one long operation allocates is not copied", () => {
  const { heap, view, kernel, array } = createMutator({ limitBytes: 32 * MIB });
  view.store32(L.Roots.handles, 0, array(200_000));
  for (let made = 0; made < 200_000; ) made = kernel.churn(made, 200_000, 2, 1);
  expect(heap.safepoint()).toBe(true);
  expect(heap.statistics().reserved).toBeLessThanOrEqual(48 * MIB);
  expect(kernel.countSoundNodes()).toBe(7 * 200_000);
});

test("pages are given back when most of the heap dies", () => {
  const mutator = createMutator();
  const { heap, view, setItem } = mutator;
  startWorkload(mutator, { trees: 200_000, depth: 2 });
  for (let index = 0; index < 200_000; index++) if (index % 10) setItem(view.loadAt(L.Roots.handles), index, 0);
  heap.collect();
  expect(heap.statistics().committed).toBeLessThan(2 * heap.verify());
});
