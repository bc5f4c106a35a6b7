/** A response that a program makes itself, as frameworks do to test a handler. It writes to any stream it is given. */

import { Buffer } from "../node/buffer.ts";
import type { Connection } from "./connection.ts";
import { Exchange } from "./exchange.ts";
import type { ServerResponse } from "./server.ts";

type Chunk = string | Uint8Array;

export class DetachedExchange extends Exchange {
  private head: string | undefined;
  private isChunked = false;

  constructor() {
    super(null as never);
  }

  private get response(): ServerResponse {
    return this.outgoing as ServerResponse;
  }

  /** `length` is that of the body, if all of it is known. */
  override fixHead(length?: number): string {
    if (this.head !== undefined) return this.head;
    const { response } = this;
    const lacks = (name: string): boolean => !response.hasHeader(name);
    const lines = response
      .getRawHeaderNames()
      .flatMap((name) => [response.getHeader(name)].flat().map((value) => `${name}: ${value}`));
    if (response.sendDate && lacks("date")) lines.push(`Date: ${new Date().toUTCString()}`);
    if (lacks("connection")) lines.push("Connection: keep-alive");
    if (response._hasBody && lacks("content-length") && lacks("transfer-encoding"))
      lines.push(length === undefined ? "Transfer-Encoding: chunked" : `Content-Length: ${length}`);
    this.isChunked = lines.some((line) => /^transfer-encoding:.*chunked/i.test(line));
    this.head = [`HTTP/1.1 ${response.statusCode} ${response.statusMessage}`, ...lines, "", ""].join("\r\n");
    return this.head;
  }

  override respond(_headerLines: string, chunk: Chunk, isLast: boolean): boolean {
    const isWhole = isLast && this.response._isHeadImplicit;
    this.send(Buffer.from(this.fixHead(isWhole ? Buffer.byteLength(chunk) : undefined), "latin1"));
    return this.write(chunk, isLast);
  }

  override write(chunk: Chunk, isLast: boolean): boolean {
    if (!this.response._hasBody) return true;
    if (chunk.length > 0) {
      const size = `${Buffer.byteLength(chunk).toString(16)}\r\n`;
      for (const piece of this.isChunked ? [size, chunk, "\r\n"] : [chunk]) this.send(piece);
    }
    if (isLast && this.isChunked) this.send("0\r\n\r\n");
    return true;
  }

  private send(piece: Chunk): void {
    (this.socket as (Connection & { write(piece: Chunk): unknown }) | null)?.write(piece);
  }
}
