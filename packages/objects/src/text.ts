/** The host's side of strings and numbers. */

import type { MemoryView } from "@flatplane/layout";

/** Up to this length, calling a decoder or an encoder costs more than it saves. */
const SHORT_TEXT = 64;
/** Well within the number of arguments that any host allows. */
const CHUNK = 8192;

/** For each short length, a list of that many arguments. */
const argumentLists: number[][] = [];
/** By width. Latin-1 is read as UTF-8, which is right as long as it is ASCII. */
const decoders: TextDecoder[] = [];
const encoder = new TextEncoder();

/** The text of the characters at an address, with any lone surrogate intact. */
export function readCharacters(view: MemoryView, characters: number, width: number, length: number): string {
  const units = width ? view.units : view.bytes;
  const start = characters >> width;
  if (length <= SHORT_TEXT) {
    argumentLists[length] ??= new Array(length).fill(0);
    const codes = argumentLists[length];
    for (let index = 0; index < length; index++) codes[index] = units[start + index];
    return String.fromCharCode.apply(null, codes);
  }
  const run = units.subarray(start, start + length);
  decoders[width] ??= new TextDecoder(width ? "utf-16le" : "utf-8", { ignoreBOM: true });
  // Browsers do not decode from shared memory.
  const decoded = decoders[width].decode(run.buffer instanceof ArrayBuffer ? run : run.slice());
  if (decoded.length === length && !decoded.includes("\ufffd")) return decoded;
  let text = "";
  for (let from = 0; from < length; from += CHUNK)
    text += Reflect.apply(String.fromCharCode, null, run.subarray(from, from + CHUNK));
  return text;
}

export function writeCharacters(view: MemoryView, characters: number, width: number, text: string): void {
  const units = width ? view.units : view.bytes;
  const start = characters >> width;
  const { length } = text;
  if (width === 0 && length > SHORT_TEXT && units.buffer instanceof ArrayBuffer) {
    const isAscii = encoder.encodeInto(text, view.bytes.subarray(start, start + length)).read === length;
    if (isAscii) return;
  }
  for (let index = 0; index < length; index++) units[start + index] = text.charCodeAt(index);
}

/** The leaves that this package's kernel imports. */
export function numberLeaves(view: MemoryView) {
  return {
    hostRemainder: (dividend: number, divisor: number): number => dividend % divisor,
    hostPower: Math.pow,
    hostFormatNumber(value: number, to: number): number {
      const text = `${value}`;
      writeCharacters(view, to, 0, text);
      return text.length;
    },
    hostParseNumber: (characters: number, width: number, length: number): number =>
      Number(readCharacters(view, characters, width, length)),
  };
}
