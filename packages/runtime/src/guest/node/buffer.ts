/** The `buffer` package, with UTF-8 done by the host, and the encoding and the printing that it lacks. */

import ported from "buffer";
import { codedError, invalidType } from "../errors.ts";
import { defineLazy } from "../globals.ts";
import { bind, load } from "../host.ts";

export const { Buffer } = ported;

const text = bind("text");
const { from, byteLength, isEncoding, prototype } = Buffer;
const { toString: decode, write } = prototype;
const { subarray } = Object.getPrototypeOf(Uint8Array.prototype) as Uint8Array;

const isUtf8 = (encoding: unknown): boolean =>
  encoding === undefined || encoding === "utf8" || encoding === "" || /^utf-?8$/i.test(`${encoding}`);
const isUrlSafe = (encoding: unknown): boolean => encoding === "base64url";
/** The package reads both alphabets as "base64". */
const known = <Given>(encoding: Given) => (isUrlSafe(encoding) ? "base64" : encoding);

/** The same bytes as a Buffer. */
export function asBuffer(bytes: ArrayBufferView): Buffer {
  return Reflect.construct(Uint8Array, [bytes.buffer, bytes.byteOffset, bytes.byteLength], Buffer);
}

function requireEncoding(encoding: unknown): void {
  if (typeof encoding === "string" && !Buffer.isEncoding(encoding)) {
    throw codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${encoding}`);
  }
}

Object.assign(Buffer, {
  isEncoding: (encoding: string): boolean => typeof encoding === "string" && isEncoding(known(encoding)),
  from(value: unknown, encoding?: unknown, length?: number): Buffer {
    if (value === undefined || value === null || typeof value === "number") {
      throw invalidType(
        "first",
        "string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object",
        value,
      );
    }
    if (typeof value !== "string") return Reflect.apply(from, Buffer, [value, encoding, length]);
    if (isUtf8(encoding)) return asBuffer(text.encode(value));
    requireEncoding(encoding);
    return from(value, known(encoding) as BufferEncoding);
  },
  byteLength(value: string, encoding?: BufferEncoding): number {
    return typeof value === "string" && isUtf8(encoding)
      ? text.encodedLength(value)
      : byteLength(value, known(encoding));
  },
});

Object.assign(prototype, {
  toString(this: Buffer, encoding?: BufferEncoding, start?: number, end?: number): string {
    if (isUtf8(encoding)) {
      const isWhole = start === undefined && end === undefined;
      return text.decode(
        isWhole ? this : subarray.call(this, Math.max(start ?? 0, 0), Math.max(end ?? this.length, 0)),
      );
    }
    requireEncoding(encoding);
    const decoded: string = decode.call(this, known(encoding), start, end);
    return isUrlSafe(encoding) ? decoded.replace(/=+$/, "").replaceAll("+", "-").replaceAll("/", "_") : decoded;
  },
  write(this: Buffer, value: string, ...rest: unknown[]): number {
    return write.call(this, value, ...rest.map(known));
  },
  [Symbol.for("nodejs.util.inspect.custom")](this: Buffer): string {
    const shown = this.toString("hex", 0, buffer.INSPECT_MAX_BYTES).replace(/(..)(?!$)/g, "$1 ");
    const more = this.length - buffer.INSPECT_MAX_BYTES;
    return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : ""}>`;
  },
});
prototype.toLocaleString = prototype.toString;

const buffer = {
  Buffer,
  SlowBuffer: Buffer.allocUnsafeSlow,
  INSPECT_MAX_BYTES: 50,
  kMaxLength: ported.kMaxLength,
  constants: { MAX_LENGTH: ported.kMaxLength, MAX_STRING_LENGTH: 2 ** 29 - 24 },
  isUtf8: (bytes: Uint8Array): boolean => Buffer.from(text.decode(bytes)).equals(asBuffer(bytes)),
  isAscii: (bytes: Uint8Array): boolean => bytes.every((byte) => byte < 0x80),
};
for (const [id, name] of [
  ["web/blob", "Blob"],
  ["web/base64", "atob"],
  ["web/base64", "btoa"],
]) {
  defineLazy(buffer, name, () => load<Record<string, unknown>>(id)[name], true);
}

export default buffer;
