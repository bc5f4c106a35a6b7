import type { Context } from "../api/context.ts";
import { Persistent } from "./persistent.ts";
import type { Value } from "./values.ts";

/** Makes something once for each context, and keeps it until that context is disposed of. */
export class PerContext<Made extends Value> {
  readonly #made = new WeakMap<Context, Persistent<Made>>();

  /** `setUp` runs after it is remembered, and so may lead back here. */
  get(context: Context, make: () => Made, setUp?: (made: Made) => void): Made {
    const known = this.#made.get(context)?.get();
    if (known) return known;
    const made = make();
    const persistent = new Persistent(made);
    this.#made.set(context, persistent);
    // A callback refers to its context, so neither collector could tell that this one is unused.
    context.owned.push(persistent);
    try {
      setUp?.(made);
    } catch (error) {
      persistent.reset();
      throw error;
    }
    return made;
  }
}
