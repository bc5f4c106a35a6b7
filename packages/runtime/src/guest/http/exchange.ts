import { bind } from "../host.ts";
import type { Connection } from "./connection.ts";
import type { IncomingMessage } from "./incoming.ts";
import type { OutgoingMessage } from "./outgoing.ts";

export const host = bind("http");

/** The exchanges that the host may still send an event for. */
export const exchanges = new Map<number, Exchange>();

/** A request and its response. The host has the connection, and parses and frames the messages. */
export class Exchange {
  handle = 0;
  incoming: IncomingMessage | undefined = undefined;
  outgoing: OutgoingMessage | undefined = undefined;

  constructor(readonly socket: Connection) {}

  abort(): void {
    if (exchanges.delete(this.handle)) host.abort(this.handle);
  }

  /** Forgets it, if neither message has more to come. */
  releaseIfDone(): void {
    if (this.outgoing!.writableFinished && this.incoming?.complete) exchanges.delete(this.handle);
  }
}
