import type { Value } from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";

const FIRST_CAPACITY = 16;
const WORDS_PER_ENTRY = 2;

/** Numbers guest objects in the order that they are met, wherever they move. Its handles are its user's to release. */
export class Identities {
  private readonly engine: Engine;
  private readonly handles: number[] = [];
  /** Open addressing over pairs of an identity hash, which is never zero, and a number. */
  private table = new Int32Array(FIRST_CAPACITY);

  constructor(engine: Engine) {
    this.engine = engine;
  }

  /** A new object gets the next number. */
  numberOf(object: Value): number {
    const { table, handles, engine } = this;
    const hash = engine.kernel.identityHash(object);
    const mask = table.length - 1;
    let at = (hash * WORDS_PER_ENTRY) & mask;
    for (; table[at] !== 0; at = (at + WORDS_PER_ENTRY) & mask) {
      if (table[at] === hash && this.objectAt(table[at + 1]) === object) return table[at + 1];
    }
    table[at] = hash;
    table[at + 1] = handles.length;
    handles.push(engine.handles.add(object));
    if (handles.length * WORDS_PER_ENTRY * 2 > table.length) this.grow();
    return handles.length - 1;
  }

  objectAt(number: number): Value {
    return this.engine.handles.get(this.handles[number]);
  }

  private grow(): void {
    const old = this.table;
    const table = new Int32Array(4 * old.length);
    const mask = table.length - 1;
    for (let from = 0; from < old.length; from += WORDS_PER_ENTRY) {
      if (old[from] === 0) continue;
      let at = (old[from] * WORDS_PER_ENTRY) & mask;
      while (table[at] !== 0) at = (at + WORDS_PER_ENTRY) & mask;
      table[at] = old[from];
      table[at + 1] = old[from + 1];
    }
    this.table = table;
  }
}
