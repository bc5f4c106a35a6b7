import EventEmitter from "node:events";
import type { ResponseHead } from "../../node/http-client.ts";
import { callable } from "../callable.ts";
import { abortError, codedError } from "../errors.ts";
import { ADDRESS_OPTIONS, refuseOptions, TLS_OPTIONS } from "../net/lacking-options.ts";
import type { Addresses } from "../net/server.ts";
import { Buffer } from "../node/buffer.ts";
import { type Callback, nextTick } from "../tasks.ts";
import { Connection } from "./connection.ts";
import { Exchange, exchanges, host } from "./exchange.ts";
import { IncomingMessage } from "./incoming.ts";
import { type HeadersGiven, OutgoingMessage } from "./outgoing.ts";
import { isToken } from "./syntax.ts";

interface Options {
  protocol?: string;
  host?: string;
  hostname?: string;
  port?: number | string;
  defaultPort?: number | string;
  method?: string;
  path?: string;
  auth?: string;
  headers?: HeadersGiven;
  agent?: Agent | false;
  timeout?: number;
  signal?: AbortSignal;
  socketPath?: string;
}

/** Names one of the host's pools of connections. */
export class Agent extends EventEmitter {
  readonly keepAlive: boolean;
  readonly maxSockets: number;

  constructor(readonly options: { keepAlive?: boolean; maxSockets?: number } = {}) {
    super();
    this.keepAlive = options.keepAlive ?? false;
    this.maxSockets = options.maxSockets ?? Infinity;
  }

  destroy(): void {}
}

const globalAgent = new Agent({ keepAlive: true });

function readUrl(given: string | URL): Options {
  const { protocol, hostname, port, pathname, search, username, password } = new URL(given);
  const auth = username || password ? decodeURIComponent(`${username}:${password}`) : undefined;
  return { protocol, hostname: hostname.replace(/^\[|\]$/g, ""), port, path: pathname + search, auth };
}

export class ClientRequest extends OutgoingMessage {
  readonly protocol: string;
  readonly host: string;
  readonly method: string;
  readonly path: string;
  readonly agent: Agent;
  res: IncomingMessage | undefined;
  aborted = false;
  _port: number;

  static readonly protocol: string = "http:";

  constructor(...values: unknown[]) {
    super(new Exchange(new Connection((_, error) => this.destroy(error))));
    const { protocol } = new.target;
    if (typeof values.at(-1) === "function") this.once("response", values.pop() as Callback);
    const isUrl = typeof values[0] === "string" || values[0] instanceof URL;
    const options: Options = { ...(isUrl && readUrl(values.shift() as string)), ...(values[0] as Options) };
    this.protocol = options.protocol || protocol;
    this.host = options.hostname || options.host || "localhost";
    this.method = (options.method || "GET").toUpperCase();
    this.path = options.path || "/";
    this.agent = options.agent === false ? new Agent() : (options.agent ?? globalAgent);
    const defaultPort = Number(options.defaultPort) || (protocol === "https:" ? 443 : 80);
    this._port = Number(options.port) || defaultPort;
    this._validate(protocol, options);
    if (options.headers) this._setHeaders(options.headers);
    if (!this.hasHeader("host")) {
      const name = this.host.includes(":") ? `[${this.host}]` : this.host;
      this.setHeader("Host", this._port === defaultPort ? name : `${name}:${this._port}`);
    }
    if (options.auth && !this.hasHeader("authorization")) {
      this.setHeader("Authorization", `Basic ${Buffer.from(options.auth).toString("base64")}`);
    }
    if (options.timeout) this.setTimeout(options.timeout);
    if (this.hasHeader("expect")) this.flushHeaders();
    // After the request's own listeners, which may stop watching the socket, as they would one that is kept alive.
    this.once("close", () => nextTick(() => this.socket._onClosed()));
    nextTick(() => this.destroyed || this.emit("socket", this.socket));
    if (options.signal) this._follow(options.signal);
  }

  abort(): void {
    if (!this.aborted) nextTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }

  setNoDelay(): void {}
  setSocketKeepAlive(): void {}

  override destroy(error?: Error): this {
    if (this.destroyed) return this;
    const reported = error ?? (this.res ? undefined : codedError(Error, "ECONNRESET", "socket hang up"));
    if (reported) nextTick(() => this.emit("error", reported));
    return super.destroy();
  }

  _implicitHeader(): void {
    this.headersSent = true;
  }

  _sendHead(headerLines: string, chunk: string | Uint8Array, isLast: boolean): boolean {
    const { protocol, method, path, agent, _exchange: exchange } = this;
    const { keepAlive, maxSockets } = agent;
    try {
      exchange.handle = host.request(
        { protocol, host: this.host, port: this._port, method, path, keepAlive, maxSockets },
        headerLines,
      );
      exchanges.set(exchange.handle, exchange);
      if (this._trailerLines) host.setTrailers(exchange.handle, this._trailerLines);
      return exchange.write(chunk, isLast);
    } catch (error) {
      this.destroy(error as Error);
      return false;
    }
  }

  _onFinished(): void {
    this._exchange.releaseIfDone();
    if (this.res?.closed) this._close();
  }

  _onResponse(head: ResponseHead, addresses: Addresses): void {
    const response = Object.assign(new IncomingMessage(this._exchange), head, { req: this });
    this._exchange.incoming = response;
    this.socket._onConnected(addresses);
    this.res = response;
    // A server may answer before it has the whole request.
    response.once("close", () => (this.writableFinished || !response.complete) && this._close());
    if (!this.emit("response", response)) response.resume();
    // Reading ahead frees the connection from a short body that the program never looks at.
    else response.read(0);
  }

  private _validate(protocol: string, options: Options): void {
    const lacking = protocol === "https:" ? [...ADDRESS_OPTIONS, ...TLS_OPTIONS] : ADDRESS_OPTIONS;
    refuseOptions({ ...options, ...this.agent.options }, lacking);
    if (options.socketPath) throw codedError(Error, "ENOSYS", "Flatplane has TCP sockets only, and no named ones");
    // To ignore it would send the request by another way than the program chose, such as around a proxy.
    if ("addRequest" in this.agent || "createConnection" in this.agent)
      throw codedError(Error, "ENOSYS", "Flatplane does not have agents that make their own connections");
    if (this.protocol !== protocol) {
      throw codedError(
        TypeError,
        "ERR_INVALID_PROTOCOL",
        `Protocol "${this.protocol}" not supported. Expected "${protocol}"`,
      );
    }
    if (!isToken(this.method))
      throw codedError(TypeError, "ERR_INVALID_HTTP_TOKEN", `Method must be a valid HTTP token ["${this.method}"]`);
    if (/[^\x21-\xff]/.test(this.path))
      throw codedError(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
  }

  private _follow(signal: AbortSignal): void {
    const abort = () => this.destroy(abortError(signal));
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    this.once("close", () => signal.removeEventListener("abort", abort));
  }
}

export function clientFunctions(Request: typeof ClientRequest) {
  return {
    Agent: callable(Agent),
    globalAgent,
    request: (...values: unknown[]) => new Request(...values),
    get: (...values: unknown[]) => new Request(...values).end(),
  };
}
