import { FixedArray, HOLE, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import type { Engine } from "./engine.ts";
import { growTableAt } from "./root-tables.ts";

/** Guest values that the host keeps by number, in an array at a root. A weak table lets them die. */
export class SlotTable {
  private readonly engine: Engine;
  private readonly root: number;
  private readonly isWeak: boolean;
  private free: number[] = [];
  private size = 0;

  constructor(engine: Engine, root: number, isWeak: boolean) {
    this.engine = engine;
    this.root = root;
    this.isWeak = isWeak;
  }

  get used(): number {
    return this.size - this.free.length;
  }

  get isFull(): boolean {
    const table = this.engine.view.loadAt(this.root);
    return (
      this.free.length === 0 && (table === UNDEFINED || this.size === this.engine.view.load32(table, FixedArray.length))
    );
  }

  add(value: Value): number {
    if (this.isFull) this.grow();
    const slot = this.free.pop() ?? this.size++;
    this.set(slot, value);
    return slot;
  }

  get(slot: number): Value {
    return this.engine.view.load(this.engine.view.loadAt(this.root), FixedArray.TAIL, slot);
  }

  set(slot: number, value: Value): void {
    this.engine.kernel.storeItem(this.engine.view.loadAt(this.root), slot, value, FixedArray.TAIL);
  }

  hasDied(slot: number): boolean {
    return this.get(slot) === HOLE;
  }

  remove(slot: number): void {
    this.set(slot, UNDEFINED);
    this.free.push(slot);
  }

  /** Takes over the table that a snapshot holds, and drops all but these slots. */
  adopt(kept: ReadonlySet<number>): void {
    const table = this.engine.view.loadAt(this.root);
    this.size = table === UNDEFINED ? 0 : this.engine.view.load32(table, FixedArray.length);
    this.free = [];
    for (let slot = this.size - 1; slot >= 0; slot--) if (!kept.has(slot)) this.remove(slot);
  }

  /** Doubles the table, whether or not it is full. */
  grow(): void {
    growTableAt(this.engine, this.root, this.isWeak ? Shapes.WeakArray : Shapes.FixedArray);
  }
}
