/** Buffer's methods that search, compare, copy and fill. The `buffer` package has an older Node's, byte by byte. */

import { invalidType, invalidValue, outOfRange, requireInteger } from "./errors.ts";

const { indexOf: findByte, lastIndexOf: findLastByte, fill: fillWithByte } = Uint8Array.prototype;

function requireByteArray(name: string, value: unknown, kinds = "an instance of Buffer or Uint8Array"): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw invalidType(name, kinds, value);
}

function holdsAt(bytes: Uint8Array, part: Uint8Array, at: number): boolean {
  for (let index = part.length - 1; index > 0; index--) if (bytes[at + index] !== part[index]) return false;
  return true;
}

function search(bytes: Buffer, value: unknown, start: unknown, encoding: unknown, step: 1 | -1): number {
  if (typeof start === "string") return search(bytes, value, undefined, start, step);
  const find = step > 0 ? findByte : findLastByte;
  const given = Number(start);
  const offset = Number.isNaN(given) ? (step > 0 ? 0 : bytes.length) : Math.trunc(given) || 0;
  if (typeof value === "number") return find.call(bytes, value & 0xff, offset);

  const part =
    typeof value === "string"
      ? Buffer.from(value, encoding as BufferEncoding)
      : requireByteArray("value", value, "number or string or an instance of Buffer or Uint8Array");
  const from = offset < 0 ? offset + bytes.length : offset;
  if (part.length === 0) return Math.min(Math.max(from, 0), bytes.length);
  const unit = /^(ucs-?2|utf-?16le)$/i.test(`${encoding}`) ? 2 : 1;
  const last = bytes.length - part.length;
  for (let at = step > 0 ? Math.max(from, 0) : Math.min(from, last); at >= 0; at += step) {
    at = find.call(bytes, part[0], at);
    if (at < 0 || at > last) break;
    if (at % unit === 0 && holdsAt(bytes, part, at)) return at;
  }
  return -1;
}

/** `copy` takes any value for a position. */
function positionOf(name: string, value: unknown, most = Infinity): number {
  const position = Math.floor(Number(value)) || 0;
  if (position < 0 || position > most) throw outOfRange(name, most < Infinity ? `>= 0 && <= ${most}` : ">= 0", value);
  return position;
}

export const rangeMethods = {
  indexOf(this: Buffer, value: unknown, start?: unknown, encoding?: unknown): number {
    return search(this, value, start, encoding, 1);
  },
  lastIndexOf(this: Buffer, value: unknown, start?: unknown, encoding?: unknown): number {
    return search(this, value, start, encoding, -1);
  },

  compare(this: Buffer, given: unknown, targetStart = 0, targetEnd?: number, start = 0, end = this.length): number {
    const target = requireByteArray("target", given);
    return Buffer.compare(
      this.subarray(requireInteger("sourceStart", start), requireInteger("sourceEnd", end, 0, this.length)),
      target.subarray(
        requireInteger("targetStart", targetStart),
        requireInteger("targetEnd", targetEnd ?? target.length, 0, target.length),
      ),
    );
  },

  copy(this: Buffer, given: unknown, targetStart?: number, sourceStart?: number, sourceEnd = this.length): number {
    const target = requireByteArray("target", given);
    const to = positionOf("targetStart", targetStart);
    const from = positionOf("sourceStart", sourceStart, this.length);
    const count = Math.min(Math.min(positionOf("sourceEnd", sourceEnd), this.length) - from, target.length - to);
    if (count <= 0) return 0;
    target.set(count === this.length ? this : new Uint8Array(this.buffer, this.byteOffset + from, count), to);
    return count;
  },

  fill(this: Buffer, value: unknown, offset?: unknown, limit?: unknown, encoding?: unknown): Buffer {
    if (typeof offset === "string") return this.fill(value as string, 0, this.length, offset as BufferEncoding);
    if (typeof limit === "string")
      return this.fill(value as string, offset as number, this.length, limit as BufferEncoding);
    const start = offset === undefined ? 0 : requireInteger("offset", offset);
    const end =
      offset === undefined || limit === undefined ? this.length : requireInteger("end", limit, 0, this.length);
    if (start >= end) return this;
    const pattern = typeof value === "string" && value !== "" ? Buffer.from(value, encoding as BufferEncoding) : value;
    if (!(pattern instanceof Uint8Array)) return fillWithByte.call(this, pattern as number, start, end) as Buffer;
    if (pattern.length === 0) throw invalidValue("value", value);
    const part = this.subarray(start, end);
    part.set(pattern.subarray(0, part.length));
    for (let filled = pattern.length; filled < part.length; filled *= 2) part.copyWithin(filled, 0, filled);
    return this;
  },
};
