/** https://encoding.spec.whatwg.org/ */

import { codedError, invalidType } from "../errors.ts";
import { bind } from "../host.ts";
import { tagClasses } from "../names.ts";
import { decodeIfPlain, encode, encodeInto } from "../utf8.ts";

const host = bind("text");
const NO_BYTES = new Uint8Array(0);

export function bytesOf(source: unknown, name = "input"): Uint8Array {
  if (source instanceof Uint8Array) return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer || source instanceof SharedArrayBuffer) return new Uint8Array(source);
  throw invalidType(name, "ArrayBuffer or ArrayBufferView", source);
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** How many of the last bytes begin a character that the next chunk ends. */
function unfinishedLength(bytes: Uint8Array, encoding: string): number {
  const { length } = bytes;
  if (encoding.startsWith("utf-16")) {
    const odd = length & 1;
    const high = bytes[length - odd - (encoding === "utf-16le" ? 1 : 2)];
    return (high & 0xfc) === 0xd8 ? odd + 2 : odd;
  }
  for (let back = 1; encoding === "utf-8" && back <= 3 && back <= length; back++) {
    const byte = bytes[length - back];
    if (byte < 0x80) break;
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? back : 0;
  }
  return 0;
}

export class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(text: unknown = ""): Uint8Array {
    return encode(`${text}`);
  }

  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    return encodeInto(`${text}`, target);
  }
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #held = NO_BYTES;
  #hasBegun = false;

  constructor(label = "utf-8", options?: { fatal?: boolean; ignoreBOM?: boolean }) {
    const encoding = label === "utf-8" ? label : host.encodingOf(`${label}`);
    if (!encoding)
      throw codedError(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${label}" encoding is not supported`);
    this.encoding = encoding;
    this.fatal = Boolean(options?.fatal);
    this.ignoreBOM = Boolean(options?.ignoreBOM);
  }

  decode(input: unknown = NO_BYTES, options?: { stream?: boolean }): string {
    const { encoding } = this;
    const streams = Boolean(options?.stream);
    if (streams && /^(gb|big5|euc|shift|iso-2022)/.test(encoding)) {
      throw codedError(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `"${encoding}" can only be decoded whole`);
    }
    const bytes = this.#held.length > 0 ? joinBytes([this.#held, bytesOf(input)]) : bytesOf(input);
    const end = bytes.length - (streams ? unfinishedLength(bytes, encoding) : 0);
    const keepsMark = this.ignoreBOM || this.#hasBegun;
    const whole = end === bytes.length ? bytes : bytes.subarray(0, end);
    this.#held = end === bytes.length ? NO_BYTES : new Uint8Array(bytes.subarray(end));
    this.#hasBegun = streams && (this.#hasBegun || end > 0);
    return (
      (encoding === "utf-8" ? decodeIfPlain(whole) : undefined) ?? host.decodeAs(whole, encoding, this.fatal, keepsMark)
    );
  }
}

tagClasses({ TextDecoder, TextEncoder });
