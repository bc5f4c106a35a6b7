/**
 * The profiler thread. Warmth counts bytecode, not time, so it is slow to notice a large function, or one that spends its
 * time in the kernel. This thread looks at the guest's stack by the clock, and such a function moves up a tier at once.
 */

import { ACCEPT_SOURCE, invite, startThread, type Thread } from "@flatplane/heap";
import { Frame, type MemoryView, State, type Value } from "@flatplane/layout";

const INTERVAL_MS = 1;
const HOT_SAMPLES = 4;
/** The thread leaves an isolate that has reached no safepoint for this many samples. */
const MAX_UNREAD = 50;
/** The words that the two threads share. Each has one writer, but for `invited`. */
const Shared = { taken: 0, read: 1, invited: 2, unit: 3, COUNT: 4 } as const;

// Text, not a function, so that no bundler's helpers get into it. It reads without a lock, so a sample is only a hint.
const SERVE = `${ACCEPT_SOURCE}
function serve(invitation) {
  const { memory, shared } = invitation;
  const isAwaited = accept(invitation);
  for (let words = new Int32Array(memory.buffer); shared[${Shared.taken}] - Atomics.load(shared, ${Shared.read}) < ${MAX_UNREAD}; ) {
    if (isAwaited()) break;
    Atomics.wait(shared, ${Shared.invited}, 1, ${INTERVAL_MS});
    const frame = Atomics.load(words, ${State.frame >> 2});
    shared[${Shared.unit}] = words[(frame + ${Frame.unit}) >> 2];
    Atomics.add(shared, ${Shared.taken}, 1);
  }
  Atomics.store(shared, ${Shared.invited}, 0);
}`;

let thread: Thread | undefined;

export class HotSampler {
  private readonly shared = new Int32Array(new SharedArrayBuffer(4 * Shared.COUNT));
  private readonly counts = new Map<Value, number>();
  private invited: Thread | undefined;

  constructor(
    private readonly view: MemoryView,
    /** Whether a sample is a Feedback that is alive. */
    private readonly isKnown: (unit: Value) => boolean,
  ) {}

  /** At a safepoint: a Feedback that has now been met often enough, if there is one. */
  takeHot(): Value | undefined {
    const { shared, counts } = this;
    const taken = Atomics.load(shared, Shared.taken);
    const isNew = Atomics.exchange(shared, Shared.read, taken) !== taken;
    if (Atomics.load(shared, Shared.invited) === 0 || this.invited !== thread) this.invite();
    const unit = shared[Shared.unit] as Value;
    if (!isNew || !this.isKnown(unit)) return undefined;
    const count = ((counts.get(unit) ?? 0) + 1) % HOT_SAMPLES;
    counts.set(unit, count);
    return count === 0 ? unit : undefined;
  }

  forget(feedback: Value): void {
    this.counts.delete(feedback);
  }

  private invite(): void {
    thread ??= startThread(SERVE, (dead) => {
      if (thread === dead) thread = undefined;
    });
    this.invited = thread;
    Atomics.store(this.shared, Shared.invited, 1);
    invite(thread, { memory: this.view.memory, shared: this.shared });
  }
}
