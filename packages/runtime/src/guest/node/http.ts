import type { Endpoint } from "@flatplane/event-loop";
import type { ResponseHead } from "../../node/http-client.ts";
import type { HandedOver } from "../../node/http-exchange.ts";
import { Channel, type Failure, HttpEvent } from "../../protocol.ts";
import { callable } from "../callable.ts";
import { toError } from "../errors.ts";
import { load } from "../host.ts";
import { ClientRequest, clientFunctions } from "../http/client.ts";
import { exchanges, host } from "../http/exchange.ts";
import { IncomingMessage } from "../http/incoming.ts";
import { OutgoingMessage, validateHeaderName, validateHeaderValue } from "../http/outgoing.ts";
import { connections, Server, ServerResponse, STATUS_CODES, servers } from "../http/server.ts";
import type { Addresses } from "../net/server.ts";
import { type Callback, enterContext, listen } from "../tasks.ts";

const upgrades = () => load<typeof import("../http/upgrade.ts")>("http/upgrade");

function onExchangeEvent(event: HttpEvent, handle: number, data: unknown, detail: unknown): void {
  const exchange = exchanges.get(handle);
  if (!exchange) return;
  const { incoming, outgoing } = exchange;
  enterContext(exchange.context);
  exchange.socket._idleTimer?.refresh();
  if (event === HttpEvent.Data) incoming!._onData(data as Uint8Array | null);
  else if (event === HttpEvent.Written) outgoing!._onWritten();
  else if (event === HttpEvent.Response)
    (outgoing as ClientRequest)._onResponse(data as ResponseHead, detail as Addresses);
  else if (event === HttpEvent.Trailers) incoming!._rawTrailers = data as string[];
  else if (event === HttpEvent.Continue) outgoing!.emit("continue");
  else {
    exchanges.delete(handle);
    if (outgoing!.closed) incoming?._onAborted();
    else outgoing!.destroy(data && !incoming ? toError(data as Failure) : undefined);
  }
}

function onUpgrade(handle: number, handedOver: HandedOver, event: string): void {
  const exchange = exchanges.get(handle);
  const request = exchange?.outgoing;
  enterContext(exchange ? exchange.context : servers.get(handle)?._context);
  exchanges.delete(handle);
  upgrades().emitUpgrade(request ?? servers.get(handle), event, handedOver);
  request?._close();
}

listen(Channel.Http, (event: HttpEvent, handle: number, data: unknown, detail: unknown) => {
  switch (event) {
    case HttpEvent.Request:
    case HttpEvent.CheckContinue: {
      const socket = connections.get(handle);
      const name = event === HttpEvent.Request ? "request" : "checkContinue";
      return socket?.server._onRequest(name, socket, data as string, detail as number);
    }
    case HttpEvent.Connection:
      return servers.get(handle)?._onConnection(...(data as [number, Addresses]));
    case HttpEvent.ConnectionClosed:
      return connections.get(handle)?._onClosed();
    case HttpEvent.Upgrade:
      return onUpgrade(handle, data as HandedOver, detail as string);
    case HttpEvent.Listening:
      return servers.get(handle)?._onListening(data as Endpoint);
    case HttpEvent.ServerClosed:
      return servers.get(handle)?._onClosed(handle, data ? toError(data as Failure) : undefined);
    default:
      return onExchangeEvent(event, handle, data, detail);
  }
});

/** For `ServerResponse.call(this, request)`, in a constructor of the older kind. */
function initializeResponse(_: unknown, target: object, [request]: [IncomingMessage]): void {
  const response = Object.assign(target, new ServerResponse(request));
  response._exchange.outgoing = response;
}

export default {
  ...clientFunctions(ClientRequest),
  METHODS: host.methods(),
  STATUS_CODES,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server: callable(Server),
  ServerResponse: new Proxy(ServerResponse, { apply: initializeResponse }),
  maxHeaderSize: 16_384,
  createServer: (first?: object | Callback, second?: Callback) => new Server(first, second),
  validateHeaderName,
  validateHeaderValue,
};
