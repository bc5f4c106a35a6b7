import EventEmitter from "node:events";
import { type Addresses, describeAddresses, describeEndpoint } from "../net/server.ts";
import type { Callback } from "../tasks.ts";
import { setTimeout, type Timeout } from "../timers/timeouts.ts";

/** Stands for a socket, which stays on the host: it has the addresses, a timeout and the means to close, but no bytes. */
export class Connection extends EventEmitter {
  destroyed = false;
  connecting = false;
  _idleTimer: Timeout | undefined = undefined;
  #addresses: Addresses = {};
  readonly #close: (isGentle: boolean, error?: Error) => void;

  constructor(close: (isGentle: boolean, error?: Error) => void) {
    super();
    this.#close = close;
  }

  get readable(): boolean {
    return !this.destroyed;
  }

  get writable(): boolean {
    return !this.destroyed;
  }

  address(): object {
    return this.#addresses.local ? describeEndpoint(this.#addresses.local) : {};
  }

  destroy(error?: Error): this {
    this.destroyed = true;
    this.#close(false, error);
    return this;
  }

  end(): this {
    this.#close(true);
    return this;
  }

  destroySoon(): void {
    this.end();
  }

  setTimeout(delay: number, callback?: Callback): this {
    this._idleTimer?.close();
    this._idleTimer = delay > 0 && !this.destroyed ? setTimeout(() => this.emit("timeout"), delay).unref() : undefined;
    if (!callback) return this;
    return delay > 0 ? this.once("timeout", callback) : this.off("timeout", callback);
  }

  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  _onConnected(addresses: Addresses): void {
    this.#addresses = addresses;
    Object.assign(this, describeAddresses(addresses));
  }

  _onClosed(): void {
    this.destroyed = true;
    this._idleTimer?.close();
    this.emit("close", false);
  }
}
