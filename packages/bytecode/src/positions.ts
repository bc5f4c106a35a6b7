/**
 * The table that maps bytecode to source text. An entry covers the code from its offset to that of the next, and is
 * a run of variable-length integers: the step in the code (doubled, plus one if there is a culprit), the signed step
 * in the source, then the culprit's signed distance from that place and its length.
 */

import { copyToSlab } from "./slab.ts";

export interface SourcePosition {
  /** The offset in the source that a stack trace reports. */
  readonly position: number;
  /** The expression to name in an error, such as the callee of a call. Empty, at `position`, if there is none. */
  readonly start: number;
  readonly end: number;
}

const NO_POSITIONS = new Uint8Array(0);

/** Moves the sign to the lowest bit. */
function zigzag(value: number): number {
  return ((value << 1) ^ (value >> 31)) >>> 0;
}

export class PositionWriter {
  private readonly bytes: number[] = [];
  private offset = 0;
  private position = 0;

  /** Offsets must not fall. Without a culprit, `end` is zero. */
  add(offset: number, position: number, start: number, end: number): void {
    const step = (offset - this.offset) * 2 + (end > 0 ? 1 : 0);
    const distance = zigzag(position - this.position);
    if (step < 0x80 && distance < 0x80) this.bytes.push(step, distance);
    else {
      this.write(step);
      this.write(distance);
    }
    this.offset = offset;
    this.position = position;
    if (end === 0) return;
    this.write(zigzag(position - start));
    this.write(end - start);
  }

  finish(): Uint8Array {
    return this.bytes.length === 0 ? NO_POSITIONS : copyToSlab(this.bytes);
  }

  private write(value: number): void {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.bytes.push((rest & 0x7f) | 0x80);
    this.bytes.push(rest);
  }
}

/** The place of the instruction that holds the byte at `offset`; undefined for code without positions. */
export function findPosition(positions: Uint8Array, offset: number): SourcePosition | undefined {
  return positionCursor(positions)(offset);
}

/** As `findPosition`, for offsets that never fall. It reads the table once in all. */
export function positionCursor(positions: Uint8Array): (offset: number) => SourcePosition | undefined {
  if (positions.length === 0) return () => undefined;
  let cursor = 0;
  const read = (): number => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = positions[cursor++] as number;
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
  };
  const readSigned = (): number => {
    const value = read();
    return (value >>> 1) ^ -(value & 1);
  };

  let codeOffset = 0;
  let position = 0;
  let start = 0;
  let end = 0;
  return (offset) => {
    while (cursor < positions.length) {
      const entry = cursor;
      const step = read();
      if (codeOffset + (step >>> 1) > offset && entry > 0) {
        cursor = entry;
        break;
      }
      codeOffset += step >>> 1;
      position += readSigned();
      start = step & 1 ? position - readSigned() : position;
      end = step & 1 ? start + read() : position;
    }
    return { position, start, end };
  };
}
