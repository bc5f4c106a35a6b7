/** UTF-8 is the host's work, but for short ASCII text, which takes less time here than a call of the host does. */

import { bind } from "./host.ts";

const SHORT = 256;

const host = bind("text");
const { fromCharCode } = String;
const { apply } = Reflect;

function isShortAscii(text: string): boolean {
  if (text.length > SHORT) return false;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 0x7f) return false;
  return true;
}

/** Puts the low byte of each code unit in `bytes`. */
export function copyUnits<Bytes extends Uint8Array>(text: string, bytes: Bytes): Bytes {
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function encode(text: string): Uint8Array {
  return isShortAscii(text) ? copyUnits(text, new Uint8Array(text.length)) : host.encode(text);
}

export function encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
  if (text.length > target.length || !isShortAscii(text)) return host.encodeInto(text, target);
  copyUnits(text, target);
  return { read: text.length, written: text.length };
}

export function encodedLength(text: string): number {
  return isShortAscii(text) ? text.length : host.encodedLength(text);
}

/** Undefined unless they are few, and all ASCII. */
export function decodeIfPlain(bytes: Uint8Array): string | undefined {
  if (bytes.length > SHORT) return undefined;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] > 0x7f) return undefined;
  return apply(fromCharCode, undefined, bytes);
}

export const decode = (bytes: Uint8Array): string => decodeIfPlain(bytes) ?? host.decode(bytes);
