import { PLACE_INDEX_SHIFT, SITE_BITMAP_SHIFT, SiteFlag } from "@flatplane/layout";

/** `kind` is a Place, and `index` at most MAX_PLACE_INDEX. `destination` is a register or, for a field, a FieldForm. */
export function place(kind: number, index: number, destination: number): number {
  return (destination << 16) | (index << PLACE_INDEX_SHIFT) | kind;
}

export interface FrameDescription {
  readonly feedback: number;
  /** The bytecode offsets of the next instruction, and of the one that is running. */
  readonly resume: number;
  readonly current: number;
  readonly argumentCount: number;
  /** A register that is left out is undefined. */
  readonly places: readonly number[];
}

export interface ObjectDescription {
  readonly bytes: number;
  /** From its shape on. They may name the objects before it. */
  readonly places: readonly number[];
}

export interface SiteDescription {
  readonly catches: boolean;
  readonly awaitsResult: boolean;
  /** The slots of the frame that hold Values. */
  readonly roots: readonly number[];
  readonly objects: readonly ObjectDescription[];
  /** Outermost first. */
  readonly frames: readonly FrameDescription[];
}

/** Writes what becomes OptimizedCode.sites. */
export class SiteTable {
  readonly words: number[] = [];

  /** Gives what a frame's pc must hold at this site. */
  add({ catches, awaitsResult, roots, objects, frames }: SiteDescription): number {
    const { words } = this;
    const start = words.length;
    const bitmapWords = (Math.max(-1, ...roots) >> 5) + 1;
    const flags = (catches ? SiteFlag.Catches : 0) | (awaitsResult ? SiteFlag.AwaitsResult : 0);
    words.push(flags | (bitmapWords << SITE_BITMAP_SHIFT));
    for (let index = 0; index < bitmapWords; index++) words.push(0);
    for (const slot of roots) words[start + 1 + (slot >> 5)] |= 1 << slot;
    words.push(objects.length);
    for (const { bytes, places } of objects) words.push(bytes, places.length, ...places);
    words.push(frames.length);
    for (const { feedback, resume, current, argumentCount, places } of frames) {
      words.push(feedback, resume, current, argumentCount, places.length, ...places);
    }
    return 4 * start;
  }
}
