import { POINTER_BIAS, type Value } from "@flatplane/layout";
import type { Heap } from "./heap.ts";
import { HeapWalker } from "./walker.ts";

/**
 * The allocator's side of one collection of the whole heap, for a collector in ordinary TypeScript. The collector
 * decides what lives and what moves, updates the slots and clears the weak ones. Whatever it has not kept is then freed.
 */
export class FullCollection extends HeapWalker {
  /** Runs `trace` as one pause. The next is asked for when the guest has allocated `nextAfter(liveBytes)` bytes. */
  static run(
    heap: Heap,
    reason: string,
    trace: (collection: FullCollection) => void,
    nextAfter: (liveBytes: number) => number,
  ): void {
    heap.pause("mark-compact", reason, () => {
      heap.dropCaches();
      heap.kernel.condemnAll();
      trace(new FullCollection(heap));
      heap.kernel.freeCondemned();
    });
    const liveBytes = heap.get("oldBytes");
    const allowance = Math.min(nextAfter(liveBytes), heap.limitBytes - liveBytes);
    heap.set("youngCapacity", allowance);
    heap.set("oldTrigger", liveBytes + allowance);
    heap.set("requested", 0);
  }

  /** Shapes, bytecode and all else that compiled code embeds must stay in place, and so must large objects. */
  isMovable(object: Value): boolean {
    return this.heap.kernel.isMovable(object) !== 0;
  }

  /** Static objects always are. */
  isKept(object: Value): boolean {
    return this.heap.kernel.isKept(object) !== 0;
  }

  keep(object: Value): void {
    this.heap.kernel.keepObject(object);
  }

  /** A copy of a movable object, on a new page. It must be kept like any other. */
  copy(object: Value): Value {
    const bytes = this.sizeOf(object);
    const address = this.heap.kernel.allocateCopy(bytes);
    this.heap.view.bytes.copyWithin(address, object + POINTER_BIAS, object + POINTER_BIAS + bytes);
    return (address - POINTER_BIAS) as Value;
  }
}
