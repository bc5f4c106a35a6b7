import { FixedArray, type MemoryView, Roots, UNDEFINED, type Value } from "@flatplane/layout";
import type { Kernel } from "./build.ts";
import type { Values } from "./values.ts";

const FIRST_CAPACITY = 64;

/** The roots that the host holds across a collection, as a stack. A handle is an index in it. */
export class Handles {
  /** Set it back to drop the handles made since. */
  private size = 0;
  private readonly view: MemoryView;
  private readonly kernel: Kernel;
  private readonly values: Values;

  constructor(view: MemoryView, kernel: Kernel, values: Values) {
    this.view = view;
    this.kernel = kernel;
    this.values = values;
  }

  get mark(): number {
    return this.size;
  }

  add(value: Value): number {
    const table = this.view.loadAt(Roots.handles);
    if (table === UNDEFINED || this.size === this.view.load32(table, FixedArray.length)) this.grow();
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

  private grow(): void {
    const length = Math.max(FIRST_CAPACITY, 2 * this.size);
    const items = Array.from({ length }, (_, handle) => (handle < this.size ? this.get(handle) : UNDEFINED));
    this.view.store32(Roots.handles, 0, this.values.fixedArray(items));
  }
}
