/** Random values and digests only. */

import { codedError } from "../errors.ts";
import { load } from "../host.ts";
import { type Callback, nextTick } from "../tasks.ts";
import { crypto, fillRandom } from "../web/crypto.ts";
import { asBuffer } from "./buffer.ts";

const hashes = () => load<typeof import("../hashes.ts")>("hashes");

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

function timingSafeEqual(left: ArrayBufferView, right: ArrayBufferView): boolean {
  if (left.byteLength !== right.byteLength)
    throw codedError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  const other = asBuffer(right);
  return asBuffer(left).reduce((difference, byte, at) => difference | (byte ^ other[at]), 0) === 0;
}

export default {
  createHash: (name: string) => hashes().createHash(name),
  createHmac: (name: string, key: unknown) => hashes().createHmac(name, key),
  hash: (name: string, data: unknown, encoding: BufferEncoding = "hex") =>
    hashes().createHash(name).update(data).digest(encoding),
  getHashes: (): string[] => Object.keys(hashes().ALGORITHMS),
  timingSafeEqual,
  pseudoRandomBytes: randomBytes,
  webcrypto: crypto,
  getRandomValues: crypto.getRandomValues,
  randomUUID: crypto.randomUUID,
  randomFillSync: fillRandom,
  randomBytes,
  randomInt,
};
