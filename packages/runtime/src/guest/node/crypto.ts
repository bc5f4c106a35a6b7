/** Random values, digests, and what is made of digests. There are no ciphers or signatures. */

import { codedError, invalidType, outOfRange, requireWithin } from "../errors.ts";
import { load } from "../host.ts";
import { createSecretKey, KeyObject, refuseAsymmetricKey } from "../secret-keys.ts";
import { type Callback, nextTick, requireFunction } from "../tasks.ts";
import { crypto, fillRandom } from "../web/crypto.ts";
import { asBuffer, requireBytes } from "./buffer.ts";

const hashes = () => load<typeof import("../hashes.ts")>("hashes");

/** Gives the result, or hands it to the callback if there is one. */
function deliver<Result>(result: Result, callback: Callback | undefined): Result | undefined {
  if (!callback) return result;
  nextTick(callback, null, result);
  return undefined;
}

function randomBytes(size: number, callback?: Callback): Buffer | undefined {
  requireWithin("size", size, 0, 2 ** 31 - 1);
  return deliver(asBuffer(fillRandom(new Uint8Array(size))), callback);
}

/** `offset` and `size` count a typed array's elements. */
function randomFillSync<Target>(target: Target, offset = 0, size?: number): Target {
  const bytes = requireBytes("buf", target);
  const width = (target as { BYTES_PER_ELEMENT?: number }).BYTES_PER_ELEMENT ?? 1;
  const length = bytes.length / width;
  requireWithin("offset", offset, 0, length);
  if (size !== undefined) requireWithin("size", size, 0, length - offset);
  fillRandom(bytes.subarray(offset * width, (size === undefined ? length : offset + size) * width));
  return target;
}

function randomInt(...values: unknown[]): number | undefined {
  const callback = typeof values.at(-1) === "function" ? (values.pop() as Callback) : undefined;
  const [least, bound] = (values[1] === undefined ? [0, values[0]] : values) as number[];
  if (!Number.isSafeInteger(least)) throw invalidType("min", "safe integer", least);
  if (!Number.isSafeInteger(bound)) throw invalidType("max", "safe integer", bound);
  const range = bound - least;
  if (range <= 0 || range >= 2 ** 48) throw outOfRange("max - min", "> 0 && < 2 ** 48", range);
  for (;;) {
    const drawn = randomBytes(6)!.readUIntBE(0, 6);
    if (drawn < 2 ** 48 - (2 ** 48 % range)) return deliver(least + (drawn % range), callback);
  }
}

function timingSafeEqual(first: unknown, second: unknown): boolean {
  const [left, right] = [requireBytes("buf1", first), requireBytes("buf2", second)];
  if (left.length !== right.length)
    throw codedError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  return left.reduce((difference, byte, at) => difference | (byte ^ right[at]), 0) === 0;
}

/** It works at once, and so holds up the program as its synchronous form would. */
function derivation(name: "pbkdf2Sync" | "scryptSync"): Record<string, Callback> {
  const derive = (...values: unknown[]): Buffer => Reflect.apply(hashes()[name], undefined, values);
  function withCallback(...values: unknown[]): void {
    const callback = values.pop();
    requireFunction(callback);
    deliver(derive(...values), callback);
  }
  return { [name]: derive, [name.replace("Sync", "")]: withCallback };
}

function randomFill(target: unknown, ...rest: unknown[]): void {
  const callback = rest.pop();
  requireFunction(callback);
  deliver(randomFillSync(target, ...(rest as number[])), callback);
}

export default {
  ...derivation("pbkdf2Sync"),
  ...derivation("scryptSync"),
  KeyObject,
  createSecretKey,
  createPublicKey: refuseAsymmetricKey,
  createPrivateKey: refuseAsymmetricKey,
  get subtle() {
    return crypto.subtle;
  },
  randomFill,
  createHash: (name: string) => hashes().createHash(name),
  createHmac: (name: string, key: unknown, options?: object) => hashes().createHmac(name, key, options),
  hash: (name: string, data: unknown, encoding: BufferEncoding = "hex") =>
    hashes().createHash(name).update(data).digest(encoding),
  getHashes: (): string[] => Object.keys(hashes().ALGORITHMS),
  timingSafeEqual,
  pseudoRandomBytes: randomBytes,
  webcrypto: crypto,
  getRandomValues: crypto.getRandomValues,
  randomUUID: crypto.randomUUID,
  randomFillSync,
  randomBytes,
  randomInt,
};
