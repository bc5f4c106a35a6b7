/** https://w3c.github.io/webcrypto/#subtlecrypto-interface, for digests and for HMAC with a raw key. */

import { load } from "../host.ts";
import { tagClasses } from "../names.ts";
import { DOMException } from "./exception.ts";
import { bytesOf } from "./text.ts";

type Algorithm = string | { name: string; hash?: Algorithm };

const LACKING = "decrypt deriveBits deriveKey encrypt exportKey generateKey unwrapKey wrapKey".split(" ");

const nodeCrypto = () => load<typeof import("../node/crypto.ts")>("node/crypto").default;
const secrets = new WeakMap<CryptoKey, Uint8Array>();

function refuse(what: string): never {
  throw new DOMException(`Flatplane does not have ${what} in crypto.subtle`, "NotSupportedError");
}

function nameOf(algorithm: Algorithm | undefined, known: RegExp): string {
  const name = `${typeof algorithm === "object" ? algorithm.name : algorithm}`.toUpperCase();
  return known.test(name) ? name : refuse(`the algorithm ${name}`);
}

const digestName = (algorithm: Algorithm | undefined): string => nameOf(algorithm, /^SHA-(1|256|384|512)$/);
const toArrayBuffer = (digest: unknown): ArrayBuffer => new Uint8Array(digest as Buffer).buffer;

class CryptoKey {
  readonly type = "secret";

  constructor(
    readonly extractable: boolean,
    readonly algorithm: { name: string; hash: { name: string }; length: number },
    readonly usages: string[],
  ) {}
}

function authenticate(usage: string, algorithm: Algorithm, key: CryptoKey, data: unknown): Buffer {
  nameOf(algorithm, /^HMAC$/);
  if (!key.usages.includes(usage)) throw new DOMException(`Unable to use this key to ${usage}`, "InvalidAccessError");
  return nodeCrypto().createHmac(key.algorithm.hash.name, secrets.get(key)).update(bytesOf(data)).digest() as Buffer;
}

export const subtle = {
  ...Object.fromEntries(LACKING.map((name) => [name, async () => refuse(name)])),

  digest: async (algorithm: Algorithm, data: unknown): Promise<ArrayBuffer> =>
    toArrayBuffer(nodeCrypto().createHash(digestName(algorithm)).update(bytesOf(data)).digest()),

  async importKey(format: string, data: unknown, algorithm: Algorithm, extractable: boolean, usages: string[]) {
    const name = nameOf(algorithm, /^HMAC$/);
    if (format !== "raw") refuse(`the format ${format}`);
    const secret = new Uint8Array(bytesOf(data));
    if (secret.length === 0) throw new DOMException("Zero-length key is not supported", "DataError");
    const { length = 8 * secret.length } = Object(algorithm);
    if (length !== 8 * secret.length) throw new DOMException("Invalid key length", "DataError");
    if (usages.length === 0)
      throw new DOMException("Usages cannot be empty when importing a secret key.", "SyntaxError");
    const hash = { name: digestName(Object(algorithm).hash) };
    const key = new CryptoKey(extractable, { name, hash, length }, [...usages]);
    secrets.set(key, secret);
    return key;
  },

  sign: async (algorithm: Algorithm, key: CryptoKey, data: unknown): Promise<ArrayBuffer> =>
    toArrayBuffer(authenticate("sign", algorithm, key, data)),

  async verify(algorithm: Algorithm, key: CryptoKey, signature: unknown, data: unknown): Promise<boolean> {
    const [given, expected] = [bytesOf(signature), authenticate("verify", algorithm, key, data)];
    return given.length === expected.length && nodeCrypto().timingSafeEqual(given, expected);
  },
};

tagClasses({ CryptoKey });
