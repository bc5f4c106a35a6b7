/** Uint8Array's base64 and hexadecimal methods. https://tc39.es/ecma262/#sec-uint8array */

import { Type } from "@flatplane/layout";
import { hasType, kernel } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { describe, describeQuoted, incompatibleReceiver, syntaxError, typeError } from "../operations/errors.ts";
import { optionOf } from "../operations/options.ts";
import { Uint8ArrayPrototype } from "./constructors.ts";
import { copyTypedArray, createTypedArray, kindOf, ValidateTypedArray } from "./operations.ts";

/** Gives `[read, written]`, with -1 read on an error. */
type Decoder = (view: unknown) => number[];

function requireBytes(value: unknown, method: string): void {
  if (!hasType(value, Type.Uint8Array)) throw incompatibleReceiver(`Uint8Array.prototype.${method}`, value);
}

function requireText(text: unknown): asserts text is string {
  if (typeof text !== "string") throw typeError(`${describe(text)} is not a string`);
}

function usesUrlAlphabet(options: unknown): boolean {
  const alphabet = optionOf(options, "alphabet");
  if (alphabet === undefined || alphabet === "base64" || alphabet === "base64url") return alphabet === "base64url";
  throw typeError(`Invalid alphabet: ${describeQuoted(alphabet)}`);
}

function base64Decoder(text: unknown, options: unknown): Decoder {
  requireText(text);
  const forUrl = usesUrlAlphabet(options);
  const handling = optionOf(options, "lastChunkHandling");
  const isStrict = handling === "strict";
  const stopsEarly = handling === "stop-before-partial";
  if (handling !== undefined && handling !== "loose" && !isStrict && !stopsEarly) {
    throw typeError(`Invalid lastChunkHandling: ${describeQuoted(handling)}`);
  }
  return (view) => kernel.decodeBase64(view, text, forUrl, isStrict, stopsEarly);
}

function hexDecoder(text: unknown): Decoder {
  requireText(text);
  return (view) => kernel.decodeHex(view, text);
}

function decodeInto(view: unknown, decode: Decoder, encoding: string): { read: number; written: number } {
  ValidateTypedArray(view, `Uint8Array.prototype.setFrom${encoding}`);
  const progress = decode(view);
  if (progress[0] < 0) throw syntaxError(`The text is not valid ${encoding}`);
  return { read: progress[0], written: progress[1] };
}

function decodeNew(decode: Decoder, room: number, encoding: string): unknown {
  const view = createTypedArray(Type.Uint8Array, room);
  const { written } = decodeInto(view, decode, encoding);
  return written === room ? view : copyTypedArray(view, written);
}

function fromBase64(text: string, options: unknown = undefined): unknown {
  return decodeNew(base64Decoder(text, options), (text.length >> 2) * 3 + 3, "Base64");
}

function fromHex(text: string): unknown {
  return decodeNew(hexDecoder(text), text.length >> 1, "Hex");
}

function setFromBase64(this: unknown, text: unknown, options: unknown = undefined): unknown {
  requireBytes(this, "setFromBase64");
  return decodeInto(this, base64Decoder(text, options), "Base64");
}

function setFromHex(this: unknown, text: unknown): unknown {
  requireBytes(this, "setFromHex");
  return decodeInto(this, hexDecoder(text), "Hex");
}

function toBase64(this: unknown, options: unknown = undefined): string {
  requireBytes(this, "toBase64");
  const forUrl = usesUrlAlphabet(options);
  const pads = !optionOf(options, "omitPadding");
  ValidateTypedArray(this, "Uint8Array.prototype.toBase64");
  return kernel.encodeBase64(this, forUrl, pads);
}

function toHex(this: unknown): string {
  requireBytes(this, "toHex");
  ValidateTypedArray(this, "Uint8Array.prototype.toHex");
  return kernel.encodeHex(this);
}

defineMethods(kindOf(Type.Uint8Array).maker, { fromBase64, fromHex });
defineMethods(Uint8ArrayPrototype, { setFromBase64, setFromHex, toBase64, toHex });
