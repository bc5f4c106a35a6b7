import type { IncomingMessage, OutgoingMessage } from "node:http";
import type { Socket } from "node:net";
import { hostSocket } from "@flatplane/event-loop/node";
import { codedError, type Host, keepBytes, toFailure } from "../binding.ts";
import { HttpEvent } from "../protocol.ts";
import type { HandleTable, Quota } from "../quota.ts";
import type { Mailbox } from "./mailbox.ts";

export interface Shared {
  readonly quota: Quota;
  readonly mailbox: Mailbox;
  readonly exchanges: HandleTable<Exchange>;
}

export function addressesOf({ localAddress, localPort, remoteAddress, remotePort }: Socket) {
  return {
    local: { host: localAddress ?? "", port: localPort ?? 0 },
    remote: { host: remoteAddress ?? "", port: remotePort ?? 0 },
  };
}

/** A message whose connection goes on in another protocol, as a socket of `node:net`. */
export function handOver(host: Host, message: IncomingMessage, socket: Socket, early: Uint8Array) {
  const { method = null, url = "", statusCode = null, statusMessage = null, httpVersion, rawHeaders } = message;
  socket.allowHalfOpen = true;
  return {
    head: { method, url, statusCode, statusMessage, httpVersion, _headerLines: rawHeaders.join("\n"), complete: true },
    addresses: addressesOf(socket),
    handle: host.sockets.add(() => host.loop.tcpSocket(hostSocket(socket))),
    early: new Uint8Array(early),
  };
}

export type HandedOver = ReturnType<typeof handOver>;

/** A last piece of up to this size counts as sent at once, which saves the guest an event for most responses. */
const SMALL_PIECE = 16 * 1024;

/** The host's two messages of one request. It keeps the loop alive while the guest waits for either. */
export class Exchange {
  incoming: IncomingMessage | undefined;
  private isReceived = false;
  private isSent = false;
  private isReading = false;
  private isClosed = false;
  private wantsData = false;
  private holds = false;
  private isOver = false;
  private queuedBytes = 0;

  constructor(
    private readonly shared: Shared,
    private readonly handle: number,
    readonly outgoing: OutgoingMessage,
    /** Those that are open on a server's connection. */
    private readonly siblings?: Exchange[],
  ) {
    this.updateHold();
    siblings?.push(this);
  }

  markReceived(): void {
    this.isReceived = true;
    if (this.isSent) this.end();
    else if (this.isClosed) this.fail();
  }

  markSent(): void {
    this.isSent = true;
    if (this.isReceived) this.end();
    else this.updateHold();
  }

  setResponse(response: IncomingMessage): void {
    this.incoming = response.on("error", (error) => this.fail(error));
    this.updateHold();
  }

  /** Nothing more can be sent. A response that has come whole may still be read. */
  markClosed(): void {
    this.isClosed = true;
    if (this.isReceived || !this.incoming?.complete) this.fail();
  }

  /** Sends the guest one chunk of the body, or null at its end. */
  read(): void {
    const { incoming, handle } = this;
    const { mailbox } = this.shared;
    if (!incoming) return;
    if (!this.isReading) {
      this.isReading = true;
      incoming.on("data", (chunk) => {
        incoming.pause();
        mailbox.post(HttpEvent.Data, handle, chunk);
        this.wantsData = false;
        this.updateHold();
      });
      incoming.on("end", () => {
        if (incoming.rawTrailers.length > 0) mailbox.post(HttpEvent.Trailers, handle, incoming.rawTrailers);
        mailbox.post(HttpEvent.Data, handle, null);
        this.markReceived();
      });
    }
    this.wantsData = true;
    this.updateHold();
    incoming.resume();
  }

  /** Gives whether the guest may go on at once. If not, it is sent `Written` when it may. */
  write(data: string | Uint8Array, isLast: boolean): boolean {
    const { outgoing } = this;
    const { quota, mailbox } = this.shared;
    if (outgoing.writableEnded) return true;
    const chunk = typeof data === "string" ? data : keepBytes(data);
    const size = chunk.length;
    quota.takeBytes(size);
    this.queuedBytes += size;
    if (isLast && size <= SMALL_PIECE) {
      outgoing.end(size > 0 ? chunk : undefined);
      return true;
    }
    let isReady = false;
    const onSent = (): void => {
      if (this.isOver) return;
      quota.releaseBytes(size);
      this.queuedBytes -= size;
      if (!isReady) mailbox.post(HttpEvent.Written, this.handle);
    };
    if (isLast) outgoing.prependOnceListener("finish", onSent).end(chunk);
    else {
      if (size === 0) outgoing.flushHeaders();
      isReady = outgoing.write(chunk, onSent);
    }
    return isReady;
  }

  /** The connection was lost before the exchange was done. */
  fail(error?: unknown): void {
    if (this.isOver) return;
    this.shared.mailbox.post(HttpEvent.Aborted, this.handle, error && toFailure(error));
    this.abort();
  }

  abort(): void {
    this.end();
    this.outgoing.destroy();
    this.incoming?.destroy();
  }

  end(): void {
    if (this.isOver) return;
    this.isOver = true;
    const { quota, exchanges } = this.shared;
    exchanges.remove(this.handle);
    quota.releaseBytes(this.queuedBytes);
    this.siblings?.splice(this.siblings.indexOf(this), 1);
    this.updateHold();
  }

  /** As in Node, a body that nobody reads does not keep a program from ending. */
  private updateHold(): void {
    const holds = !this.isOver && (!this.isSent || !this.incoming || this.wantsData);
    if (holds !== this.holds) this.shared.mailbox.hold(holds ? 1 : -1);
    this.holds = holds;
  }
}

/** Sets headers that are given as names and values on lines in turn. Node checks each. */
export function appendHeaders(message: OutgoingMessage, lines: readonly string[]): void {
  for (let at = 0; at + 1 < lines.length; at += 2) message.appendHeader(lines[at], lines[at + 1]);
}

/** A head is not counted among the queued bytes, so it has a bound of its own. */
const LONGEST_HEAD = 64 * 1024;

export function linesOf(head: string): string[] {
  if (typeof head === "string" && head.length <= LONGEST_HEAD) return head.split("\n");
  throw codedError("HPE_HEADER_OVERFLOW", `The headers of a message may have at most ${LONGEST_HEAD} characters`);
}
