import type { Endpoint } from "@flatplane/event-loop";
import type { ResponseHead } from "../../node/http-client.ts";
import { Channel, type Failure, HttpEvent } from "../../protocol.ts";
import { toError } from "../errors.ts";
import { ClientRequest, clientFunctions } from "../http/client.ts";
import { exchanges, host } from "../http/exchange.ts";
import { IncomingMessage } from "../http/incoming.ts";
import { OutgoingMessage, validateHeaderName, validateHeaderValue } from "../http/outgoing.ts";
import { Server, ServerResponse, STATUS_CODES, servers } from "../http/server.ts";
import { type Callback, listen } from "../tasks.ts";

function onExchangeEvent(event: HttpEvent, handle: number, data: unknown): void {
  const exchange = exchanges.get(handle);
  if (!exchange) return;
  const { incoming, outgoing } = exchange;
  outgoing!._idleTimer?.refresh();
  if (event === HttpEvent.Data) incoming!._onData(data as Uint8Array | null);
  else if (event === HttpEvent.Written) outgoing!._onWritten();
  else if (event === HttpEvent.Response) (outgoing as ClientRequest)._onResponse(data as ResponseHead);
  else {
    exchanges.delete(handle);
    if (outgoing!.closed) incoming?._onAborted();
    else outgoing!.destroy(data && !incoming ? toError(data as Failure) : undefined);
  }
}

listen(Channel.Http, (event: HttpEvent, handle: number, data: unknown) => {
  if (event === HttpEvent.Request) servers.get(handle)!._onRequest(data as string);
  else if (event === HttpEvent.Listening) servers.get(handle)?._onListening(data as Endpoint);
  else if (event === HttpEvent.ServerClosed)
    servers.get(handle)?._onClosed(handle, data ? toError(data as Failure) : undefined);
  else onExchangeEvent(event, handle, data);
});

export default {
  ...clientFunctions("http:"),
  METHODS: host.methods(),
  STATUS_CODES,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  createServer: (first?: object | Callback, second?: Callback) => new Server(first, second),
  validateHeaderName,
  validateHeaderValue,
};
