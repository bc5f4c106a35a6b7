import { requireAmount, requireKnown } from "./validation.ts";

/** Bounds what the host holds for a guest. Timers and all else that waits live in the guest's own heap. */
export interface Bounds {
  /** Open files, sockets, servers and HTTP exchanges together. */
  readonly handles: number;
  /** File, DNS and `fetch` operations in progress. */
  readonly requests: number;
  /** Bytes that wait to be written. The write that passes this is the last to be taken. */
  readonly queuedBytes: number;
}

export const DEFAULT_BOUNDS: Bounds = { handles: 4096, requests: 16_384, queuedBytes: 64 * 2 ** 20 };

export function resolveBounds(given: Partial<Bounds> = {}): Bounds {
  const bounds = { ...DEFAULT_BOUNDS };
  requireKnown("bound", given, Object.keys(bounds));
  for (const [name, value] of Object.entries(given) as [keyof Bounds, unknown][]) {
    if (value !== undefined) bounds[name] = requireAmount(`bounds.${name}`, value);
  }
  return bounds;
}

function exceeded(code: string, what: string, bound: keyof Bounds, most: number): Error {
  return Object.assign(new Error(`${code}: too many ${what} (bounds.${bound} is ${most})`), { code });
}

export class Quota {
  private handles = 0;
  private requests = 0;
  private queuedBytes = 0;
  private lastHandle = 0;

  constructor(readonly bounds: Bounds) {}

  get hasFreeHandle(): boolean {
    return this.handles < this.bounds.handles;
  }

  /** Gives a number that no open handle has. */
  takeHandle(): number {
    if (!this.hasFreeHandle) throw exceeded("EMFILE", "open files and sockets", "handles", this.bounds.handles);
    this.handles++;
    return ++this.lastHandle;
  }

  releaseHandle(): void {
    this.handles--;
  }

  takeBytes(count: number): void {
    const most = this.bounds.queuedBytes;
    if (count > 0 && this.queuedBytes >= most)
      throw exceeded("ENOBUFS", "bytes waiting to be written", "queuedBytes", most);
    this.queuedBytes += count;
  }

  releaseBytes(count: number): void {
    this.queuedBytes -= count;
  }

  /** Gives the function that releases it. */
  takeRequest(bytes: number): () => void {
    if (this.requests >= this.bounds.requests)
      throw exceeded("EAGAIN", "requests in progress", "requests", this.bounds.requests);
    this.takeBytes(bytes);
    this.requests++;
    return () => {
      this.requests--;
      this.releaseBytes(bytes);
    };
  }
}

/** The open things of one kind, by the numbers that the guest knows them by. */
export class HandleTable<Item> {
  private items = new Map<number, Item>();
  private removals = 0;

  constructor(private readonly quota: Quota) {}

  add(create: (handle: number) => Item): number {
    const handle = this.quota.takeHandle();
    try {
      this.items.set(handle, create(handle));
    } catch (error) {
      this.quota.releaseHandle();
      throw error;
    }
    return handle;
  }

  get(handle: number): Item | undefined {
    return this.items.get(handle);
  }

  remove(handle: number): Item | undefined {
    const item = this.items.get(handle);
    if (this.items.delete(handle)) this.quota.releaseHandle();
    // V8 links a Map's outgrown tables in a chain, through which an old one keeps every later item from dying young.
    if (++this.removals > 2 * this.items.size + 64) {
      this.items = new Map(this.items);
      this.removals = 0;
    }
    return item;
  }

  values(): Item[] {
    return [...this.items.values()];
  }
}
