import { codedError } from "./errors.ts";
import { Buffer, requireBytes } from "./node/buffer.ts";

/** Only a secret key can be made. */
export class KeyObject {
  readonly #bytes: Buffer;

  constructor(bytes: Uint8Array) {
    this.#bytes = Buffer.from(bytes);
  }

  get type(): string {
    return "secret";
  }

  get symmetricKeySize(): number {
    return this.#bytes.length;
  }

  export({ format = "buffer" } = {}): Buffer | object {
    return format === "jwk" ? { kty: "oct", k: this.#bytes.toString("base64url") } : Buffer.from(this.#bytes);
  }
}

/** The bytes of what Node takes as a key, a password or a salt. */
export function secretOf(name: string, given: unknown, encoding?: BufferEncoding): Uint8Array {
  if (given instanceof KeyObject) return given.export() as Buffer;
  return typeof given === "string" ? Buffer.from(given, encoding) : requireBytes(name, given);
}

/**
 * Packages try a key as a public or private one, and take it for a secret if that fails. A public key that passed as
 * a secret would let anyone sign with it, so here that is refused too.
 */
export function createSecretKey(key: unknown, encoding?: BufferEncoding): KeyObject {
  const bytes = secretOf("key", key, encoding);
  if (Buffer.from(bytes).includes("-----BEGIN ")) refuseAsymmetricKey();
  return new KeyObject(bytes);
}

export function refuseAsymmetricKey(): never {
  throw codedError(Error, "ENOSYS", "Flatplane does not have public and private keys");
}
