const scratch = new DataView(new ArrayBuffer(8));
const utf8 = new TextEncoder();
const NOT_ASCII = /[\u0080-\uffff]/;
const MAX_LEB_BYTES = 5;

/** How many bytes `unsigned` writes for a value. */
export const sizeOfUnsigned = (value: number): number => Math.ceil((32 - Math.clz32(value | 1)) / 7);

/** A growable buffer that writes wasm's encodings of numbers and names. */
export class ByteBuffer {
  length = 0;
  private data: Uint8Array<ArrayBuffer>;

  constructor(capacity = 256) {
    this.data = new Uint8Array(capacity);
  }

  byte(value: number): void {
    if (this.length === this.data.length) this.grow(1);
    this.data[this.length++] = value;
  }

  /** Unsigned LEB128. */
  unsigned(value: number): void {
    if (this.length + MAX_LEB_BYTES > this.data.length) this.grow(MAX_LEB_BYTES);
    let rest = value >>> 0;
    for (; rest > 0x7f; rest >>>= 7) this.data[this.length++] = rest | 0x80;
    this.data[this.length++] = rest;
  }

  /** Signed LEB128 of the value's low 32 bits. */
  signed(value: number): void {
    if (this.length + MAX_LEB_BYTES > this.data.length) this.grow(MAX_LEB_BYTES);
    let rest = value | 0;
    for (; rest < -64 || rest > 63; rest >>= 7) this.data[this.length++] = rest | 0x80;
    this.data[this.length++] = rest & 0x7f;
  }

  signed64(value: bigint): void {
    let rest = BigInt.asIntN(64, value);
    for (; rest < -64n || rest > 63n; rest >>= 7n) this.byte(Number(rest & 0x7fn) | 0x80);
    this.byte(Number(rest & 0x7fn));
  }

  float32(value: number): void {
    scratch.setFloat32(0, value, true);
    for (let at = 0; at < 4; at++) this.byte(scratch.getUint8(at));
  }

  float64(value: number): void {
    scratch.setFloat64(0, value, true);
    for (let at = 0; at < 8; at++) this.byte(scratch.getUint8(at));
  }

  bytes(values: ArrayLike<number>): void {
    if (this.length + values.length > this.data.length) this.grow(values.length);
    this.data.set(values, this.length);
    this.length += values.length;
  }

  /** The bytes, after their count. */
  sized(values: ArrayLike<number>): void {
    this.unsigned(values.length);
    this.bytes(values);
  }

  name(text: string): void {
    // The encoder makes a buffer for each name, which costs far more than a short one's characters do.
    if (NOT_ASCII.test(text)) this.sized(utf8.encode(text));
    else {
      this.unsigned(text.length);
      for (let at = 0; at < text.length; at++) this.byte(text.charCodeAt(at));
    }
  }

  /** What has been written so far, without a copy. */
  view(): Uint8Array<ArrayBuffer> {
    return this.data.subarray(0, this.length);
  }

  private grow(extra: number): void {
    const larger = new Uint8Array(Math.max(this.data.length * 2, this.length + extra));
    larger.set(this.data);
    this.data = larger;
  }
}
