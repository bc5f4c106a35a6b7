/** Kernel code that keeps a table of small trees and steadily replaces them: a guest that needs no engine. */
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { FixedArray, Roots, SCRATCH, Shapes, State, type Value } from "@flatplane/layout";
import { initializeItem, isSmi, lengthOf, loadAt, loadItem, smi, smiValue } from "@flatplane/layout/kernel";
import { allocate, allocateAt, storeItem } from "../src/kernel/index.ts";

export * from "../src/kernel/index.ts";

export function allocateAtSite(site: i32, shape: Value, bytes: i32): Value {
  return allocateAt(site, shape, bytes);
}

function makeTree(depth: i32, label: i32): Value {
  const node = allocate(Shapes.FixedArray, FixedArray.SIZE + 12);
  store32(node, FixedArray.length, 3);
  initializeItem(node, 0, smi(label));
  initializeItem(node, 1, depth === 0 ? smi(0) : makeTree(depth - 1, label));
  initializeItem(node, 2, depth === 0 ? smi(0) : makeTree(depth - 1, label));
  return node;
}

function countNodes(node: Value, label: i32): i32 {
  if (isSmi(node) || smiValue(loadItem(node, 0)) !== label) return 0;
  return 1 + countNodes(loadItem(node, 1), label) + countNodes(loadItem(node, 2), label);
}

/** Makes trees until a safepoint is due, keeping one in `keepEvery`. Returns how many it has made in all. */
export function churn(made: i32, end: i32, depth: i32, keepEvery: i32): i32 {
  const table = loadAt(Roots.handles);
  let count = made;
  for (store32(State.budget, 0, 1); count < end && load32(State.budget) > 0; count++) {
    store32(SCRATCH, 0, Math.imul(load32(SCRATCH), 1664525) + 1013904223);
    const index = count < lengthOf(table) ? count : (load32(SCRATCH) >>> 4) % lengthOf(table);
    const tree = makeTree(depth, index);
    if (count < lengthOf(table) || count % keepEvery === 0) storeItem(table, index, tree);
  }
  return count;
}

export function countSoundNodes(): i32 {
  const table = loadAt(Roots.handles);
  let count = 0;
  for (let index = 0; index < lengthOf(table); index++) count += countNodes(loadItem(table, index), index);
  return count;
}
