/** HTTP through the host's own server and client, which parse, frame and time out. The guest sees heads and bodies. */

import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type Host, toFailure } from "../binding.ts";
import { requireListening } from "../bindings/net.ts";
import { Channel, HttpEvent } from "../protocol.ts";
import { HandleTable } from "../quota.ts";
import { httpClient } from "./http-client.ts";
import { appendHeaders, Exchange, type Shared } from "./http-exchange.ts";
import { loadOnHost } from "./load.ts";
import { Mailbox } from "./mailbox.ts";

interface Listener {
  readonly server: Server;
  holds: boolean;
}

function hasBody({ rawHeaders }: IncomingMessage): boolean {
  for (let at = 0; at < rawHeaders.length; at += 2) {
    const name = rawHeaders[at];
    if (name.length === 17 && name.toLowerCase() === "transfer-encoding") return true;
    if (name.length === 14 && name.toLowerCase() === "content-length") return rawHeaders[at + 1] !== "0";
  }
  return false;
}

export function httpBinding(host: Host) {
  const http = loadOnHost<typeof import("node:http")>("node:http");
  const { quota } = host;
  const mailbox = new Mailbox(host, Channel.Http);
  const exchanges = new HandleTable<Exchange>(quota);
  const listeners = new HandleTable<Listener>(quota);
  const shared: Shared = { quota, mailbox, exchanges };

  host.onDispose(() => {
    for (const { server } of listeners.values()) server.close().closeAllConnections();
    for (const exchange of exchanges.values()) exchange.abort();
  });

  function setHolds(listener: Listener | undefined, holds: boolean): void {
    if (!listener || listener.holds === holds) return;
    listener.holds = holds;
    mailbox.hold(holds ? 1 : -1);
  }

  function accept(server: number, request: IncomingMessage, response: ServerResponse): void {
    if (!quota.hasFreeHandle) {
      response.writeHead(503, { connection: "close" }).end();
      return;
    }
    const awaitsBody = hasBody(request);
    const { socket } = request;
    const handle = exchanges.add((made) => new Exchange(shared, made, response));
    const exchange = exchanges.get(handle)!;
    exchange.incoming = request;
    // Node tells a message nothing of a lost connection if it waits behind another, or if its response is done.
    if (awaitsBody || !response.socket) {
      const onLost = (): void => void (request.complete && response.writableFinished ? 0 : exchange.fail());
      socket.setMaxListeners(0).once("close", onLost);
      request.once("close", () =>
        response.closed ? socket.off("close", onLost) : response.once("close", () => socket.off("close", onLost)),
      );
    }
    if (!awaitsBody) exchange.markReceived();
    response.on("close", () => (response.writableFinished ? exchange.markSent() : exchange.fail()));
    const own = `${handle}\n${socket.remoteAddress}\n${socket.remotePort}\n${request.method}\n${request.url}\n${request.httpVersion}`;
    mailbox.post(HttpEvent.Request, server, `${own}\n${awaitsBody ? "body" : ""}\n${request.rawHeaders.join("\n")}`);
  }

  function startServer(handle: number, port: number, name: string | undefined): Listener {
    const server = http.createServer((request, response) => accept(handle, request, response));
    const listener = { server, holds: false };
    const onClosed = (error?: Error): void => {
      if (!listeners.remove(handle)) return;
      mailbox.post(HttpEvent.ServerClosed, handle, error && toFailure(error));
      setHolds(listener, false);
    };
    server.maxConnections = quota.bounds.handles;
    server.on("error", (error) => server.listening || onClosed(error)).on("close", onClosed);
    server.unref().listen({ port, host: name }, () => {
      const bound = server.address() as AddressInfo;
      mailbox.post(HttpEvent.Listening, handle, { host: bound.address, port: bound.port });
    });
    setHolds(listener, true);
    return listener;
  }

  return {
    statusCodes: () => ({ ...http.STATUS_CODES }),
    methods: () => http.METHODS,
    listen(port: number, name: string | undefined): number {
      requireListening(host, name, port);
      return listeners.add((handle) => startServer(handle, port, name));
    },
    closeServer: (handle: number): void => void listeners.get(handle)?.server.close(),
    closeConnections(handle: number, all: boolean): void {
      listeners.get(handle)?.server[all ? "closeAllConnections" : "closeIdleConnections"]();
    },
    setReferenced: (handle: number, referenced: boolean): void => setHolds(listeners.get(handle), referenced === true),
    request: httpClient(host, shared),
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
      const lines = head.split("\n");
      const reason = lines.pop()!;
      if (isImplicit) {
        response.statusCode = status;
        response.statusMessage = reason;
        appendHeaders(response, lines);
      } else response.writeHead(status, reason, lines);
      return exchange!.write(data, isLast);
    },
    write: (handle: number, data: string | Uint8Array, isLast: boolean): boolean =>
      exchanges.get(handle)?.write(data, isLast) ?? false,
    read: (handle: number): void => exchanges.get(handle)?.read(),
    abort: (handle: number): void => exchanges.get(handle)?.abort(),
  };
}
