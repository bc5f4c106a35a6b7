import { addAbortSignal, Duplex, type DuplexOptions } from "node:stream";
import type { Endpoint } from "@flatplane/event-loop";
import { type Failure, NetEvent } from "../../protocol.ts";
import { codedError, toError } from "../errors.ts";
import { bind } from "../host.ts";
import { asBuffer, Buffer } from "../node/buffer.ts";
import { type Callback, currentContext, enterContext, nextTick } from "../tasks.ts";
import { setImmediate } from "../timers/immediates.ts";
import { setTimeout, type Timeout } from "../timers/timeouts.ts";
import { ADDRESS_OPTIONS, refuseOptions } from "./lacking-options.ts";
import { type Addresses, describeAddresses, describeEndpoint, readEndpoint } from "./server.ts";

type Done = (error?: Error | null) => void;

const host = bind("net");

export const sockets = new Map<number, Socket>();

export class Socket extends Duplex {
  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;
  timeout: number | undefined;
  declare localAddress?: string;
  declare localPort?: number;
  declare remoteAddress?: string;
  declare remotePort?: number;
  declare remoteFamily?: string;
  declare _undestroy: () => void;
  #handle: number | undefined;
  #context: unknown;
  #local: Endpoint | undefined;
  #wantsMore = false;
  #isReferenced = true;
  #idleTimer: Timeout | undefined;
  /** The stream makes one write at a time. */
  #onWritten: Done | undefined;

  constructor(options: DuplexOptions = {}) {
    const { allowHalfOpen = false, highWaterMark, signal } = options;
    super({ allowHalfOpen, highWaterMark, decodeStrings: false, emitClose: false });
    if (signal) addAbortSignal(signal, this);
  }

  get pending(): boolean {
    return this.#local === undefined || this.destroyed;
  }

  get bufferSize(): number {
    return this.writableLength;
  }

  get readyState(): string {
    if (this.connecting) return "opening";
    if (this.readable) return this.writable ? "open" : "readOnly";
    return this.writable ? "writeOnly" : "closed";
  }

  address(): object {
    return this.#local ? describeEndpoint(this.#local) : {};
  }

  connect(...values: unknown[]): this {
    const [options, callback] = readEndpoint(values);
    const { port, host: name = "localhost" } = options;
    refuseOptions(options, ADDRESS_OPTIONS);
    if (callback) this.once("connect", callback);
    if (this.destroyed) this.#reopen();
    this.connecting = true;
    try {
      this._attach(host.connect(port, name));
    } catch (error) {
      this.destroy(error as Error);
    }
    return this;
  }

  setTimeout(delay: number, callback?: Callback): this {
    this.timeout = delay;
    this.#idleTimer?.close();
    this.#idleTimer = delay > 0 && !this.destroyed ? setTimeout(() => this.emit("timeout"), delay).unref() : undefined;
    if (!callback) return this;
    return delay > 0 ? this.once("timeout", callback) : this.off("timeout", callback);
  }

  setNoDelay(enable = true): this {
    if (this.#handle !== undefined) host.setNoDelay(this.#handle, enable);
    return this;
  }

  setKeepAlive(enable = false, delay = 0): this {
    if (this.#handle !== undefined) host.setKeepAlive(this.#handle, enable, delay);
    return this;
  }

  ref(): this {
    return this.#setReferenced(true);
  }

  unref(): this {
    return this.#setReferenced(false);
  }

  destroySoon(): void {
    if (this.writableFinished) this.destroy();
    else this.end().once("finish", () => this.destroy());
  }

  _attach(handle: number): void {
    this.#handle = handle;
    this.#context = currentContext();
    sockets.set(handle, this);
    if (!this.#isReferenced) this.unref();
  }

  _onConnected(addresses: Addresses): void {
    this.#local = addresses.local;
    this.connecting = false;
    Object.assign(this, describeAddresses(addresses));
    if (this.#wantsMore) host.setReading(this.#handle!, true);
    else this.read(0);
  }

  _onEvent(event: NetEvent, data: unknown): void {
    enterContext(this.#context);
    this.#idleTimer?.refresh();
    if (event === NetEvent.Data) this.#onData(data as Uint8Array | null);
    else if (event === NetEvent.Failed) this.destroy(toError(data as Failure));
    else if (event === NetEvent.Written) {
      const done = this.#onWritten;
      this.#onWritten = undefined;
      done?.(data ? toError(data as Failure) : null);
    } else {
      this._onConnected(data as Addresses);
      this.emit("connect");
      this.emit("ready");
    }
  }

  override write(chunk: unknown, ...rest: never[]): boolean {
    if (!this.writableEnded || !this.readableEnded || this.allowHalfOpen) return super.write(chunk, ...rest);
    const error = codedError(Error, "EPIPE", "This socket has been ended by the other party");
    const done: unknown = rest.at(-1);
    if (typeof done === "function") nextTick(done as Callback, error);
    this.destroy(error);
    return false;
  }

  override _read(): void {
    if (this.#wantsMore) return;
    this.#wantsMore = true;
    if (!this.pending) host.setReading(this.#handle!, true);
  }

  override _write(chunk: string | Uint8Array, encoding: BufferEncoding, done: Done): void {
    const data = typeof chunk === "string" && encoding !== "utf8" ? Buffer.from(chunk, encoding) : chunk;
    this.#send(done, (handle) => {
      this.bytesWritten += host.write(handle, data);
    });
  }

  override _writev(chunks: { chunk: string | Uint8Array; encoding: BufferEncoding }[], done: Done): void {
    const parts = chunks.map(({ chunk, encoding }) =>
      typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk,
    );
    this._write(Buffer.concat(parts), "utf8", done);
  }

  override _final(done: Done): void {
    if (this.#handle === undefined) done();
    else this.#send(done, host.shutdown);
  }

  override _destroy(error: Error | null, done: Done): void {
    this.connecting = false;
    this.#idleTimer?.close();
    if (this.#handle !== undefined) host.close(this.#handle);
    sockets.delete(this.#handle!);
    this.#handle = undefined;
    this.#onWritten?.(error ?? codedError(Error, "ECANCELED", "write ECANCELED"));
    done(error);
    setImmediate(() => this.emit("close", error !== null));
  }

  /** A socket that has closed may connect again. */
  #reopen(): void {
    this._undestroy();
    this.#local = this.#onWritten = undefined;
    this.#wantsMore = false;
    this.bytesRead = this.bytesWritten = 0;
  }

  #send(done: Done, start: (handle: number) => void): void {
    try {
      if (this.#handle === undefined) throw codedError(Error, "ERR_SOCKET_CLOSED", "Socket is closed");
      start(this.#handle);
      this.#onWritten = done;
    } catch (error) {
      done(error as Error);
    }
  }

  #onData(bytes: Uint8Array | null): void {
    this.bytesRead += bytes?.length ?? 0;
    const hasRoom = this.push(bytes && asBuffer(bytes));
    // The end is announced even if nothing is reading.
    if (!bytes) this.read(0);
    else if (!hasRoom && this.#handle !== undefined) {
      this.#wantsMore = false;
      host.setReading(this.#handle, false);
    }
  }

  #setReferenced(referenced: boolean): this {
    this.#isReferenced = referenced;
    if (this.#handle !== undefined) host.setReferenced(this.#handle, referenced);
    return this;
  }
}

/** For a connection that the host has open already. */
export function adoptSocket(handle: number, addresses: Addresses, options: DuplexOptions): Socket {
  const socket = new Socket(options);
  socket._attach(handle);
  socket._onConnected(addresses);
  return socket;
}
