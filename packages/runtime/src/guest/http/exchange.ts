import { bind } from "../host.ts";
import { currentContext } from "../tasks.ts";
import type { Connection } from "./connection.ts";
import type { IncomingMessage } from "./incoming.ts";
import type { OutgoingMessage } from "./outgoing.ts";
import type { ServerResponse } from "./server.ts";

export const host = bind("http");

/** The exchanges that the host may still send an event for. */
export const exchanges = new Map<number, Exchange>();

/** A request and its response. The host has the connection, and parses and frames the messages. */
export class Exchange {
  handle = 0;
  readonly context = currentContext();
  incoming: IncomingMessage | undefined = undefined;
  outgoing: OutgoingMessage | undefined = undefined;

  constructor(public socket: Connection) {}

  /** Sends a response's head with the first piece of its body. Both give whether the host is ready for more. */
  respond(headerLines: string, chunk: string | Uint8Array, isLast: boolean): boolean {
    const { sendDate, statusCode, statusMessage, _isHeadImplicit } = this.outgoing as ServerResponse;
    if (!sendDate) host.omitDate(this.handle);
    return host.respond(this.handle, statusCode, `${headerLines}${statusMessage}`, _isHeadImplicit, chunk, isLast);
  }

  write(chunk: string | Uint8Array, isLast: boolean): boolean {
    return host.write(this.handle, chunk, isLast);
  }

  /** The text of the head, where it is not the host that writes it. */
  fixHead(): string | undefined {
    return undefined;
  }

  abort(): void {
    if (exchanges.delete(this.handle)) host.abort(this.handle);
  }

  /** Forgets it, if neither message has more to come. */
  releaseIfDone(): void {
    if (this.outgoing!.writableFinished && this.incoming?.complete) exchanges.delete(this.handle);
  }
}
