import * as L from "@flatplane/layout";
import { expect, test } from "vitest";
import { formatCollection, HeapCorruptionError } from "../src/index.ts";
import { createMutator, startWorkload } from "./mutator.ts";

test("an image holds only the used bytes, and is whole in a dirty memory", () => {
  const original = createMutator();
  const { isSound } = startWorkload(original, { trees: 40_000, depth: 1 });
  const image = original.heap.save();
  expect(isSound()).toBe(true);
  expect(image.length).toBeLessThan(1.05 * original.heap.verify());

  const copy = createMutator({ image, stress: true });
  expect(copy.kernel.countSoundNodes()).toBe(120_000);
  copy.heap.collect();
  expect(copy.kernel.countSoundNodes()).toBe(120_000);
});

test("a restored heap has nothing left to sweep", () => {
  const original = createMutator();
  startWorkload(original, { trees: 10, depth: 1 }).run(100_000);
  const { heap, kernel } = createMutator({ image: original.heap.save(), stackBytes: 1 });
  for (let count = 0; count < 100_000; count++) kernel.allocateFixed(L.Shapes.Cell, L.Cell.SIZE);
  heap.collect();
  expect(kernel.countSoundNodes()).toBe(30);
});

test.each([
  [500, {}],
  [100_000, {}],
  [100_000, { threads: true }],
])("a chain of %i ephemerons is followed to its end, and dies with its first key (%o)", (links, options) => {
  const { heap, view, kernel, withTail, array, root, setRoot } = createMutator(options);
  const table = withTail(L.EphemeronTable, L.Shapes.EphemeronTable, 2 * links);
  let value = array(0);
  // Each key is the value of the pair after it, so one pass over the table finds one link.
  for (let pair = 0; pair < links; pair++) {
    const key = array(0);
    kernel.storeItem(table, 2 * pair, key, L.EphemeronTable.TAIL);
    kernel.storeItem(table, 2 * pair + 1, value, L.EphemeronTable.TAIL);
    value = key;
  }
  setRoot(0, table);
  setRoot(1, value);
  const firstValue = () => view.load(root(0), L.EphemeronTable.TAIL, 1);
  heap.collect();
  heap.verify();
  expect(view.shapeOf(firstValue())).toBe(L.Shapes.FixedArray);
  // Now in steps, with the guest running between them.
  heap.set("oldTrigger", 0);
  for (const before = heap.majorCollections; heap.majorCollections === before; heap.safepoint()) array(1000);
  heap.verify();
  expect(view.shapeOf(firstValue())).toBe(L.Shapes.FixedArray);
  setRoot(1, 0);
  heap.collect();
  expect(firstValue()).toBe(L.HOLE);
});

test("a registered cell is queued once when its target dies", () => {
  const { heap, view, kernel, array, root, setRoot } = createMutator();
  const cell = kernel.allocate(L.Shapes.WeakCell, L.WeakCell.SIZE);
  view.words.set([array(1), array(2), array(3), L.UNDEFINED], (cell + L.WeakCell.target) >> 2);
  setRoot(0, cell);
  heap.collect();
  heap.collect();
  expect(view.loadAt(L.Roots.clearedWeakCells)).toBe(root(0));
  expect([view.load(root(0), L.WeakCell.target), view.load(root(0), L.WeakCell.next)]).toEqual([
    L.UNDEFINED,
    L.UNDEFINED,
  ]);
  expect(view.load32(view.load(root(0), L.WeakCell.held), L.FixedArray.length)).toBe(3);
});

test("the verifier names a store that missed the barrier", () => {
  const { heap, kernel, array, root, setRoot } = createMutator();
  setRoot(0, array(4));
  heap.collect();
  heap.view.store32(root(0), L.FixedArray.TAIL + 8, kernel.allocate(L.Shapes.HeapNumber, L.HeapNumber.SIZE));
  expect(() => heap.verify()).toThrow(HeapCorruptionError);
  expect(() => heap.verify()).toThrow(/FixedArray\[2\].*missed the write barrier/);
});

test("many remembered slots bring a scavenge forward, but one slot written often does not", () => {
  const { heap, array, root, setRoot, setItem } = createMutator();
  setRoot(0, array(70_000));
  heap.collect();
  const scavengesAfter = (indexOf) => {
    const [young, before] = [array(0), heap.statistics().pauses.scavenge];
    for (let count = 0; count < 70_000; count++) setItem(root(0), indexOf(count), young);
    heap.safepoint();
    return heap.statistics().pauses.scavenge - before;
  };
  expect([scavengesAfter(() => 0), scavengesAfter((count) => count)]).toEqual([0, 1]);
});

test("idle time finishes a marking", () => {
  const mutator = createMutator();
  const { heap } = mutator;
  const workload = startWorkload(mutator, { trees: 20_000, depth: 2 });
  while (!heap.statistics().marking) workload.run(100);
  const before = heap.majorCollections;
  while (heap.idle(1));
  expect(heap.majorCollections).toBe(before + 1);
  expect(workload.isSound()).toBe(true);
});

test("events give the sizes before and after", () => {
  const { heap, array } = createMutator();
  const events = [];
  heap.onCollection = (event) => events.push(event);
  array(2 ** 21);
  heap.safepoint();
  expect(formatCollection(events[0])).toMatch(/^\[gc\] scavenge \(young generation full\) .* large 8\.3 -> 0\.0/);
});

test("a collector in plain TypeScript plugs in", () => {
  const collector = {
    name: "stop the world",
    attach(heap) {
      const collect = () =>
        heap.pause("mark-compact", "always", () => {
          heap.kernel.tenureYoungPages();
          heap.kernel.startMarking();
          while (!heap.kernel.markStep(2 ** 30));
          heap.kernel.reclaim();
          heap.kernel.sweepStep(4096);
        });
      return { step: collect, collect, makeRoom: (bytes) => collect() ?? heap.hasRoomFor(bytes) };
    },
  };
  const mutator = createMutator({ collector, limitBytes: 2 ** 24 });
  const workload = startWorkload(mutator, { trees: 1000, depth: 3 });
  workload.run(100_000);
  expect(workload.isSound()).toBe(true);
  expect(mutator.heap.statistics()).toMatchObject({ collector: "stop the world", pauses: { scavenge: 0 } });
});

test.each([
  [
    "end",
    ({ kernel, view }, array) => {
      kernel.shrinkObject(array, L.FixedArray.SIZE + 4 * 20_000, L.FixedArray.SIZE + 4);
      view.store32(array, L.FixedArray.length, 1);
      return array;
    },
  ],
  ["start", ({ kernel }, array) => kernel.trimStart(array, 19_999)],
])("raw data that reuses the %s of an array is not taken for its remembered slots", (_, shorten) => {
  const mutator = createMutator();
  const { heap, view, kernel, withTail, array, root, setRoot, setItem } = mutator;
  setRoot(0, array(20_000));
  heap.collect();
  heap.kernel.startMarking();
  while (!heap.kernel.markStep(2 ** 30));
  heap.kernel.reclaim();
  // Its page is yet to be swept.
  const young = array(1);
  for (let index = 0; index < 20_000; index++) setItem(root(0), index, young);
  setRoot(0, shorten(mutator, root(0)));
  heap.kernel.sweepStep(4096);
  const raws = array(600);
  setRoot(1, raws);
  for (let index = 0; index < 600; index++) {
    const raw = withTail(L.ByteArray, L.Shapes.ByteArray, 200, young, kernel.allocate);
    view.store32(raw, L.ByteArray.length, 800);
    setItem(raws, index, raw);
  }
  heap.kernel.scavenge(1, 0);
  const words = Array.from({ length: 600 }, (_, index) =>
    view.load(mutator.item(root(1), index), L.ByteArray.TAIL, 99),
  );
  expect(new Set(words)).toEqual(new Set([young]));
});
