export type Listener = (data: never) => void;

/** These come from the middle of an operation on the heap, which nothing may disturb or unwind. */
const INTERRUPTING = new Set(["tier", "deopt", "ic", "shape", "gc"]);

export class Events {
  private readonly listeners = new Map<string, Set<Listener>>();
  private readonly switches = new Map<string, (isHeard: boolean) => void>();
  private interruption: string | undefined;

  /** Gives a function that stops listening. */
  on(event: string, listener: Listener): () => void {
    const listeners = this.listeners.get(event) ?? new Set();
    this.listeners.set(event, listeners.add(listener));
    this.switches.get(event)?.(true);
    return () => {
      if (listeners.delete(listener)) this.switches.get(event)?.(listeners.size > 0);
    };
  }

  /** For an event whose source can be turned off. */
  whileHeard(event: string, toggle: (isHeard: boolean) => void): void {
    this.switches.set(event, toggle);
  }

  /** The memory is going to another isolate, so the switches must no longer reach it. */
  close(): void {
    this.switches.clear();
  }

  isListening(event: string): boolean {
    return Boolean(this.listeners.get(event)?.size);
  }

  emit(event: string, data: object): void {
    for (const listener of this.listeners.get(event) ?? []) {
      if (INTERRUPTING.has(event)) this.interrupt(event, () => listener(data as never));
      else listener(data as never);
    }
  }

  requireNoInterruption(): void {
    if (this.interruption) throw new Error(`A listener of "${this.interruption}" cannot call into its isolate`);
  }

  /** What a listener throws becomes an uncaught error of the host, as with an EventTarget. */
  private interrupt(event: string, listen: () => void): void {
    const outer = this.interruption;
    this.interruption = event;
    try {
      listen();
    } catch (error) {
      queueMicrotask(() => {
        throw error;
      });
    }
    this.interruption = outer;
  }
}
