import type EventEmitter from "node:events";
import type { HandedOver } from "../../node/http-exchange.ts";
import { load } from "../host.ts";
import { adoptSocket } from "../net/socket.ts";
import { asBuffer } from "../node/buffer.ts";
import { Exchange } from "./exchange.ts";
import { IncomingMessage } from "./incoming.ts";

// It takes the host's events for sockets.
load("node/net");

/** Gives a connection that has left HTTP to the listeners of a server or a request. */
export function emitUpgrade(
  target: EventEmitter | undefined,
  event: string,
  { head, handle, addresses, early }: HandedOver,
): void {
  const socket = adoptSocket(handle, addresses, { allowHalfOpen: head.method !== null });
  const message = Object.assign(new IncomingMessage(new Exchange(socket as never)), head);
  if (!target?.emit(event, message, socket, asBuffer(early))) socket.destroy();
}
