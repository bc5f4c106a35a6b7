import { Buffer, requireBytes, requireEncoding } from "./buffer.ts";

const NONE = Buffer.alloc(0);
const ALIASES: Record<string, BufferEncoding> = { ucs2: "utf16le", binary: "latin1" };

interface Decoder {
  encoding: BufferEncoding;
  /** The start of a character that the last chunk cut. */
  held: Buffer;
  write(chunk: unknown): string;
}

function cutUtf8(bytes: Buffer): number {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const leadingOnes = Math.clz32(~bytes[bytes.length - count] << 24);
    if (leadingOnes !== 1) return leadingOnes > count && leadingOnes <= 4 ? count : 0;
  }
  return 0;
}

function cutUtf16(bytes: Buffer): number {
  const odd = bytes.length % 2;
  return (bytes[bytes.length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
}

/** How many bytes at the end must wait for more. */
function cutOf(bytes: Buffer, encoding: BufferEncoding): number {
  if (encoding === "utf8") return cutUtf8(bytes);
  if (encoding === "utf16le") return cutUtf16(bytes);
  return encoding.startsWith("base64") ? bytes.length % 3 : 0;
}

/** No class, since older packages extend it with `StringDecoder.call(this)`. */
function StringDecoder(this: Decoder, encoding?: string): void {
  const given = `${encoding || "utf8"}`;
  requireEncoding(given);
  const name = given.toLowerCase().replace("-", "") as BufferEncoding;
  this.encoding = ALIASES[name] ?? name;
  Object.defineProperty(this, "held", { value: NONE, writable: true });
}

Object.assign(StringDecoder.prototype, {
  write(this: Decoder, chunk: unknown): string {
    if (typeof chunk === "string") return chunk;
    const added = chunk instanceof Buffer ? chunk : requireBytes("buf", chunk);
    const bytes = this.held === NONE ? added : Buffer.concat([this.held, added]);
    const whole = bytes.length - cutOf(bytes, this.encoding);
    this.held = whole === bytes.length ? NONE : Buffer.from(bytes.subarray(whole));
    return this.held === NONE ? bytes.toString(this.encoding) : bytes.toString(this.encoding, 0, whole);
  },
  end(this: Decoder, chunk?: unknown): string {
    const text = (chunk === undefined ? "" : this.write(chunk)) + this.held.toString(this.encoding);
    this.held = NONE;
    return text;
  },
});

export default { StringDecoder };
