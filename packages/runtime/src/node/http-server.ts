import type { IncomingMessage, OutgoingMessage, Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { boundAddress } from "@flatplane/event-loop/node";
import { type Host, toFailure } from "../binding.ts";
import { type Listening, requireListening } from "../bindings/net.ts";
import { HttpEvent } from "../protocol.ts";
import { HandleTable } from "../quota.ts";
import { addressesOf, appendHeaders, Exchange, handOver, linesOf, type Shared } from "./http-exchange.ts";
import { loadOnHost } from "./load.ts";

/** What a guest may set on a server. Its bounds, such as the size of a head, stay the host's. */
const SERVER_SETTINGS = [
  "timeout",
  "keepAliveTimeout",
  "headersTimeout",
  "requestTimeout",
  "maxRequestsPerSocket",
] as const;
export type ServerSettings = Record<(typeof SERVER_SETTINGS)[number], number> &
  Record<"upgrade" | "connect" | "checkContinue", boolean>;

interface Listener {
  readonly server: Server;
  holds: boolean;
}

interface Connection {
  readonly handle: number;
  readonly server: number;
  readonly socket: Socket;
  readonly exchanges: Exchange[];
}

function hasBody({ rawHeaders }: IncomingMessage): boolean {
  let found = false;
  for (let at = 0; at < rawHeaders.length; at += 2) {
    const name = rawHeaders[at];
    if (name.length === 17 && name.toLowerCase() === "transfer-encoding") return true;
    if (name.length === 14 && name.toLowerCase() === "content-length") found = rawHeaders[at + 1] !== "0";
  }
  return found;
}

export function httpServers(host: Host, shared: Shared) {
  const http = loadOnHost<typeof import("node:http")>("node:http");
  const { quota, mailbox, exchanges } = shared;
  const listeners = new HandleTable<Listener>(quota);
  const connections = new HandleTable<Connection>(quota);
  const awaitingContinue = new WeakSet<OutgoingMessage>();
  const bySocket = new WeakMap<Socket, Connection>();

  host.onDispose(() => {
    for (const { server } of listeners.values()) server.close();
    for (const { socket } of connections.values()) socket.destroy();
  });

  function setHolds(listener: Listener | undefined, holds: boolean): void {
    if (!listener || listener.holds === holds) return;
    listener.holds = holds;
    mailbox.hold(holds ? 1 : -1);
  }

  function forget({ handle, exchanges }: Connection): void {
    if (!connections.remove(handle)) return;
    for (const exchange of [...exchanges]) exchange.fail();
    mailbox.post(HttpEvent.ConnectionClosed, handle);
    mailbox.hold(-1);
  }

  function onConnection(server: number, socket: Socket): void {
    if (!quota.hasFreeHandle) {
      socket.destroy();
      return;
    }
    const connection = connections.get(connections.add((handle) => ({ handle, server, socket, exchanges: [] })))!;
    bySocket.set(socket, connection);
    socket.once("close", () => forget(connection));
    mailbox.hold(1);
    mailbox.post(HttpEvent.Connection, server, [connection.handle, addressesOf(socket)]);
  }

  function onRequest(request: IncomingMessage, response: ServerResponse, event = HttpEvent.Request): void {
    const connection = bySocket.get(request.socket);
    if (!connection || !quota.hasFreeHandle) {
      response.writeHead(503, { connection: "close" }).end();
      return;
    }
    const awaitsBody = hasBody(request);
    const handle = exchanges.add((made) => new Exchange(shared, made, response, connection.exchanges));
    const exchange = exchanges.get(handle)!;
    exchange.incoming = request;
    if (!awaitsBody) exchange.markReceived();
    response.on("finish", () => exchange.markSent());
    // One string crosses faster than an object. See `Server._onRequest`.
    const { method, url, httpVersion, rawHeaders } = request;
    const head = `${awaitsBody ? "+" : "-"}${httpVersion}${method} ${url} ${rawHeaders.join("\n")}`;
    mailbox.post(event, connection.handle, head, handle);
  }

  function onCheckContinue(request: IncomingMessage, response: ServerResponse): void {
    awaitingContinue.add(response);
    onRequest(request, response, HttpEvent.CheckContinue);
  }

  function onUpgrade(server: number, event: string, request: IncomingMessage, early: Uint8Array): void {
    forget(bySocket.get(request.socket)!);
    mailbox.post(HttpEvent.Upgrade, server, handOver(host, request, request.socket, early), event);
  }

  function responseBeingSent(server: number): OutgoingMessage | undefined {
    return connections
      .values()
      .flatMap((connection) => (connection.server === server ? connection.exchanges.slice(0, 1) : []))
      .find(({ outgoing }) => outgoing.writableEnded && !outgoing.writableFinished && !outgoing.destroyed)?.outgoing;
  }

  function startServer(handle: number, port: number, name: string | undefined): Listener {
    const server = http.createServer(onRequest);
    const listener = { server, holds: false };
    // Node's `close` calls this, and takes a connection for idle while its last response is still being sent.
    const closeIdle = server.closeIdleConnections.bind(server);
    let isWaiting = false;
    server.closeIdleConnections = () => {
      if (isWaiting) return;
      const sending = responseBeingSent(handle);
      if (!sending) return closeIdle();
      isWaiting = true;
      sending.once("close", () => {
        isWaiting = false;
        server.closeIdleConnections();
      });
    };
    const onClosed = (error?: Error): void => {
      if (!listeners.remove(handle)) return;
      mailbox.post(HttpEvent.ServerClosed, handle, error && toFailure(error));
      setHolds(listener, false);
    };
    server.on("connection", (socket) => onConnection(handle, socket));
    server.on("error", (error) => server.listening || onClosed(error)).on("close", onClosed);
    server.unref().listen({ port, host: name }, () => mailbox.post(HttpEvent.Listening, handle, boundAddress(server)));
    setHolds(listener, true);
    return listener;
  }

  return {
    listen(port: number, name: string | undefined): Listening {
      requireListening(host, name, port);
      const handle = listeners.add((made) => startServer(made, port, name));
      return { handle, endpoint: boundAddress(listeners.get(handle)!.server) };
    },
    configure(handle: number, settings: ServerSettings): void {
      const server = listeners.get(handle)?.server;
      if (!server) return;
      for (const name of SERVER_SETTINGS) server[name] = Math.max(settings[name] | 0, 0);
      server.removeAllListeners("checkContinue");
      if (settings.checkContinue) server.on("checkContinue", onCheckContinue);
      for (const event of ["upgrade", "connect"] as const) {
        server.removeAllListeners(event);
        if (settings[event]) server.on(event, (request, _, early) => onUpgrade(handle, event, request, early));
      }
    },
    closeServer: (handle: number): void => void listeners.get(handle)?.server.close(),
    closeConnections(handle: number, all: boolean): void {
      listeners.get(handle)?.server[all ? "closeAllConnections" : "closeIdleConnections"]();
    },
    closeConnection(handle: number, isGentle: boolean): void {
      connections.get(handle)?.socket[isGentle ? "destroySoon" : "destroy"]();
    },
    setReferenced: (handle: number, referenced: boolean): void => setHolds(listeners.get(handle), referenced === true),
    /** `head` is the header lines and then the reason phrase. An implicit head lets Node add the body's length. */
    respond(
      handle: number,
      status: number,
      head: string,
      isImplicit: boolean,
      data: string | Uint8Array,
      isLast: boolean,
    ): boolean {
      const exchange = exchanges.get(handle);
      const response = exchange?.outgoing;
      if (!(response instanceof http.ServerResponse)) return false;
      const lines = linesOf(head);
      const reason = lines.pop()!;
      if (isImplicit) {
        response.statusCode = status;
        response.statusMessage = reason;
        appendHeaders(response, lines);
      } else response.writeHead(status, reason, lines);
      return exchange!.write(data, isLast);
    },
    writeContinue(handle: number): void {
      const response = exchanges.get(handle)?.outgoing;
      if (response instanceof http.ServerResponse && awaitingContinue.delete(response)) response.writeContinue();
    },
    omitDate(handle: number): void {
      const response = exchanges.get(handle)?.outgoing;
      if (response instanceof http.ServerResponse) response.sendDate = false;
    },
  };
}
