import type { Endpoint } from "@flatplane/event-loop";
import { Channel, type Failure, NetEvent } from "../../protocol.ts";
import { callable } from "../callable.ts";
import { toError } from "../errors.ts";
import { bind } from "../host.ts";
import { type Addresses, describeAddresses, isIP, ListeningServer } from "../net/server.ts";
import { adoptSocket, Socket, sockets } from "../net/socket.ts";
import { type Callback, enterContext, listen, nextTick } from "../tasks.ts";

interface Options {
  allowHalfOpen?: boolean;
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  pauseOnConnect?: boolean;
  timeout?: number;
}

const host = bind("net");
const servers = new Map<number, Server>();

function tune(socket: Socket, { noDelay, keepAlive, keepAliveInitialDelay }: Options): void {
  if (noDelay) socket.setNoDelay();
  if (keepAlive) socket.setKeepAlive(true, keepAliveInitialDelay);
}

class Server extends ListeningServer {
  maxConnections: number | undefined;
  readonly #options: Options;
  #connections = 0;
  #whenEmpty: (() => void) | undefined;

  constructor(first?: Options | Callback, second?: Callback) {
    super(host, servers);
    this.#options = (typeof first === "object" && first) || {};
    const listener = typeof first === "function" ? first : second;
    if (listener) this.on("connection", listener);
  }

  getConnections(callback: Callback): this {
    nextTick(callback, null, this.#connections);
    return this;
  }

  _onConnection(handle: number, addresses: Addresses): void {
    enterContext(this._context);
    if (this.#connections >= (this.maxConnections ?? Infinity)) {
      host.close(handle);
      this.emit("drop", describeAddresses(addresses));
      return;
    }
    const socket = Object.assign(adoptSocket(handle, addresses, this.#options), { server: this });
    tune(socket, this.#options);
    if (this.#options.pauseOnConnect) socket.pause();
    this.#connections++;
    socket.once("close", () => {
      if (--this.#connections === 0 && this.#whenEmpty) nextTick(this.#whenEmpty);
    });
    this.emit("connection", socket);
  }

  /** The event waits for the last connection. */
  override _onClosed(handle: number, error?: Error): void {
    this.#whenEmpty = undefined;
    if (error || this.#connections === 0) super._onClosed(handle, error);
    else this.#whenEmpty = () => this._onClosed(handle);
  }
}

listen(Channel.Net, (event: NetEvent, handle: number, data: unknown) => {
  const server = servers.get(handle);
  if (!server) sockets.get(handle)?._onEvent(event, data);
  else if (event === NetEvent.Listening) server._onListening(data as Endpoint);
  else if (event === NetEvent.Connection) server._onConnection(...(data as [number, Addresses]));
  else server._onClosed(handle, data ? toError(data as Failure) : undefined);
});

function connect(...values: unknown[]): Socket {
  const options: Options = typeof values[0] === "object" ? values[0]! : {};
  const socket = new Socket(options).connect(...values);
  tune(socket, options);
  return options.timeout ? socket.setTimeout(options.timeout) : socket;
}

export default {
  Server: callable(Server),
  Socket: callable(Socket),
  Stream: Socket,
  connect,
  createConnection: connect,
  createServer: (first?: Options | Callback, second?: Callback) => new Server(first, second),
  isIP,
  isIPv4: (text: string): boolean => isIP(text) === 4,
  isIPv6: (text: string): boolean => isIP(text) === 6,
};
