import type { ServerSettings } from "../../node/http-server.ts";
import { codedError } from "../errors.ts";
import { load } from "../host.ts";
import { type Addresses, ListeningServer } from "../net/server.ts";
import { type Callback, enterContext, nextTick } from "../tasks.ts";
import { Connection } from "./connection.ts";
import { Exchange, exchanges, host } from "./exchange.ts";
import { IncomingMessage } from "./incoming.ts";
import { type HeadersGiven, headersSentError, OutgoingMessage } from "./outgoing.ts";
import { isHeaderValue } from "./syntax.ts";

export const STATUS_CODES = host.statusCodes();
export const servers = new Map<number, Server>();

export const connections = new Map<number, Connection & { server: Server }>();

const detached = () => load<typeof import("./detached.ts")>("http/detached");

export class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  statusMessage: string | undefined = undefined;
  sendDate = true;
  req: IncomingMessage;
  /** A head that was fixed before the body was known has no length, as in Node. */
  _isHeadImplicit = false;

  constructor(request: IncomingMessage) {
    super(request._exchange ?? new (detached().DetachedExchange)());
    this.req = request;
  }

  get _hasBody(): boolean {
    return this.req.method !== "HEAD" && this.statusCode >= 200 && this.statusCode !== 204 && this.statusCode !== 304;
  }

  get _header(): string | undefined {
    return this.headersSent ? this._exchange.fixHead() : undefined;
  }

  assignSocket(socket: Connection): void {
    this._exchange.socket = socket;
    this.emit("socket", socket);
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

  /** Unless the server listens for `checkContinue`, the host has done this already. */
  writeContinue(callback?: Callback): void {
    host.writeContinue(this._exchange.handle);
    if (callback) nextTick(callback);
  }

  override removeHeader(name: string): void {
    super.removeHeader(name);
    if (name.toLowerCase() === "date") this.sendDate = false;
  }

  _implicitHeader(): void {
    this._isHeadImplicit = true;
    this.writeHead(this.statusCode);
  }

  _sendHead(headerLines: string, chunk: string | Uint8Array, isLast: boolean): boolean {
    return this._exchange.respond(headerLines, chunk, isLast);
  }

  _onFinished(): void {
    const { req } = this;
    // A body that nobody reads is dropped, so that the connection can go on to its next request.
    if (this._exchange.incoming && (!req.complete || req.listenerCount("end") + req.listenerCount("close") > 0))
      req.resume();
    this._exchange.releaseIfDone();
    this._close();
  }
}

const DEFAULT_SETTINGS = {
  timeout: 0,
  keepAliveTimeout: 5000,
  headersTimeout: 60_000,
  requestTimeout: 300_000,
  maxRequestsPerSocket: 0,
};

/** Node does something else about each of these when nobody listens. */
const OPTIONAL_EVENTS = ["upgrade", "connect", "checkContinue"];

export class Server extends ListeningServer {
  declare timeout: number;
  maxConnections: number | undefined;
  #connections = 0;
  readonly #Request: typeof IncomingMessage;
  readonly #Response: typeof ServerResponse;

  constructor(first?: object | Callback, second?: Callback) {
    super(host, servers);
    this.#Request = Object(first).IncomingMessage ?? IncomingMessage;
    this.#Response = Object(first).ServerResponse ?? ServerResponse;
    for (const [name, value] of Object.entries(DEFAULT_SETTINGS)) {
      let setting = Object(first)[name] ?? value;
      const set = (changed: number): void => {
        setting = changed;
        this.#configure();
      };
      Object.defineProperty(this, name, { get: () => setting, set, enumerable: true });
    }
    const onListeners = (event: string) => OPTIONAL_EVENTS.includes(event) && nextTick(() => this.#configure());
    this.on("newListener", onListeners).on("removeListener", onListeners);
    const listener = typeof first === "function" ? (first as Callback) : second;
    if (listener) this.on("request", listener);
  }

  override listen(...values: unknown[]): this {
    super.listen(...values);
    this.#configure();
    return this;
  }

  /** With a listener, what to do about an idle connection is the program's choice. Without, the host closes it. */
  setTimeout(delay: number, callback?: Callback): this {
    if (callback) this.on("timeout", callback);
    this.timeout = delay;
    return this;
  }

  getConnections(callback: Callback): this {
    nextTick(callback, null, this.#connections);
    return this;
  }

  closeAllConnections(): void {
    if (this.handle !== undefined) host.closeConnections(this.handle, true);
  }

  closeIdleConnections(): void {
    if (this.handle !== undefined) host.closeConnections(this.handle, false);
  }

  _onConnection(handle: number, addresses: Addresses): void {
    enterContext(this._context);
    if (this.#connections >= (this.maxConnections ?? Infinity)) {
      host.closeConnection(handle, false);
      return;
    }
    const socket = Object.assign(new Connection((isGentle) => host.closeConnection(handle, isGentle)), {
      server: this,
    });
    socket._onConnected(addresses);
    connections.set(handle, socket);
    this.#connections++;
    socket.once("close", () => {
      connections.delete(handle);
      this.#connections--;
    });
    if (this.listenerCount("timeout") > 0) socket.setTimeout(this.timeout, () => this.emit("timeout", socket));
    this.emit("connection", socket);
  }

  /** `head` is a sign for whether a body follows, the version, the method, a space, the URL, a space and the headers. */
  _onRequest(event: string, socket: Connection, head: string, handle: number): void {
    enterContext(this._context);
    const exchange = new Exchange(socket);
    const request = new this.#Request(exchange);
    const methodEnd = head.indexOf(" ");
    const urlEnd = head.indexOf(" ", methodEnd + 1);
    exchange.incoming = request;
    exchange.handle = handle;
    request.complete = head[0] === "-";
    request.httpVersion = head.slice(1, 4);
    request.method = head.slice(4, methodEnd);
    request.url = head.slice(methodEnd + 1, urlEnd);
    request._headerLines = head.slice(urlEnd + 1);
    exchanges.set(handle, exchange);
    socket._idleTimer?.refresh();
    this.emit(event, request, new this.#Response(request));
  }

  #configure(): void {
    if (this.handle === undefined) return;
    const settings: Record<string, unknown> = Object.fromEntries(
      Object.keys(DEFAULT_SETTINGS).map((name) => [name, Reflect.get(this, name)]),
    );
    const has = (event: string): boolean => this.listenerCount(event) > 0;
    if (has("timeout")) settings.timeout = 0;
    for (const event of OPTIONAL_EVENTS) settings[event] = has(event);
    host.configure(this.handle, settings as ServerSettings);
  }
}
