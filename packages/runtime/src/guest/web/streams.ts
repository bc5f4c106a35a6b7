import { TransformStream } from "web-streams-polyfill";
import { tagClasses } from "../names.ts";
import { TextDecoder, TextEncoder } from "./text.ts";

export * from "web-streams-polyfill";

export class TextEncoderStream extends TransformStream<string, Uint8Array> {
  readonly encoding = "utf-8";

  constructor() {
    const encoder = new TextEncoder();
    let held = "";
    super({
      transform(chunk, output) {
        const text = held + chunk;
        // The first half of a surrogate pair waits for the second.
        held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
        if (text.length > held.length) output.enqueue(encoder.encode(text.slice(0, text.length - held.length)));
      },
      flush: (output) => void (held && output.enqueue(encoder.encode(held))),
    });
  }
}

export class TextDecoderStream extends TransformStream<Uint8Array, string> {
  readonly encoding: string;

  constructor(...values: ConstructorParameters<typeof TextDecoder>) {
    const decoder = new TextDecoder(...values);
    const pass = (text: string, output: { enqueue(text: string): void }): void => void (text && output.enqueue(text));
    super({
      transform: (chunk, output) => pass(decoder.decode(chunk, { stream: true }), output),
      flush: (output) => pass(decoder.decode(), output),
    });
    this.encoding = decoder.encoding;
  }
}

tagClasses({ TextDecoderStream, TextEncoderStream });
