/** The engine hands one value from each piece of code to the jobs that it queues. Here it is a map of all the stores. */

import { engine } from "../host.ts";
import { type Callback, followContext, requireFunction } from "../tasks.ts";

/** By each storage's key. It is never changed once it is in use. */
type Stores = ReadonlyMap<object, unknown> | undefined;

const { apply } = Reflect;
const currentStores = engine.asyncContext as () => Stores;

followContext();

function runWith(stores: Stores, action: Callback, receiver: unknown, values: unknown[]): unknown {
  const outer = currentStores();
  engine.setAsyncContext(stores);
  try {
    return apply(action, receiver, values);
  } finally {
    engine.setAsyncContext(outer);
  }
}

class AsyncResource {
  readonly #stores = currentStores();

  static bind(action: Callback, _type?: string, receiver?: unknown): Callback {
    return new AsyncResource().bind(action, receiver);
  }

  runInAsyncScope(action: Callback, receiver?: unknown, ...values: unknown[]): unknown {
    return runWith(this.#stores, action, receiver, values);
  }

  bind(action: Callback, receiver?: unknown): Callback {
    requireFunction(action, "fn");
    const stores = this.#stores;
    function bound(this: unknown, ...values: unknown[]): unknown {
      return runWith(stores, action, receiver === undefined ? this : receiver, values);
    }
    return Object.defineProperty(bound, "length", { value: action.length });
  }

  /** There are no hooks to tell. */
  emitDestroy(): this {
    return this;
  }
}

export class AsyncLocalStorage {
  #key = {};

  static bind(action: Callback): Callback {
    return AsyncResource.bind(action);
  }

  static snapshot(): Callback {
    return AsyncResource.bind((action, ...values) => action(...values));
  }

  getStore(): unknown {
    return currentStores()?.get(this.#key);
  }

  enterWith(store: unknown): void {
    engine.setAsyncContext(new Map(currentStores()).set(this.#key, store));
  }

  /** What `action` does to other storages outlasts it. */
  run(store: unknown, action: Callback, ...values: unknown[]): unknown {
    const outer = this.getStore();
    this.enterWith(store);
    try {
      return apply(action, null, values);
    } finally {
      this.enterWith(outer);
    }
  }

  exit(action: Callback, ...values: unknown[]): unknown {
    return this.run(undefined, action, ...values);
  }

  disable(): void {
    this.#key = {};
  }
}

export default { AsyncResource, AsyncLocalStorage };
