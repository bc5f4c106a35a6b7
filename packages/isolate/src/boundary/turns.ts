/** How asynchronous calls share an isolate with one another, and the thread with the host's event loop. */

/** How long a guest may keep the host's loop waiting. */
export const SLICE_MS = 4;

/** Lets timers and I/O run, without a timer's least delay. */
export function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export interface Place {
  /** Undefined for the first in the line. */
  readonly ready: Promise<unknown> | undefined;
  /** May be called before `ready`, to give the place up. */
  leave(): void;
}

/** Admits its callers one at a time, in order. */
export class Line {
  private last: Promise<void> | undefined;

  join(): Place {
    const ready = this.last;
    let admitNext!: () => void;
    const done = new Promise<void>((resolve) => {
      admitNext = resolve;
    });
    const pass = (): void => {
      if (this.last === done) this.last = undefined;
      admitNext();
    };
    this.last = done;
    return { ready, leave: () => void (ready ? ready.then(pass) : pass()) };
  }
}
