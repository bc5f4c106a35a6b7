/** Random values only. */

import { type Callback, nextTick } from "../tasks.ts";
import { crypto, fillRandom } from "../web/crypto.ts";
import { asBuffer } from "./buffer.ts";

function randomBytes(size: number, callback?: Callback): Buffer | undefined {
  const bytes = asBuffer(fillRandom(new Uint8Array(size)));
  if (!callback) return bytes;
  nextTick(callback, null, bytes);
  return undefined;
}

function randomInt(first: number, second?: number): number {
  const [least, bound] = second === undefined ? [0, first] : [first, second];
  const range = bound - least;
  if (!Number.isSafeInteger(range) || range <= 0 || range >= 2 ** 48) throw new RangeError("The range is invalid");
  for (;;) {
    const drawn = randomBytes(6)!.readUIntBE(0, 6);
    if (drawn < 2 ** 48 - (2 ** 48 % range)) return least + (drawn % range);
  }
}

export default {
  webcrypto: crypto,
  getRandomValues: crypto.getRandomValues,
  randomUUID: crypto.randomUUID,
  randomFillSync: fillRandom,
  randomBytes,
  randomInt,
};
