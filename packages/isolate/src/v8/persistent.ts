import type { Value as RawValue } from "@flatplane/layout";
import type { Isolate } from "../api/isolate.ts";
import { type Attachment, Mourner } from "../boundary/attachments.ts";
import type { Boundary, Held } from "../boundary/boundary.ts";
import { Local } from "./handle-scope.ts";
import { runForLocal, type Value } from "./values.ts";

/** A handle that outlives every scope. It is released by `reset`, or when the host drops it. */
export class Persistent<Kind extends Value = Value> {
  readonly #boundary: Boundary;
  readonly #isolate: Isolate;
  readonly #home: RawValue;
  #strong: Held | undefined;
  #weak: { readonly id: number; readonly attachment: Attachment } | undefined;

  constructor(local: Kind) {
    if (!(local instanceof Local)) throw new TypeError("A Persistent is made from a Local");
    this.#boundary = local.held.boundary;
    this.#isolate = local.isolate;
    this.#home = local.held.realm;
    this.#strong = this.#boundary.hold(this, local.raw, this.#home);
  }

  /** A weak one does not keep its realm, so if the context has gone any other must do. */
  get #realm(): RawValue {
    if (this.#strong) return this.#strong.realm;
    return this.#isolate.contexts.some(({ realm }) => realm === this.#home) ? this.#home : this.#boundary.engine.realm;
  }

  /** After `reset`, or once a weak one's value has been collected. */
  get isEmpty(): boolean {
    return this.#raw() === undefined;
  }

  get isWeak(): boolean {
    return this.#weak !== undefined;
  }

  /** A Local in the innermost scope, or undefined if it is empty. */
  get(): Kind | undefined {
    return this.isEmpty ? undefined : (runForLocal(this.#boundary, this.#realm, () => this.#raw()!) as Kind);
  }

  /** Lets the value be collected. `onCollected` runs some time after that. */
  setWeak(onCollected?: () => void): void {
    const raw = this.#raw();
    if (raw === undefined) return;
    this.reset();
    const attachment = new Mourner(onCollected);
    this.#weak = { id: this.#boundary.attachments.add(attachment, raw), attachment };
  }

  clearWeak(): void {
    const raw = this.#raw();
    if (raw === undefined) return;
    this.reset();
    this.#strong = this.#boundary.hold(this, raw, this.#realm);
  }

  reset(): void {
    const boundary = this.#boundary;
    if (this.#strong) boundary.release(this.#strong);
    if (
      this.#weak &&
      !boundary.runner.isDisposed &&
      boundary.attachments.get(this.#weak.id) === this.#weak.attachment
    ) {
      boundary.attachments.remove(this.#weak.id);
    }
    this.#strong = this.#weak = undefined;
  }

  [Symbol.dispose](): void {
    this.reset();
  }

  #raw(): RawValue | undefined {
    this.#boundary.runner.requireUsable();
    if (this.#strong) return this.#boundary.valueOf(this.#strong);
    return this.#weak && this.#boundary.attachments.ownerOf(this.#weak.id, this.#weak.attachment);
  }
}
