/** The host's side of strings and numbers. */

import type { MemoryView } from "@flatplane/layout";

const SHORT_TEXT = 12;
/** Well within the number of arguments that any host allows. */
const CHUNK = 8192;

/** The text of the characters at an address, with any lone surrogate intact. */
export function readCharacters(view: MemoryView, characters: number, width: number, length: number): string {
  const units = width ? view.units : view.bytes;
  const start = characters >> width;
  let text = "";
  if (length <= SHORT_TEXT) {
    for (let index = start; index < start + length; index++) text += String.fromCharCode(units[index]);
    return text;
  }
  for (let from = start; from < start + length; from += CHUNK) {
    text += Reflect.apply(String.fromCharCode, null, units.subarray(from, Math.min(from + CHUNK, start + length)));
  }
  return text;
}

export function writeCharacters(view: MemoryView, characters: number, width: number, text: string): void {
  const units = width ? view.units : view.bytes;
  const start = characters >> width;
  for (let index = 0; index < text.length; index++) units[start + index] = text.charCodeAt(index);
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
