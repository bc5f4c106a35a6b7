/** The `buffer` package, with the commonest encodings done by the host or the engine, and the printing that it lacks. */

import ported from "buffer";
import { rangeMethods } from "../byte-ranges.ts";
import { codedError, invalidType, requireInteger } from "../errors.ts";
import { defineLazy } from "../globals.ts";
import { engine, load } from "../host.ts";
import { restoreNames } from "../names.ts";
import * as text from "../utf8.ts";

export const { Buffer } = ported;

const { from, byteLength, isEncoding, prototype } = Buffer;
const { toString: decode, write } = prototype;

const isUtf8 = (encoding: unknown): boolean =>
  encoding === undefined || encoding === "utf8" || encoding === "" || /^utf-?8$/i.test(`${encoding}`);
/** The package reads both alphabets as "base64". */
const known = <Given>(encoding: Given) =>
  typeof encoding === "string" && encoding.toLowerCase() === "base64url" ? "base64" : encoding;

/** The same bytes as a Buffer. */
export function asBuffer(bytes: ArrayBufferView): Buffer {
  return Reflect.construct(Uint8Array, [bytes.buffer, bytes.byteOffset, bytes.byteLength], Buffer);
}

/** As `asBuffer`, for an argument that may be a view, an ArrayBuffer, or a mistake. */
export function requireBytes(name: string, given: unknown): Buffer {
  if (ArrayBuffer.isView(given)) return asBuffer(given);
  if (engine.typeName(given).endsWith("ArrayBuffer")) return asBuffer(new Uint8Array(given as ArrayBuffer));
  throw invalidType(name, "an instance of ArrayBuffer, Buffer, TypedArray, or DataView", given);
}

/** As `subarray`, without the way round through the package's constructor. */
function view(bytes: Uint8Array, start = 0, end = bytes.length): Buffer {
  const { length } = bytes;
  const place = (index: number): number => {
    const whole = Math.trunc(index) || 0;
    return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
  };
  const from = place(start);
  return Reflect.construct(Uint8Array, [bytes.buffer, bytes.byteOffset + from, Math.max(place(end) - from, 0)], Buffer);
}

type Encodable = Uint8Array & { toHex(): string; toBase64(options: object): string };
const Bytes = Uint8Array as unknown as { fromHex(text: string): Uint8Array; fromBase64(text: string): Uint8Array };

/** Gives undefined unless the text is well formed: the package reads the rest, as leniently as Node does. */
function decodeStrictly(value: string, encoding: unknown): Uint8Array | undefined {
  try {
    return encoding === "hex" ? Bytes.fromHex(value) : encoding === "base64" ? Bytes.fromBase64(value) : undefined;
  } catch {
    return undefined;
  }
}

function decodeLatin1(bytes: Uint8Array): string {
  let decoded = "";
  for (let at = 0; at < bytes.length; at += 4096)
    decoded += Reflect.apply(String.fromCharCode, undefined, view(bytes, at, at + 4096));
  return decoded;
}

export function requireEncoding(encoding: unknown): void {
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
    if (encoding === "latin1" || encoding === "binary") return text.copyUnits(value, Buffer.alloc(value.length));
    const bytes = decodeStrictly(value, encoding);
    return bytes ? asBuffer(bytes) : from(value, known(encoding) as BufferEncoding);
  },
  copyBytesFrom: (items: Uint8Array, offset = 0, length = items.length): Buffer =>
    Buffer.from(asBuffer(items.subarray(requireInteger("offset", offset), offset + requireInteger("length", length)))),
  of: (...bytes: number[]): Buffer => Buffer.from(bytes),

  byteLength(value: string, encoding?: BufferEncoding): number {
    return typeof value === "string" && isUtf8(encoding)
      ? text.encodedLength(value)
      : byteLength(value, known(encoding));
  },
});

Object.assign(prototype, rangeMethods, {
  toString(this: Buffer, encoding?: BufferEncoding, start?: number, end?: number): string {
    const isWhole = start === undefined && end === undefined;
    const bytes = isWhole ? this : view(this, Math.max(start ?? 0, 0), Math.max(end ?? this.length, 0));
    if (isUtf8(encoding)) return text.decode(bytes);
    requireEncoding(encoding);
    const name = `${encoding}`.toLowerCase();
    if (name === "hex") return (bytes as Uint8Array as Encodable).toHex();
    if (name.startsWith("base64"))
      return (bytes as Uint8Array as Encodable).toBase64({ alphabet: name, omitPadding: name !== "base64" });
    return name === "latin1" || name === "binary" ? decodeLatin1(bytes) : decode.call(bytes, name);
  },
  subarray(this: Buffer, start?: number, end?: number): Buffer {
    return view(this, start, end);
  },
  slice(this: Buffer, start?: number, end?: number): Buffer {
    return view(this, start, end);
  },
  write(this: Buffer, value: string, ...rest: unknown[]): number {
    if (typeof value !== "string") throw invalidType("string", "string", value);
    const encoding = rest.find((each) => typeof each === "string");
    const [offset = 0, length = this.length] = rest.filter((each) => typeof each !== "string") as number[];
    const start = requireInteger("offset", offset, 0, this.length);
    const room = view(this, start, start + requireInteger("length", length, 0, this.length));
    if (isUtf8(encoding)) return text.encodeInto(value, room).written;
    requireEncoding(encoding);
    return room.length === 0 ? 0 : write.call(room, value, known(encoding));
  },
  [Symbol.for("nodejs.util.inspect.custom")](this: Buffer): string {
    const shown = this.toString("hex", 0, buffer.INSPECT_MAX_BYTES).replace(/(..)(?!$)/g, "$1 ");
    const more = this.length - buffer.INSPECT_MAX_BYTES;
    return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : ""}>`;
  },
});
// Node's own steps of `toString` and `write`, which parsers call to save time.
for (const encoding of ["ascii", "base64", "base64url", "hex", "latin1", "ucs2", "utf8"] as const) {
  prototype[`${encoding}Slice`] = function slice(this: Buffer, start?: number, end?: number): string {
    return this.toString(encoding, start, end);
  };
  prototype[`${encoding}Write`] = function put(this: Buffer, value: string, offset = 0, length = this.length - offset) {
    return this.write(value, offset, Math.min(length, this.length), encoding);
  };
}
restoreNames({ Buffer });
prototype.toLocaleString = prototype.toString;
for (const name of ["readBigUInt64LE", "readBigUInt64BE", "writeBigUInt64LE", "writeBigUInt64BE"])
  prototype[name.replace("UI", "Ui")] = prototype[name];

const buffer = {
  Buffer,
  SlowBuffer: Buffer.allocUnsafeSlow,
  INSPECT_MAX_BYTES: 50,
  kMaxLength: ported.kMaxLength,
  constants: { MAX_LENGTH: ported.kMaxLength, MAX_STRING_LENGTH: 2 ** 29 - 24 },
  isUtf8(input: unknown): boolean {
    const bytes = requireBytes("input", input);
    return Buffer.from(text.decode(bytes)).equals(bytes);
  },
  isAscii: (input: unknown): boolean => requireBytes("input", input).every((byte) => byte < 0x80),
};
for (const [id, name] of [
  ["web/blob", "Blob"],
  ["web/blob", "File"],
  ["web/base64", "atob"],
  ["web/base64", "btoa"],
]) {
  defineLazy(buffer, name, () => load<Record<string, unknown>>(id)[name], true);
}

export default buffer;
