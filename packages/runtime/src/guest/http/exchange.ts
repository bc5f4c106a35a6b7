import EventEmitter from "node:events";
import { bind } from "../host.ts";
import type { Callback } from "../tasks.ts";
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
  remoteAddress: string | undefined = undefined;
  remotePort = 0;
  private standIn: Connection | undefined = undefined;

  get socket(): Connection {
    this.standIn ??= new Connection(this);
    return this.standIn;
  }

  abort(): void {
    if (exchanges.delete(this.handle)) host.abort(this.handle);
  }

  /** Forgets it, if neither message has more to come. */
  releaseIfDone(): void {
    if (this.outgoing!.writableFinished && this.incoming?.complete) exchanges.delete(this.handle);
  }
}

/** Stands for the socket, which stays on the host. */
class Connection extends EventEmitter {
  readonly remoteAddress: string | undefined;
  readonly remotePort: number;
  readonly #exchange: Exchange;

  constructor(exchange: Exchange) {
    super();
    this.#exchange = exchange;
    this.remoteAddress = exchange.remoteAddress;
    this.remotePort = exchange.remotePort;
  }

  get destroyed(): boolean {
    return this.#exchange.outgoing!.destroyed;
  }

  get readable(): boolean {
    return !this.destroyed;
  }

  get writable(): boolean {
    return !this.destroyed;
  }

  destroy(error?: Error): this {
    this.#exchange.outgoing!.destroy(error);
    return this;
  }

  setTimeout(delay: number, callback?: Callback): this {
    this.#exchange.outgoing!.setTimeout(delay, callback);
    return this;
  }

  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }
}
