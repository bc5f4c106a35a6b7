import TinyQueue from "tinyqueue";

/** The timers that are due in one millisecond, oldest first. */
interface Bucket {
  readonly due: number;
  first: TimerEntry | undefined;
  last: TimerEntry | undefined;
}

/** A timer's links. Only the queue writes them. */
export interface TimerEntry {
  bucket: Bucket | undefined;
  previous: TimerEntry | undefined;
  next: TimerEntry | undefined;
  sequence: number;
  fire(): void;
}

const SPARE_BUCKETS = 1024;
const byDue = (left: Bucket, right: Bucket) => left.due - right.due;

/** Orders timers by due time, then by start. Only distinct times enter the heap, so most operations take constant time. */
export class TimerQueue {
  private readonly buckets = new Map<number, Bucket>();
  private heap = new TinyQueue<Bucket>([], byDue);
  private size = 0;
  /** How many timers were ever added. */
  sequence = 0;

  add(entry: TimerEntry, due: number): void {
    const bucket = this.buckets.get(due) ?? this.addBucket(due);
    entry.bucket = bucket;
    entry.sequence = this.sequence++;
    entry.previous = bucket.last;
    if (bucket.last) bucket.last.next = entry;
    else bucket.first = entry;
    bucket.last = entry;
    this.size++;
  }

  remove(entry: TimerEntry): void {
    const { bucket, previous, next } = entry;
    if (!bucket) return;
    if (previous) previous.next = next;
    else bucket.first = next;
    if (next) next.previous = previous;
    else bucket.last = previous;
    entry.bucket = entry.previous = entry.next = undefined;
    this.size--;
  }

  earliest(): TimerEntry | undefined {
    for (let bucket = this.heap.peek(); bucket; bucket = this.heap.peek()) {
      if (bucket.first) return bucket.first;
      this.heap.pop();
      this.buckets.delete(bucket.due);
    }
    return undefined;
  }

  private addBucket(due: number): Bucket {
    if (this.buckets.size > 2 * this.size + SPARE_BUCKETS) this.dropEmptyBuckets();
    const bucket: Bucket = { due, first: undefined, last: undefined };
    this.buckets.set(due, bucket);
    this.heap.push(bucket);
    return bucket;
  }

  /** Stopped timers would otherwise hold memory until they were due. */
  private dropEmptyBuckets(): void {
    for (const bucket of this.buckets.values()) if (!bucket.first) this.buckets.delete(bucket.due);
    this.heap = new TinyQueue([...this.buckets.values()], byDue);
  }
}
