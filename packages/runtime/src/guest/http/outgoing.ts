import { Stream } from "node:stream";
import { codedError, invalidType } from "../errors.ts";
import { Buffer } from "../node/buffer.ts";
import { type Callback, nextTick } from "../tasks.ts";
import { type Exchange, host } from "./exchange.ts";
import { isHeaderValue, isToken } from "./syntax.ts";

export type HeaderValue = string | number | readonly string[];
export type HeadersGiven = Record<string, HeaderValue> | readonly unknown[];
type Chunk = string | Uint8Array;

interface Piece {
  readonly chunk: Chunk;
  readonly isLast: boolean;
  readonly done: Callback | undefined;
}

export function validateHeaderName(name: string): void {
  if (typeof name === "string" && isToken(name)) return;
  throw codedError(TypeError, "ERR_INVALID_HTTP_TOKEN", `Header name must be a valid HTTP token ["${name}"]`);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined)
    throw codedError(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`);
  if (typeof value === "number" || isHeaderValue(`${value}`)) return;
  throw codedError(TypeError, "ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`);
}

export function headersSentError(verb: string): Error {
  return codedError(Error, "ERR_HTTP_HEADERS_SENT", `Cannot ${verb} headers after they are sent to the client`);
}

function toChunk(chunk: unknown, encoding: unknown): Chunk {
  if (chunk instanceof Uint8Array) return chunk;
  if (typeof chunk !== "string") throw invalidType("chunk", "string or an instance of Buffer or Uint8Array", chunk);
  return typeof encoding === "string" && encoding !== "utf8" ? Buffer.from(chunk, encoding as BufferEncoding) : chunk;
}

/** A request or a response, as it is written. Its members are not private, since frameworks swap its prototype. */
export abstract class OutgoingMessage extends Stream {
  headersSent = false;
  finished = false;
  writableFinished = false;
  destroyed = false;
  closed = false;
  _exchange: Exchange;
  /** In turn, each header's name in lower case, its name and its value. There are few, so a list is fastest. */
  _fields: HeaderValue[] = [];
  /** What the host is not ready for. The first piece is with the host already. */
  _backlog: Piece[] | undefined = undefined;
  _isHeadWritten = false;
  declare _trailerLines?: string;

  constructor(exchange: Exchange) {
    super();
    this._exchange = exchange;
    exchange.outgoing = this;
  }

  /** Sends the head, with the first piece of the body. Gives whether the host is ready for more. */
  abstract _sendHead(headerLines: string, chunk: Chunk, isLast: boolean): boolean;
  abstract _implicitHeader(): void;
  abstract _onFinished(): void;

  get writable(): boolean {
    return !this.destroyed;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  get writableNeedDrain(): boolean {
    return this._backlog !== undefined;
  }

  get writableLength(): number {
    return this._backlog?.reduce((sum, { chunk }) => sum + chunk.length, 0) ?? 0;
  }

  get writableHighWaterMark(): number {
    return 16_384;
  }

  get socket() {
    return this._exchange.socket;
  }

  get connection() {
    return this._exchange.socket;
  }

  setHeader(name: string, value: HeaderValue): this {
    if (this.headersSent) throw headersSentError("set");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    const key = name.toLowerCase();
    const at = this._find(key);
    if (at < 0) this._fields.push(key, name, value);
    else this._fields.splice(at + 1, 2, name, value);
    return this;
  }

  appendHeader(name: string, value: HeaderValue): this {
    const earlier = this.getHeader(name);
    return this.setHeader(name, earlier === undefined ? value : ([earlier, value].flat() as string[]));
  }

  getHeader(name: string): HeaderValue | undefined {
    const at = this._find(name.toLowerCase());
    return at < 0 ? undefined : this._fields[at + 2];
  }

  hasHeader(name: string): boolean {
    return this._find(name.toLowerCase()) >= 0;
  }

  removeHeader(name: string): void {
    if (this.headersSent) throw headersSentError("remove");
    const at = this._find(name.toLowerCase());
    if (at >= 0) this._fields.splice(at, 3);
  }

  getHeaderNames(): string[] {
    return this._fields.filter((_, index) => index % 3 === 0) as string[];
  }

  getRawHeaderNames(): string[] {
    return this._fields.filter((_, index) => index % 3 === 1) as string[];
  }

  setHeaders(headers: Iterable<[string, HeaderValue]>): this {
    this._setHeaders([...headers]);
    return this;
  }

  addTrailers(given: Record<string, string> | [string, string][]): void {
    const pairs = Array.isArray(given) ? given : Object.entries(given);
    for (const [name, value] of pairs) {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    }
    const lines = pairs.flat().join("\n");
    if (this._exchange.handle === 0) this._trailerLines = lines;
    else host.setTrailers(this._exchange.handle, lines);
  }

  getHeaders(): Record<string, HeaderValue> {
    const headers = Object.fromEntries(this.getHeaderNames().map((name) => [name, this.getHeader(name)]));
    return Object.setPrototypeOf(headers, null);
  }

  flushHeaders(): void {
    if (!this._isHeadWritten) this.write("");
  }

  cork(): void {}
  uncork(): void {}

  setTimeout(delay: number, callback?: Callback): this {
    const { socket } = this;
    const onTimeout = () => {
      this._exchange.incoming?.emit("timeout", socket);
      this.emit("timeout", socket);
    };
    if (!this.closed) socket.setTimeout(delay).once("timeout", onTimeout);
    this.once("close", () => socket.off("timeout", onTimeout).setTimeout(0));
    return callback ? this.once("timeout", callback) : this;
  }

  write(chunk: unknown, encoding?: unknown, callback?: Callback): boolean {
    const done = typeof encoding === "function" ? (encoding as Callback) : callback;
    if (!this.finished) return this._send(toChunk(chunk, encoding), false, done);
    const error = codedError(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end");
    nextTick(() => {
      done?.(error);
      if (!this.destroyed) this.emit("error", error);
    });
    return false;
  }

  end(chunk?: unknown, encoding?: unknown, callback?: unknown): this {
    const done = typeof chunk === "function" ? chunk : typeof encoding === "function" ? encoding : callback;
    const hasChunk = Boolean(chunk) && chunk !== done;
    if (this.finished) {
      if (hasChunk) this.write(chunk, encoding, done as Callback);
      return this;
    }
    if (typeof done === "function") this.once("finish", done as Callback);
    this._send(hasChunk ? toChunk(chunk, encoding) : "", true, undefined);
    this.finished = true;
    return this;
  }

  destroy(_error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._exchange.abort();
    nextTick(() => {
      this._exchange.incoming?._onAborted();
      this._close();
    });
    return this;
  }

  _close(): void {
    if (this.closed) return;
    this.closed = this.destroyed = true;
    this._backlog = undefined;
    this.emit("close");
  }

  _setHeaders(given: HeadersGiven): void {
    if (!Array.isArray(given)) {
      for (const name of Object.keys(given)) this.setHeader(name, (given as Record<string, HeaderValue>)[name]);
      return;
    }
    const flat = Array.isArray(given[0]) ? given.flat() : given;
    for (let index = 0; index < flat.length; index += 2) this.removeHeader(flat[index]);
    for (let index = 0; index < flat.length; index += 2) this.appendHeader(flat[index], flat[index + 1]);
  }

  /** The host has sent the first piece of the backlog. */
  _onWritten(): void {
    const backlog = this._backlog;
    if (!backlog) return;
    for (let isReady = true; backlog.length > 0; ) {
      if (!isReady) return;
      this._afterPiece(backlog.shift()!);
      isReady = backlog.length > 0 && this._exchange.write(backlog[0].chunk, backlog[0].isLast);
    }
    this._backlog = undefined;
    if (!this.finished) this.emit("drain");
  }

  private _find(key: string): number {
    const fields = this._fields;
    for (let at = 0; at < fields.length; at += 3) if (fields[at] === key) return at;
    return -1;
  }

  private _headerLines(): string {
    const fields = this._fields;
    let lines = "";
    for (let at = 0; at < fields.length; at += 3) {
      const value = fields[at + 2];
      if (!Array.isArray(value)) lines += `${fields[at + 1]}\n${value}\n`;
      else for (const item of value) lines += `${fields[at + 1]}\n${item}\n`;
    }
    return lines;
  }

  private _send(chunk: Chunk, isLast: boolean, done: Callback | undefined): boolean {
    if (!this.headersSent) this._implicitHeader();
    if (this.destroyed) {
      if (done)
        nextTick(done, codedError(Error, "ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed"));
      return false;
    }
    this._exchange.socket?._idleTimer?.refresh();
    const piece = { chunk, isLast, done };
    if (this._backlog) {
      this._backlog.push(piece);
      return false;
    }
    const isReady = this._isHeadWritten
      ? this._exchange.write(chunk, isLast)
      : this._sendHead(this._headerLines(), chunk, isLast);
    this._isHeadWritten = true;
    if (isReady) this._afterPiece(piece);
    else this._backlog = [piece];
    return isReady;
  }

  private _afterPiece({ isLast, done }: Piece): void {
    if (done) nextTick(done, null);
    if (isLast) nextTick(finish, this);
  }
}

function finish(message: OutgoingMessage): void {
  message.writableFinished = true;
  message.emit("finish");
  message._onFinished();
}
