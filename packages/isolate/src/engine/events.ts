export type Listener = (data: never) => void;

export class Events {
  private readonly listeners = new Map<string, Set<Listener>>();

  /** Gives a function that stops listening. */
  on(event: string, listener: Listener): () => void {
    const listeners = this.listeners.get(event) ?? new Set();
    this.listeners.set(event, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  isListening(event: string): boolean {
    return Boolean(this.listeners.get(event)?.size);
  }

  emit(event: string, data: object): void {
    for (const listener of this.listeners.get(event) ?? []) listener(data as never);
  }
}
