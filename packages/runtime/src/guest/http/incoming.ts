import { Readable } from "node:stream";
import { codedError } from "../errors.ts";
import { asBuffer } from "../node/buffer.ts";
import type { Callback } from "../tasks.ts";
import { type Exchange, host } from "./exchange.ts";

type Headers = Record<string, string | string[]>;

/** Of these, Node keeps the first and drops any repeat. */
const SINGLE = new Set(
  `age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since last-modified
  location max-forwards proxy-authorization referer retry-after server user-agent`.split(/\s+/),
);

function collectHeaders(raw: string[]): Headers {
  const headers: Headers = {};
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index].toLowerCase();
    const value = raw[index + 1];
    const earlier = Object.hasOwn(headers, name) ? headers[name] : undefined;
    if (name === "set-cookie") headers[name] = [...(earlier ?? []), value];
    else if (earlier === undefined) headers[name] = value;
    else if (!SINGLE.has(name)) headers[name] = earlier + (name === "cookie" ? "; " : ", ") + value;
  }
  return headers;
}

export class IncomingMessage extends Readable {
  method: string | null = null;
  url = "";
  statusCode: number | null = null;
  statusMessage: string | null = null;
  httpVersion = "1.1";
  /** Whether the whole body has come from the host. */
  complete = false;
  aborted = false;
  _exchange: Exchange;
  /** Names and values on lines in turn, which are split only if the program asks for them. */
  _headerLines = "";
  _rawHeaders: string[] | undefined = undefined;
  _headers: Headers | undefined = undefined;
  declare _rawTrailers?: string[];

  constructor(exchange: Exchange) {
    super();
    this._exchange = exchange;
  }

  get rawHeaders(): string[] {
    this._rawHeaders ??= this._headerLines === "" ? [] : this._headerLines.split("\n");
    return this._rawHeaders;
  }

  get headers(): Headers {
    this._headers ??= collectHeaders(this.rawHeaders);
    return this._headers;
  }

  set headers(headers) {
    this._headers = headers;
  }

  get headersDistinct(): Record<string, string[]> {
    const distinct: Record<string, string[]> = Object.create(null);
    for (let at = 0, raw = this.rawHeaders; at < raw.length; at += 2) {
      const name = raw[at].toLowerCase();
      distinct[name] = [...(distinct[name] ?? []), raw[at + 1]];
    }
    return distinct;
  }

  get rawTrailers(): string[] {
    return this._rawTrailers ?? [];
  }

  get trailers(): Headers {
    return collectHeaders(this.rawTrailers);
  }

  get httpVersionMajor(): number {
    return Number(this.httpVersion[0]);
  }

  get httpVersionMinor(): number {
    return Number(this.httpVersion[2]);
  }

  get socket() {
    return this._exchange.socket;
  }

  get connection() {
    return this._exchange.socket;
  }

  setTimeout(delay: number, callback?: Callback): this {
    this._exchange.outgoing!.setTimeout(delay);
    return callback ? this.once("timeout", callback) : this;
  }

  override _read(): void {
    if (this.complete) this.push(null);
    else host.read(this._exchange.handle);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!this.complete) {
      this.aborted = true;
      this.emit("aborted");
      this._exchange.outgoing!.destroy();
    }
    // As in Node, a peer that goes away is an error only to a program that listens for one.
    done(this.listenerCount("error") > 0 ? error : null);
  }

  _onData(bytes: Uint8Array | null): void {
    if (!bytes) {
      this.complete = true;
      this._exchange.releaseIfDone();
    }
    this.push(bytes && asBuffer(bytes));
  }

  _onAborted(): void {
    if (!this.complete || this.method !== null) this.destroy(codedError(Error, "ECONNRESET", "aborted"));
  }
}
