import Denque from "denque";
import type { Endpoint, HostSocket, ReadCallback } from "../backend.ts";
import { type Callback, cancelled, type LoopError, loopError, unsupported } from "../errors.ts";
import type { Scheduler } from "../scheduler.ts";
import { Handle } from "./handle.ts";

/** The host stops reading once this many bytes wait for the loop. */
const READ_AHEAD_BYTES = 64 * 1024;

/** A write or a shutdown. */
interface Outgoing {
  bytes: number;
  callback: Callback | undefined;
}

/** A TCP connection, active while it reads. Connecting, writes and the shutdown hold the loop as requests do. */
export class TcpSocket extends Handle {
  readonly kind = "tcp";
  /** Bytes that the host has not yet sent. Writers use it for back-pressure. */
  writeQueueSize = 0;
  private host: HostSocket | undefined;
  private onConnect: Callback | undefined;
  private onRead: ReadCallback | undefined;
  private readonly outgoing = new Denque<Outgoing>();
  private readonly incoming = new Denque<Uint8Array | LoopError | null>();
  private incomingBytes = 0;
  private flowing = false;
  private deliveryPosted = false;

  constructor(scheduler: Scheduler, accepted?: HostSocket) {
    super(scheduler);
    scheduler.openHandles.add(this);
    if (accepted) this.attach(accepted);
  }

  get localAddress(): Endpoint | undefined {
    return this.host?.localAddress();
  }

  get remoteAddress(): Endpoint | undefined {
    return this.host?.remoteAddress();
  }

  /** Reading and writing may start at once, before the callback. */
  connect(endpoint: Endpoint, callback: Callback): this {
    this.requireOpen();
    const { tcp } = this.scheduler.backend;
    if (!tcp) throw unsupported("TCP");
    if (this.host) throw loopError("EISCONN", "the socket is already connected");
    this.attach(tcp.connect(endpoint, (error) => this.finishConnect("poll", error)));
    this.onConnect = callback;
    this.scheduler.hold(1);
    return this;
  }

  readStart(callback: ReadCallback): this {
    this.requireHost();
    this.onRead = callback;
    this.setActive(true);
    this.updateReading();
    return this;
  }

  /** Nothing is lost: what has arrived is kept for the next `readStart`. */
  readStop(): this {
    this.setActive(false);
    this.updateReading();
    return this;
  }

  /** `bytes` must stay unchanged until the callback. */
  write(bytes: Uint8Array, callback?: Callback): void {
    const host = this.requireHost();
    this.beginOutgoing(bytes.length, callback);
    host.write(bytes, this.onSent);
  }

  /** Ends the outgoing side after the queued writes. */
  shutdown(callback?: Callback): void {
    const host = this.requireHost();
    this.beginOutgoing(0, callback);
    host.shutdown(this.onSent);
  }

  setNoDelay(enable: boolean): void {
    this.requireHost().setNoDelay(enable);
  }

  setKeepAlive(enable: boolean, delayMs = 0): void {
    this.requireHost().setKeepAlive(enable, delayMs);
  }

  protected release(): void {
    if (this.onConnect) this.finishConnect("close", cancelled());
    while (!this.outgoing.isEmpty()) this.finishOutgoing("close", cancelled());
    this.incoming.clear();
    this.host?.close();
    this.scheduler.openHandles.delete(this);
  }

  private requireHost(): HostSocket {
    this.requireOpen();
    if (!this.host) throw loopError("ENOTCONN", "the socket is not connected");
    return this.host;
  }

  private attach(host: HostSocket): void {
    this.host = host;
    host.onRead((error, chunk) => {
      if (this.isClosed) return;
      this.incoming.push(error ?? chunk);
      this.incomingBytes += chunk?.length ?? 0;
      this.updateReading();
    });
  }

  private updateReading(): void {
    const shouldFlow = this.isActive && this.incomingBytes <= READ_AHEAD_BYTES;
    if (shouldFlow !== this.flowing) {
      this.flowing = shouldFlow;
      if (shouldFlow) this.host!.resume();
      else this.host!.pause();
    }
    if (this.isActive && !this.deliveryPosted && !this.incoming.isEmpty()) {
      this.deliveryPosted = true;
      this.scheduler.post("poll", this.deliver);
    }
  }

  private readonly deliver = (): void => {
    this.deliveryPosted = false;
    try {
      while (this.isActive && !this.incoming.isEmpty()) {
        const item = this.incoming.shift() as Uint8Array | LoopError | null;
        const chunk = ArrayBuffer.isView(item) ? item : null;
        if (chunk) this.incomingBytes -= chunk.length;
        else this.setActive(false);
        this.scheduler.invoke(this, this.onRead!, chunk ? null : (item as LoopError | null), chunk);
      }
    } finally {
      this.updateReading();
    }
  };

  private beginOutgoing(bytes: number, callback: Callback | undefined): void {
    this.outgoing.push({ bytes, callback });
    this.writeQueueSize += bytes;
    this.scheduler.hold(1);
  }

  private readonly onSent = (error?: LoopError | null): void => {
    if (!this.isClosed) this.finishOutgoing("pending", error ?? null);
  };

  private finishOutgoing(phase: "pending" | "close", error: LoopError | null): void {
    const { bytes, callback } = this.outgoing.shift()!;
    this.writeQueueSize -= bytes;
    this.finishRequest(phase, callback, error);
  }

  private finishConnect(phase: "poll" | "close", error: LoopError | null): void {
    const callback = this.onConnect;
    this.onConnect = undefined;
    if (callback) this.finishRequest(phase, callback, error);
  }

  private finishRequest(
    phase: keyof Scheduler["tasks"],
    callback: Callback | undefined,
    error: LoopError | null,
  ): void {
    const { scheduler } = this;
    if (!callback) {
      scheduler.hold(-1);
      return;
    }
    scheduler.post(phase, () => {
      scheduler.hold(-1);
      scheduler.invoke(this, callback, error);
    });
  }
}
