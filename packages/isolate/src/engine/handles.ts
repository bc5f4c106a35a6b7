import { FixedArray, type MemoryView, Roots, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import type { Kernel } from "./build.ts";
import type { Engine } from "./engine.ts";
import { growTableAt } from "./root-tables.ts";

/** The roots that the host holds across a collection, as a stack. A handle is an index in it. */
export class Handles {
  /** Set it back to drop the handles made since. */
  private size = 0;
  private readonly engine: Engine;
  private readonly view: MemoryView;
  private readonly kernel: Kernel;

  constructor(engine: Engine) {
    this.engine = engine;
    this.view = engine.view;
    this.kernel = engine.kernel;
  }

  get mark(): number {
    return this.size;
  }

  add(value: Value): number {
    const table = this.view.loadAt(Roots.handles);
    if (table === UNDEFINED || this.size === this.view.load32(table, FixedArray.length))
      growTableAt(this.engine, Roots.handles, Shapes.FixedArray);
    this.set(this.size, value);
    return this.size++;
  }

  get(handle: number): Value {
    return this.view.load(this.view.loadAt(Roots.handles), FixedArray.TAIL, handle);
  }

  set(handle: number, value: Value): void {
    this.kernel.storeItem(this.view.loadAt(Roots.handles), handle, value, FixedArray.TAIL);
  }

  /** Drops every handle that was made since `mark` had this value. */
  release(mark: number): void {
    const first = (this.view.loadAt(Roots.handles) + FixedArray.TAIL) >> 2;
    while (this.size > mark) this.view.words[first + --this.size] = UNDEFINED;
  }
}
