import { MAX_SMI } from "@flatplane/layout";

/** All that a guest learns of the outside, unless the embedder tells it more. */
export interface World {
  readonly isVirtual: boolean;
  now(): number;
  /** Thirty bits. */
  seed(): number;
}

export const realWorld: World = {
  isVirtual: false,
  now: () => Date.now(),
  seed: () => Math.floor(Math.random() * MAX_SMI),
};

const VIRTUAL_EPOCH = Date.UTC(2000, 0, 1);

/** Its clock gains a millisecond each time it is read, so that a loop which waits on it ends. */
export function virtualWorld(): World {
  let readings = 0;
  let seeds = 0;
  return {
    isVirtual: true,
    now: () => VIRTUAL_EPOCH + readings++,
    seed: () => Math.imul(++seeds, 0x2c1b3c6d) >>> 2,
  };
}
