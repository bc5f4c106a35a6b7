/** https://fetch.spec.whatwg.org/#body-mixin */

import { load } from "../host.ts";
import { Blob, contentOf } from "./blob.ts";
import type { Headers } from "./headers.ts";
import { joinBytes, TextDecoder } from "./text.ts";

type Chunks = AsyncIterable<Uint8Array>;
type Stream = import("web-streams-polyfill").ReadableStream<Uint8Array>;

const formEncoding = () => load<typeof import("./form-encoding.ts")>("web/form-encoding");

function contentTypeOf(given: unknown): string | undefined {
  if (given instanceof Blob) return given.type;
  if (given instanceof ArrayBuffer || ArrayBuffer.isView(given)) return undefined;
  const isForm = Object(given)[Symbol.toStringTag] === "URLSearchParams";
  return `${isForm ? "application/x-www-form-urlencoded" : "text/plain"};charset=UTF-8`;
}

export class Body {
  readonly headers: Headers;
  /** It becomes a stream only if the program asks for one, since streams are slow to load. */
  #content: Uint8Array | Chunks | null = null;
  #isUsed = false;

  constructor(body: unknown, headers: Headers) {
    this.headers = headers;
    if (body === undefined || body === null) return;
    const isForm = Object(body)[Symbol.toStringTag] === "FormData";
    const given = isForm ? formEncoding().toMultipart(body as never) : body;
    const isStream = typeof given === "object" && Symbol.asyncIterator in given;
    this.#content = isStream ? (given as Chunks) : new Uint8Array(contentOf(given));
    const type = isStream ? undefined : contentTypeOf(given);
    if (type && !headers.has("content-type")) headers.set("content-type", type);
  }

  /** For another body to take, leaving this one as it was. */
  static share(body: Body): unknown {
    if (body.bodyUsed) throw new TypeError("Body has already been consumed.");
    if (body.#content === null || body.#content instanceof Uint8Array) return body.#content;
    const [kept, shared] = body.body!.tee();
    body.#content = kept;
    return shared;
  }

  static isEmpty(body: Body): boolean {
    return body.#content === null;
  }

  get body(): Stream | null {
    const content = this.#content;
    if (content === null) return null;
    const { ReadableStream } = load<typeof import("./streams.ts")>("web/streams");
    if (!(content instanceof ReadableStream))
      this.#content = ReadableStream.from(content instanceof Uint8Array ? [content] : content);
    return this.#content as Stream;
  }

  get bodyUsed(): boolean {
    return this.#isUsed || (this.#content as Stream | null)?.locked === true;
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    const content = this.#content;
    if (content === null) return new Uint8Array(0);
    if (this.bodyUsed) throw new TypeError("Body is unusable: Body has already been read");
    this.#isUsed = true;
    const chunks: Uint8Array[] = [];
    for await (const chunk of content instanceof Uint8Array ? [content] : content) chunks.push(contentOf(chunk));
    return joinBytes(chunks);
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  async blob(): Promise<Blob> {
    return new Blob([await this.bytes()], { type: this.headers.get("content-type") ?? "" });
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(await this.bytes());
  }

  async formData(): Promise<object> {
    return formEncoding().parseForm(await this.bytes(), this.headers.get("content-type") ?? "");
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }
}
