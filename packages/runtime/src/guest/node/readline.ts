/** Lines and questions. A terminal stays in its own line mode, so there are no key events, history or completion. */

import EventEmitter, { on } from "node:events";
import type { Readable } from "node:stream";
import { codedError } from "../errors.ts";
import { defineLazy } from "../globals.ts";
import { load } from "../host.ts";
import { WriteStream } from "../process/stdio.ts";
import { TextDecoder } from "../web/text.ts";

interface Output {
  write(text: string): unknown;
}

export interface Options {
  input: Readable;
  output?: Output;
  prompt?: string;
}

const READ_AHEAD_LINES = 1024;

export class Interface extends EventEmitter {
  readonly input: Readable;
  readonly output: Output | undefined;
  readonly terminal = false;
  closed = false;
  #prompt: string;
  #partial = "";
  #afterReturn = false;
  #answer: ((line: string) => void) | undefined;
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(first: Options | Readable, second?: Output) {
    super();
    const { input, output, prompt = "> " }: Options = "input" in first ? first : { input: first, output: second };
    this.input = input;
    this.output = output;
    this.#prompt = prompt;
    input.on("data", this.#onData).on("end", this.#onEnd).on("error", this.#onError).resume();
  }

  getPrompt(): string {
    return this.#prompt;
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  prompt(): void {
    this.resume().output?.write(this.#prompt);
  }

  question(query: string, ...rest: unknown[]): unknown {
    if (this.closed) throw codedError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
    this.#answer = rest.at(-1) as (line: string) => void;
    this.resume().output?.write(query);
    return undefined;
  }

  write(text: string): void {
    this.#onData(text);
  }

  pause(): this {
    this.input.pause();
    return this;
  }

  resume(): this {
    if (!this.closed) this.input.resume();
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.input.pause().off("data", this.#onData).off("end", this.#onEnd).off("error", this.#onError);
    this.emit("close");
  }

  [Symbol.asyncIterator](): AsyncGenerator<string> {
    let unread = 0;
    const events = on(this, "line", { close: ["close"] } as object);
    this.on("line", () => ++unread > READ_AHEAD_LINES && this.pause());
    return async function* (this: Interface) {
      if (this.closed) return;
      for await (const [line] of events) {
        if (--unread === 0) this.resume();
        yield line;
      }
    }.call(this);
  }

  #takeLine(line: string): void {
    const answer = this.#answer;
    this.#answer = undefined;
    if (answer) answer(line);
    else this.emit("line", line);
  }

  readonly #onData = (chunk: string | Uint8Array): void => {
    let text = typeof chunk === "string" ? chunk : this.#decoder.decode(chunk, { stream: true });
    if (this.#afterReturn && text[0] === "\n") text = text.slice(1);
    this.#afterReturn = text.endsWith("\r");
    const lines = text.includes("\r") ? text.split(/\r\n|\n|\r/) : text.split("\n");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop()!;
    for (const line of lines) this.#takeLine(line);
  };

  readonly #onEnd = (): void => {
    if (this.#partial !== "") this.emit("line", this.#partial);
    this.close();
  };

  readonly #onError = (error: Error): void => void this.emit("error", error);
}

const readline: Record<string, unknown> = {
  Interface,
  createInterface: (options: Options | Readable, output?: Output) => new Interface(options, output),
};
for (const name of ["cursorTo", "moveCursor", "clearLine", "clearScreenDown"] as const) {
  readline[name] = (output: Output, ...values: unknown[]) => Reflect.apply(WriteStream.prototype[name], output, values);
}
defineLazy(readline, "promises", () => load<{ default: unknown }>("node/readline/promises").default, true);

export default readline;
