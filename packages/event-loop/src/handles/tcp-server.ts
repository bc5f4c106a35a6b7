import type { Endpoint, HostServer, ListenOptions } from "../backend.ts";
import { type LoopError, loopError, unsupported } from "../errors.ts";
import { Handle } from "./handle.ts";
import { TcpSocket } from "./tcp-socket.ts";

export interface ServerCallbacks {
  listening?(address: Endpoint): void;
  connection(socket: TcpSocket): void;
  /** A failure to listen, after which the handle is inactive, or to accept. */
  error(error: LoopError): void;
}

/** A listening TCP socket. Closing it leaves its connections open. */
export class TcpServer extends Handle {
  readonly kind = "tcp-server";
  /** Known once it listens. */
  address: Endpoint | undefined;
  private host: HostServer | undefined;

  listen(options: ListenOptions, callbacks: ServerCallbacks): this {
    this.requireOpen();
    const { scheduler } = this;
    if (!scheduler.backend.tcp) throw unsupported("TCP");
    if (this.isActive) throw loopError("EINVAL", "the server is already listening");
    this.host = scheduler.backend.tcp.listen(options, {
      listening: (address) => {
        this.address = address;
        this.deliver(() => callbacks.listening?.(address));
      },
      connection: (accepted) => {
        const socket = new TcpSocket(scheduler, accepted);
        scheduler.post("poll", () =>
          this.isClosed ? socket.close() : scheduler.invoke(this, () => callbacks.connection(socket)),
        );
      },
      error: (error) =>
        this.deliver(() => {
          if (!this.address) this.setActive(false);
          callbacks.error(error);
        }),
    });
    this.address = this.host.address;
    scheduler.openHandles.add(this);
    this.setActive(true);
    return this;
  }

  protected release(): void {
    this.host?.close();
    this.scheduler.openHandles.delete(this);
  }

  private deliver(callback: () => void): void {
    this.scheduler.post("poll", () => {
      if (!this.isClosed) this.scheduler.invoke(this, callback);
    });
  }
}
