/** https://dom.spec.whatwg.org/#aborting-ongoing-activities */

import { load } from "../host.ts";
import { tagClasses } from "../names.ts";
import { defineEventHandler, Event, EventTarget } from "./events.ts";
import { DOMException } from "./exception.ts";

const reasons = new WeakMap<AbortSignal, unknown>();

function abort(signal: AbortSignal, reason: unknown = new DOMException("This operation was aborted", "AbortError")) {
  if (signal.aborted) return signal;
  reasons.set(signal, reason);
  signal.dispatchEvent(new Event("abort"));
  return signal;
}

export class AbortSignal extends EventTarget {
  static abort(reason?: unknown): AbortSignal {
    return abort(new AbortSignal(), reason);
  }

  static timeout(delay: number): AbortSignal {
    const signal = new AbortSignal();
    const expire = () => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    load<typeof import("../timers/timeouts.ts")>("timers/timeouts").setTimeout(expire, delay).unref();
    return signal;
  }

  static any(sources: Iterable<AbortSignal>): AbortSignal {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) return abort(signal, source.reason);
      source.addEventListener("abort", () => abort(signal, source.reason), { signal });
    }
    return signal;
  }

  get aborted(): boolean {
    return reasons.has(this);
  }

  get reason(): unknown {
    return reasons.get(this);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `AbortSignal { aborted: ${this.aborted} }`;
  }
}

export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown): void {
    abort(this.signal, reason);
  }
}

defineEventHandler(AbortSignal, "abort");
tagClasses({ AbortController, AbortSignal });
