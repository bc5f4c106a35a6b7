import { loopError } from "../errors.ts";
import type { Scheduler } from "../scheduler.ts";
import type { Source } from "../trace.ts";

const ACTIVE = 1;
const REFERENCED = 2;
const CLOSED = 4;
const HOLDING = ACTIVE | REFERENCED;

/** Something long-lived. It keeps the loop alive while it is both active and referenced. */
export abstract class Handle implements Source {
  abstract readonly kind: string;
  // Declared rather than defined: a field definition that every subclass shares is slow in V8.
  declare readonly id: number;
  declare protected readonly scheduler: Scheduler;
  declare private flags: number;

  constructor(scheduler: Scheduler) {
    this.scheduler = scheduler;
    this.id = ++scheduler.lastId;
    this.flags = REFERENCED;
  }

  get isActive(): boolean {
    return (this.flags & ACTIVE) !== 0;
  }

  get isClosed(): boolean {
    return (this.flags & CLOSED) !== 0;
  }

  hasRef(): boolean {
    return (this.flags & REFERENCED) !== 0;
  }

  ref(): this {
    this.setFlags(this.flags | REFERENCED);
    return this;
  }

  unref(): this {
    this.setFlags(this.flags & ~REFERENCED);
    return this;
  }

  /** Stops the handle for good. `onClose` runs in the close phase, after the handle's cancelled requests. */
  close(onClose?: () => void): void {
    const { scheduler } = this;
    if (!this.isClosed) {
      this.setFlags((this.flags & REFERENCED) | CLOSED);
      this.release();
    }
    if (onClose) scheduler.post("close", () => scheduler.invoke(this, onClose));
  }

  protected abstract release(): void;

  protected setActive(active: boolean): void {
    this.setFlags(active ? this.flags | ACTIVE : this.flags & ~ACTIVE);
  }

  protected requireOpen(): void {
    if (this.isClosed) throw loopError("EINVAL", `the ${this.kind} handle is closed`);
  }

  protected hold(change: number): void {
    this.scheduler.hold(change);
  }

  private setFlags(flags: number): void {
    const held = this.flags === HOLDING;
    this.flags = flags;
    if (held !== (flags === HOLDING)) this.hold(held ? -1 : 1);
  }
}
