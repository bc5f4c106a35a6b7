import { codedError } from "../errors.ts";
import { ListeningServer } from "../net/server.ts";
import type { Callback } from "../tasks.ts";
import { Exchange, exchanges, host } from "./exchange.ts";
import { IncomingMessage } from "./incoming.ts";
import { type HeadersGiven, headersSentError, OutgoingMessage } from "./outgoing.ts";
import { isHeaderValue } from "./syntax.ts";

export const STATUS_CODES = host.statusCodes();
export const servers = new Map<number, Server>();

export class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  statusMessage: string | undefined = undefined;
  req: IncomingMessage;
  /** A head that was fixed before the body was known has no length, as in Node. */
  _isHeadImplicit = false;

  constructor(request: IncomingMessage) {
    super(request._exchange);
    this.req = request;
  }

  writeHead(status: number, reason?: string | HeadersGiven, headers?: HeadersGiven): this {
    if (this.headersSent) throw headersSentError("write");
    if (!(status >= 100 && status <= 999))
      throw codedError(RangeError, "ERR_HTTP_INVALID_STATUS_CODE", `Invalid status code: ${status}`);
    const message = typeof reason === "string" ? reason : this.statusMessage;
    if (message && !isHeaderValue(message))
      throw codedError(TypeError, "ERR_INVALID_CHAR", "Invalid character in statusMessage");
    const given = typeof reason === "object" ? reason : headers;
    if (given) this._setHeaders(given);
    this.statusCode = status | 0;
    this.statusMessage = message || STATUS_CODES[this.statusCode] || "unknown";
    this.headersSent = true;
    return this;
  }

  _implicitHeader(): void {
    this._isHeadImplicit = true;
    this.writeHead(this.statusCode);
  }

  _sendHead(headerLines: string, chunk: string | Uint8Array, isLast: boolean): boolean {
    const head = `${headerLines}${this.statusMessage}`;
    return host.respond(this._exchange.handle, this.statusCode, head, this._isHeadImplicit, chunk, isLast);
  }

  _onFinished(): void {
    const { req } = this;
    // A body that nobody reads is dropped, so that the connection can go on to its next request.
    if (!req.complete || req.listenerCount("end") + req.listenerCount("close") > 0) req.resume();
    this._exchange.releaseIfDone();
    this._close();
  }
}

export class Server extends ListeningServer {
  constructor(first?: object | Callback, second?: Callback) {
    super(host, servers);
    const listener = typeof first === "function" ? (first as Callback) : second;
    if (listener) this.on("request", listener);
  }

  closeAllConnections(): void {
    if (this.handle !== undefined) host.closeConnections(this.handle, true);
  }

  closeIdleConnections(): void {
    if (this.handle !== undefined) host.closeConnections(this.handle, false);
  }

  /** `head` has seven lines of its own, and then the headers. */
  _onRequest(head: string): void {
    let at = 0;
    const line = (): string => {
      const start = at;
      at = head.indexOf("\n", start) + 1;
      return head.slice(start, at - 1);
    };
    const exchange = new Exchange();
    const request = new IncomingMessage(exchange);
    exchange.incoming = request;
    exchange.handle = Number(line());
    exchange.remoteAddress = line();
    exchange.remotePort = Number(line());
    request.method = line();
    request.url = line();
    request.httpVersion = line();
    request.complete = line() === "";
    request._headerLines = head.slice(at);
    exchanges.set(exchange.handle, exchange);
    this.emit("request", request, new ServerResponse(request));
  }
}
