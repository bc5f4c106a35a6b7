import { Roots, UNDEFINED, type Value } from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { SlotTable } from "../engine/slot-table.ts";

/** Something of the host's that lives for as long as one guest object does. */
export type Attachment = object;

/** An attachment that is told of its owner's death. It is told in a microtask, when the isolate is free. */
export class Mourner {
  readonly onDeath: (() => void) | undefined;

  constructor(onDeath: (() => void) | undefined) {
    this.onDeath = onDeath;
  }
}

/** The host's things that guest objects refer to by id. */
export class Attachments {
  private readonly owners: SlotTable;
  private readonly items = new Map<number, Attachment>();
  private sweptAt = 0;
  private readonly engine: Engine;

  constructor(engine: Engine) {
    this.engine = engine;
    this.owners = new SlotTable(engine, Roots.weakHandles, true);
  }

  /** Gives the id. Without an owner, the attachment stays until `setOwner` gives it one that dies. */
  add(item: Attachment, owner: Value = UNDEFINED): number {
    if (this.owners.isFull) {
      const before = this.items.size;
      this.sweep();
      // Growing when little was freed keeps the sweeps linear in all.
      if (this.items.size > before / 2) this.owners.grow();
    }
    const id = this.owners.add(owner);
    this.items.set(id, item);
    return id;
  }

  get(id: number): Attachment | undefined {
    return this.items.get(id);
  }

  setOwner(id: number, owner: Value): void {
    this.owners.set(id, owner);
  }

  /** The owner of this attachment, if both still live. An id is used again once it is free. */
  ownerOf(id: number, item: Attachment): Value | undefined {
    return this.items.get(id) === item && !this.owners.hasDied(id) ? this.owners.get(id) : undefined;
  }

  remove(id: number): void {
    if (this.items.delete(id)) this.owners.remove(id);
  }

  entries(): Iterable<[number, Attachment]> {
    return this.items;
  }

  /** Takes over a snapshot's table, with these attachments in it. */
  adopt(items: ReadonlyMap<number, Attachment>): void {
    this.owners.adopt(new Set(items.keys()));
    for (const [id, item] of items) this.items.set(id, item);
  }

  /** Lets go of what dead objects held, if a full collection has run since the last time. */
  sweepAfterCollection(): void {
    const collections = this.engine.heap.majorCollections;
    if (collections !== this.sweptAt) this.sweep();
    this.sweptAt = collections;
  }

  private sweep(): void {
    for (const [id, item] of this.items) {
      if (!this.owners.hasDied(id)) continue;
      this.remove(id);
      if (item instanceof Mourner && item.onDeath) queueMicrotask(item.onDeath);
    }
  }
}
