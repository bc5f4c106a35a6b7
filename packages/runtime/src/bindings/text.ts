import { requireBytes, unlessInvalid } from "../binding.ts";

export function textBinding() {
  const encoder = new TextEncoder();
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return {
    encode: (text: string): Uint8Array => encoder.encode(text),
    encodeInto: (text: string, target: Uint8Array) => encoder.encodeInto(text, target),
    encodedLength: (text: string): number => encoder.encode(text).length,
    decode: (bytes: Uint8Array): string => decoder.decode(requireBytes(bytes)),
    decodeAs: (bytes: Uint8Array, encoding: string, fatal: boolean, ignoreBOM: boolean): string =>
      new TextDecoder(encoding, { fatal, ignoreBOM }).decode(requireBytes(bytes)),
    encodingOf: (label: string) => unlessInvalid(() => new TextDecoder(label).encoding),
    fromBase64: (text: string) => unlessInvalid(() => atob(text)),
    toBase64: (text: string) => unlessInvalid(() => btoa(text)),
  };
}
