/** https://html.spec.whatwg.org/#channel-messaging, within one program. A port cannot be sent through another. */

import { tagClasses } from "../names.ts";
import type { Callback } from "../tasks.ts";
import { setImmediate } from "../timers/immediates.ts";
import { structuredClone } from "./clone.ts";
import { defineEventHandler, Event, EventTarget, type Handler, type Options } from "./events.ts";

export class MessageEvent extends Event {
  readonly data: unknown;
  readonly origin: string;
  readonly lastEventId: string;
  readonly ports = [];

  constructor(type: string, options?: { data?: unknown; origin?: string; lastEventId?: string; bubbles?: boolean }) {
    super(type, options);
    this.data = options?.data ?? null;
    this.origin = options?.origin ?? "";
    this.lastEventId = options?.lastEventId ?? "";
  }
}

const peers = new WeakMap<MessagePort, MessagePort>();

/** Unlike Node's, one that only listens does not keep the program alive, since no other thread could write to it. */
export class MessagePort extends EventTarget {
  /** What has come before it was started. */
  #early: unknown[] | undefined = [];
  /** For the methods of an EventEmitter, whose listeners take the data and not its event. */
  readonly #adapters = new WeakMap<Callback, Handler>();

  postMessage(value: unknown, transfer?: ArrayBuffer[] | { transfer?: ArrayBuffer[] }): void {
    const data = structuredClone(value, Array.isArray(transfer) ? { transfer } : transfer);
    const peer = peers.get(this);
    if (peer) peer.#receive(data);
  }

  start(): void {
    const early = this.#early ?? [];
    this.#early = undefined;
    for (const data of early) this.#receive(data);
  }

  close(): void {
    const peer = peers.get(this);
    for (const port of peer ? [this, peer] : []) {
      peers.delete(port);
      setImmediate(() => port.dispatchEvent(new Event("close")));
    }
  }

  ref(): void {}
  unref(): void {}

  /** As in Node, to listen is to start. */
  override addEventListener(type: string, handler: Handler | null, options?: Options): void {
    super.addEventListener(type, handler, options);
    if (type === "message" && handler) this.start();
  }

  on(type: string, listener: Callback): this {
    this.addEventListener(type, this.#adapterOf(listener));
    return this;
  }

  once(type: string, listener: Callback): this {
    this.addEventListener(type, this.#adapterOf(listener), { once: true });
    return this;
  }

  removeListener(type: string, listener: Callback): this {
    this.removeEventListener(type, this.#adapterOf(listener));
    return this;
  }

  off(type: string, listener: Callback): this {
    return this.removeListener(type, listener);
  }

  #adapterOf(listener: Callback): Handler {
    if (!this.#adapters.has(listener))
      this.#adapters.set(listener, (event) => listener.call(this, event instanceof MessageEvent ? event.data : event));
    return this.#adapters.get(listener)!;
  }

  #receive(data: unknown): void {
    if (this.#early) this.#early.push(data);
    else setImmediate(() => this.dispatchEvent(Object.assign(new MessageEvent("message"), { data })));
  }
}

export class MessageChannel {
  readonly port1 = new MessagePort();
  readonly port2 = new MessagePort();

  constructor() {
    peers.set(this.port1, this.port2).set(this.port2, this.port1);
  }
}

defineEventHandler(MessagePort, "message");
tagClasses({ MessageChannel, MessageEvent, MessagePort });
