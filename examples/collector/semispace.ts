/** A plain copying collector: no generations, no barrier and no steps. What may not move is marked where it is. */

import { type Collector, FullCollection, type Heap } from "@flatplane/heap";
import {
  EphemeronTable,
  HOLE,
  type MemoryView,
  POINTER_BIAS,
  Roots,
  Type,
  UNDEFINED,
  type Value,
  WeakArray,
  WeakCell,
} from "@flatplane/layout";
import type { IsolateOptions } from "flatplane";

const MIN_INTERVAL_BYTES = 4 * 2 ** 20;
/** With less room than this, the guest would do little but collect. */
const MIN_ROOM_BYTES = 2 ** 20;

class Trace {
  private readonly unscanned: Value[] = [];
  private readonly weakSlots: number[] = [];
  private readonly cells: Value[] = [];
  /** The slots of the WeakMap keys that have not been reached yet. Each value is in the next slot. */
  private ephemerons: number[] = [];

  constructor(
    private readonly view: MemoryView,
    private readonly collection: FullCollection,
  ) {}

  run(): void {
    this.collection.forEachRoot(this.visit);
    // A value that is kept for its key may lead to another key.
    while (this.unscanned.length > 0) {
      while (this.unscanned.length > 0) this.scan(this.unscanned.pop()!);
      this.ephemerons = this.ephemerons.filter((key) => {
        if (!this.survives(key)) return true;
        this.visit(key + 4);
        return false;
      });
    }
    this.clearWeakReferences();
  }

  /** Where an object is now, if it has been reached. A copied object has its new address in place of its shape. */
  private placeOf(object: Value): Value | undefined {
    const header = this.view.shapeOf(object);
    if ((header & 1) === 0) return (header - POINTER_BIAS) as Value;
    return this.collection.isKept(object) ? object : undefined;
  }

  private readonly visit = (slot: number): void => {
    const { collection } = this;
    const object = collection.read(slot);
    if (object === undefined) return;
    let place = this.placeOf(object);
    if (place === undefined) {
      place = collection.isMovable(object) ? collection.copy(object) : object;
      if (place !== object) this.view.store32(object, POINTER_BIAS, place + POINTER_BIAS);
      collection.keep(place);
      this.unscanned.push(place);
    }
    collection.update(slot, place);
  };

  private scan(object: Value): void {
    const type = this.view.typeOf(object);
    if (type === Type.WeakCell) this.cells.push(object);
    this.collection.forEachSlot(object, (slot) => {
      const offset = slot - object;
      if (type === Type.WeakArray && offset >= WeakArray.TAIL) this.weakSlots.push(slot);
      else if (type === Type.EphemeronTable && offset >= EphemeronTable.TAIL) {
        if ((offset - EphemeronTable.TAIL) % 8 === 0) this.ephemerons.push(slot);
      } else if (type !== Type.WeakCell || offset !== WeakCell.target) this.visit(slot);
    });
  }

  /** Updates a weak slot, unless its object has not been reached. */
  private survives(slot: number): boolean {
    const object = this.collection.read(slot);
    if (object === undefined) return true;
    const place = this.placeOf(object);
    if (place !== undefined) this.collection.update(slot, place);
    return place !== undefined;
  }

  private clearWeakReferences(): void {
    const { view } = this;
    for (const slot of this.weakSlots) if (!this.survives(slot)) view.store32(slot, 0, HOLE);
    for (const key of this.ephemerons) view.words.fill(HOLE, key >> 2, (key >> 2) + 2);
    for (const cell of this.cells) {
      if (this.survives(cell + WeakCell.target)) continue;
      view.store32(cell, WeakCell.target, UNDEFINED);
      if (view.load(cell, WeakCell.registry) === UNDEFINED) continue;
      view.store32(cell, WeakCell.next, view.loadAt(Roots.clearedWeakCells));
      view.store32(Roots.clearedWeakCells, 0, cell);
    }
  }
}

function collect(heap: Heap, reason: string): void {
  FullCollection.run(
    heap,
    reason,
    (collection) => new Trace(heap.view, collection).run(),
    (liveBytes) => Math.max(liveBytes, MIN_INTERVAL_BYTES),
  );
}

export const semispaceCollector: Collector = {
  name: "semispace",
  attach: (heap) => ({
    step: () => collect(heap, "allocation"),
    collect: (reason) => collect(heap, reason),
    makeRoom(bytes) {
      collect(heap, "memory limit");
      return heap.hasRoomFor(bytes + MIN_ROOM_BYTES);
    },
  }),
};

export default { collector: semispaceCollector } satisfies IsolateOptions;
