const SLAB_BYTES = 32 * 1024;

let slab = new ArrayBuffer(0);
let used = 0;

/** A copy that may share its buffer with others, since a buffer costs the host more than a small function does. */
export function copyToSlab(bytes: ArrayLike<number>): Uint8Array {
  const { length } = bytes;
  if (length > SLAB_BYTES / 4) return new Uint8Array(bytes);
  if (used + length > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    used = 0;
  }
  const copy = new Uint8Array(slab, used, length);
  used += length;
  copy.set(bytes);
  return copy;
}
