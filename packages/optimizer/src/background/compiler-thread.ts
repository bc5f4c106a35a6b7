/** The process's one compiler thread. It starts on first use, serves every isolate, and never keeps the process alive. */

import { Inbox, startThread, type Thread } from "@flatplane/heap";
import { THREAD_SOURCE } from "../../generated/thread.ts";
import type { Product, Request } from "./work.ts";

/** After this long without an answer, the thread is dead or a page's event loop has had no turn to deliver one. */
const PATIENCE_MS = 1000;

export interface Order {
  /** Null if the main thread must do the work after all. */
  product?: Product | null;
}

class CompilerThread {
  readonly thread: Thread;
  private readonly inbox = new Inbox<Product | null>();
  /** Unanswered, oldest first. At first it has one, which stands for the thread's start. */
  private readonly orders: Order[] = [{}];
  private isResponsive = false;
  private lastNews = 0;

  constructor(onDeath: () => void) {
    this.thread = startThread(THREAD_SOURCE, () => {
      this.giveUp();
      onDeath();
    });
    this.thread.postMessage(this.inbox.farEnd, [this.inbox.farEnd]);
  }

  get isAvailable(): boolean {
    this.receive();
    return this.isResponsive;
  }

  send(request: Request): Order {
    const order = {};
    if (this.orders.push(order) === 1) this.lastNews = performance.now();
    this.inbox.port.postMessage(request, [request.graph.words.buffer]);
    return order;
  }

  /** Fills in the orders that have been answered. */
  receive(): void {
    for (let answer = this.inbox.take(); answer !== undefined; answer = this.inbox.take()) {
      this.orders.shift()!.product = answer;
      this.isResponsive = true;
      this.lastNews = performance.now();
    }
    if (this.isResponsive && this.orders.length > 0 && performance.now() - this.lastNews > PATIENCE_MS) this.giveUp();
  }

  private giveUp(): void {
    this.isResponsive = false;
    for (const order of this.orders) order.product = null;
  }
}

let current: CompilerThread | undefined;

export function compilerThread(): CompilerThread {
  if (current) return current;
  const started: CompilerThread = new CompilerThread(() => {
    if (current === started) current = undefined;
  });
  current = started;
  return started;
}
