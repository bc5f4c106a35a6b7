import type { IncomingMessage, OutgoingMessage } from "node:http";
import { keepBytes, toFailure } from "../binding.ts";
import { HttpEvent } from "../protocol.ts";
import type { HandleTable, Quota } from "../quota.ts";
import type { Mailbox } from "./mailbox.ts";

export interface Shared {
  readonly quota: Quota;
  readonly mailbox: Mailbox;
  readonly exchanges: HandleTable<Exchange>;
}

/** A last piece of up to this size counts as sent at once, which saves the guest an event for most responses. */
const SMALL_PIECE = 16 * 1024;

/** The host's two messages of one request. It keeps the loop alive until both are done, or the connection is lost. */
export class Exchange {
  incoming: IncomingMessage | undefined;
  private isReceived = false;
  private isSent = false;
  private isReading = false;
  private isOver = false;
  private queuedBytes = 0;

  constructor(
    private readonly shared: Shared,
    private readonly handle: number,
    readonly outgoing: OutgoingMessage,
  ) {
    shared.mailbox.hold(1);
  }

  markReceived(): void {
    this.isReceived = true;
    if (this.isSent) this.end();
  }

  markSent(): void {
    this.isSent = true;
    if (this.isReceived) this.end();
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
      });
      incoming.on("end", () => {
        mailbox.post(HttpEvent.Data, handle, null);
        this.markReceived();
      });
    }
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

  private end(): void {
    if (this.isOver) return;
    this.isOver = true;
    const { quota, mailbox, exchanges } = this.shared;
    exchanges.remove(this.handle);
    quota.releaseBytes(this.queuedBytes);
    mailbox.hold(-1);
  }
}

/** Sets headers that are given as names and values on lines in turn. Node checks each. */
export function appendHeaders(message: OutgoingMessage, lines: readonly string[]): void {
  for (let at = 0; at + 1 < lines.length; at += 2) message.appendHeader(lines[at], lines[at + 1]);
}
