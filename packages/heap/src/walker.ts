import { POINTER_BIAS, STATIC_OBJECTS_START, type Value } from "@flatplane/layout";
import type { Heap } from "./heap.ts";

/** Finds pointers, for a collector or a tool in ordinary TypeScript. A *slot* is the address of a Value. */
export class HeapWalker {
  constructor(protected readonly heap: Heap) {}

  /** The object that a slot points to; undefined for a small integer or a sentinel. */
  read(slot: number): Value | undefined {
    const word = this.heap.view.load32(slot);
    // A field points to its own number box with another tag.
    return word & 1 && word >= STATIC_OBJECTS_START - POINTER_BIAS ? ((word | 2) as Value) : undefined;
  }

  /** Points a slot at the new place of its object. */
  update(slot: number, moved: Value): void {
    const { view } = this.heap;
    view.store32(slot, 0, moved & (view.load32(slot) | ~2));
  }

  /** The slots of `Roots`, of the guest's frames and of the static objects. */
  forEachRoot(visit: (slot: number) => void): void {
    this.heap.forEachRootRange((start, end) => {
      for (let slot = start; slot < end; slot += 4) visit(slot);
    });
  }

  /** An object's slots, weak ones too. The first holds its shape. */
  forEachSlot(object: Value, visit: (slot: number) => void): void {
    const address = object + POINTER_BIAS;
    const first = this.heap.kernel.firstValueOf(object);
    const end = first === 0 ? address : address + this.sizeOf(object);
    visit(address);
    for (let slot = address + first; slot < end; slot += 4) visit(slot);
  }

  /** In bytes. */
  sizeOf(object: Value): number {
    return this.heap.kernel.objectBytes(object);
  }
}
