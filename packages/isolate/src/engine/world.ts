import { MAX_SMI } from "@flatplane/layout";

/** How often a virtual world's clock has been read, and a seed drawn. */
export interface VirtualState {
  readings: number;
  seeds: number;
}

/** All that a guest learns of the outside, unless the embedder tells it more. */
export interface World {
  /** Absent in the real one. */
  readonly virtual?: VirtualState;
  now(): number;
  /** Thirty bits. */
  seed(): number;
}

export const realWorld: World = {
  now: () => Date.now(),
  seed: () => Math.floor(Math.random() * MAX_SMI),
};

const VIRTUAL_EPOCH = Date.UTC(2000, 0, 1);

/** Its clock gains a millisecond each time it is read, so that a loop which waits on it ends. */
export function virtualWorld(): World {
  const virtual = { readings: 0, seeds: 0 };
  return {
    virtual,
    now: () => VIRTUAL_EPOCH + virtual.readings++,
    seed: () => Math.imul(++virtual.seeds, 0x2c1b3c6d) >>> 2,
  };
}
