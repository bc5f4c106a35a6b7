/** What the TCP and HTTP servers share. */

import EventEmitter from "node:events";
import type { Endpoint } from "@flatplane/event-loop";
import type { Listening } from "../../bindings/net.ts";
import { codedError } from "../errors.ts";
import { bind } from "../host.ts";
import { type Callback, currentContext, enterContext, nextTick } from "../tasks.ts";
import { LISTENING_OPTIONS, refuseOptions } from "./lacking-options.ts";

export interface EndpointOptions {
  port?: number | string;
  host?: string;
  path?: string;
  signal?: AbortSignal;
}

export const isIP = (text: string): number => bind("net").ipVersion(`${text}`);

export function describeEndpoint({ host, port }: Endpoint) {
  return { address: host, family: host.includes(":") ? "IPv6" : "IPv4", port };
}

export interface Addresses {
  local?: Endpoint;
  remote?: Endpoint;
}

/** As a socket's properties. */
export function describeAddresses({ local, remote }: Addresses) {
  const [own, peer] = [local && describeEndpoint(local), remote && describeEndpoint(remote)];
  return {
    localAddress: own?.address,
    localPort: own?.port,
    localFamily: own?.family,
    remoteAddress: peer?.address,
    remotePort: peer?.port,
    remoteFamily: peer?.family,
  };
}

/** Reads the arguments of `listen` and `connect`: options, or a port and a host; then a callback. */
export function readEndpoint(values: unknown[]): [options: EndpointOptions & { port: number }, Callback | undefined] {
  const callback = typeof values.at(-1) === "function" ? (values.pop() as Callback) : undefined;
  const [first, second] = values;
  const options: EndpointOptions =
    typeof first === "object" && first !== null
      ? first
      : { port: first as number, host: typeof second === "string" ? second : undefined };
  const port = Number(options.port ?? 0);
  if (options.path || Number.isNaN(port))
    throw codedError(Error, "ENOSYS", "Flatplane has TCP sockets only, and no named ones");
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw codedError(RangeError, "ERR_SOCKET_BAD_PORT", `Port should be >= 0 and < 65536. Received ${options.port}.`);
  }
  return [{ ...options, port, host: options.host || undefined }, callback];
}

export interface ServerHost {
  listen(port: number, host: string | undefined): Listening;
  closeServer(handle: number): void;
  setReferenced(handle: number, referenced: boolean): void;
}

export class ListeningServer extends EventEmitter {
  protected handle: number | undefined;
  /** The asynchronous context that its events run in. */
  _context: unknown;
  #endpoint: Endpoint | undefined;
  #isOpen = false;
  #isReferenced = true;
  readonly #host: ServerHost;
  readonly #servers: Map<number, ListeningServer>;

  constructor(host: ServerHost, servers: Map<number, ListeningServer>) {
    super();
    this.#host = host;
    this.#servers = servers;
  }

  get listening(): boolean {
    return this.#isOpen;
  }

  address() {
    return this.#endpoint && this.#isOpen ? describeEndpoint(this.#endpoint) : null;
  }

  listen(...values: unknown[]): this {
    if (this.#isOpen)
      throw codedError(
        Error,
        "ERR_SERVER_ALREADY_LISTEN",
        "Listen method has been called more than once without closing.",
      );
    const [options, callback] = readEndpoint(values);
    const { port, host, signal } = options;
    refuseOptions(options, LISTENING_OPTIONS);
    if (signal?.aborted) nextTick(() => this.close());
    else signal?.addEventListener("abort", () => this.close(), { once: true });
    if (callback) this.once("listening", callback);
    try {
      ({ handle: this.handle, endpoint: this.#endpoint } = this.#host.listen(port, host));
    } catch (error) {
      nextTick(() => this.emit("error", error));
      return this;
    }
    this.#isOpen = true;
    this._context = currentContext();
    this.#servers.set(this.handle, this);
    return this.#isReferenced ? this : this.unref();
  }

  close(callback?: Callback): this {
    const wasOpen = this.#isOpen;
    if (callback) {
      this.once(
        "close",
        wasOpen ? callback : () => callback(codedError(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running.")),
      );
    }
    this.#isOpen = false;
    if (wasOpen) this.#host.closeServer(this.handle!);
    else if (this.handle === undefined) nextTick(() => this.emit("close"));
    return this;
  }

  ref(): this {
    return this.#setReferenced(true);
  }

  unref(): this {
    return this.#setReferenced(false);
  }

  [Symbol.asyncDispose](): Promise<unknown> {
    return new Promise((resolve) => this.close(resolve));
  }

  _onListening(endpoint: Endpoint): void {
    this.#endpoint = endpoint;
    enterContext(this._context);
    if (this.#isOpen) this.emit("listening");
  }

  /** The host has closed the server, because it was asked to or because it could not listen. */
  _onClosed(handle: number, error?: Error): void {
    this.#servers.delete(handle);
    enterContext(this._context);
    if (handle === this.handle) {
      this.handle = this.#endpoint = undefined;
      this.#isOpen = false;
    }
    if (error) this.emit("error", error);
    else this.emit("close");
  }

  #setReferenced(referenced: boolean): this {
    this.#isReferenced = referenced;
    if (this.#isOpen) this.#host.setReferenced(this.handle!, referenced);
    return this;
  }
}
