import { Transform } from "node:stream";
import { hmac } from "@noble/hashes/hmac.js";
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { scrypt } from "@noble/hashes/scrypt.js";
import { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import { codedError, invalidType } from "./errors.ts";
import { asBuffer, Buffer } from "./node/buffer.ts";
import { secretOf } from "./secret-keys.ts";

interface State {
  update(bytes: Uint8Array): unknown;
  digest(): Uint8Array;
  clone(): State;
}

export const ALGORITHMS = { md5, sha1, sha224, sha256, sha384, sha512 };

function algorithmOf(name: string) {
  const key = `${name}`.toLowerCase().replace("-", "");
  if (Object.hasOwn(ALGORITHMS, key)) return ALGORITHMS[key as keyof typeof ALGORITHMS];
  throw codedError(Error, "ERR_CRYPTO_INVALID_DIGEST", `Flatplane does not have the digest ${name}`);
}

function toBytes(data: unknown, encoding?: BufferEncoding): Uint8Array {
  if (typeof data === "string") return Buffer.from(data, encoding);
  if (ArrayBuffer.isView(data)) return asBuffer(data);
  throw invalidType("data", "string or an instance of Buffer, TypedArray, or DataView", data);
}

class Hash extends Transform {
  #state: State | undefined;

  constructor(state: State) {
    super();
    this.#state = state;
  }

  update(data: unknown, encoding?: BufferEncoding): this {
    this.#open().update(toBytes(data, encoding));
    return this;
  }

  digest(encoding?: BufferEncoding | "buffer"): Buffer | string {
    const bytes = asBuffer(this.#open().digest());
    this.#state = undefined;
    return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
  }

  copy(): Hash {
    return new Hash(this.#open().clone());
  }

  override _transform(chunk: Buffer, _: string, done: () => void): void {
    this.update(chunk);
    done();
  }

  override _flush(done: (error: null, last: unknown) => void): void {
    done(null, asBuffer(this.#open().clone().digest()));
  }

  #open(): State {
    if (this.#state) return this.#state;
    throw codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
  }
}

export const createHash = (name: string): Hash => new Hash(algorithmOf(name).create());
export const createHmac = (name: string, key: unknown, options?: { encoding?: BufferEncoding }): Hash =>
  new Hash(hmac.create(algorithmOf(name), secretOf("key", key, options?.encoding)));

export function pbkdf2Sync(password: unknown, salt: unknown, iterations: number, length: number, name: string): Buffer {
  const options = { c: iterations, dkLen: length };
  return asBuffer(pbkdf2(algorithmOf(name), secretOf("password", password), secretOf("salt", salt), options));
}

export function scryptSync(password: unknown, salt: unknown, length: number, given: Record<string, number> = {}) {
  const {
    N = given.cost ?? 16_384,
    r = given.blockSize ?? 8,
    p = given.parallelization ?? 1,
    maxmem = 2 ** 25,
  } = given;
  return asBuffer(scrypt(secretOf("password", password), secretOf("salt", salt), { N, r, p, maxmem, dkLen: length }));
}
