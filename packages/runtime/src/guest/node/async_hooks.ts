import { codedError } from "../errors.ts";
import type { Callback } from "../tasks.ts";

/** No context follows asynchronous calls here, so a resource has none to restore. */
class AsyncResource {
  static bind = <Action extends Callback>(action: Action): Action => action;

  runInAsyncScope(action: Callback, receiver: unknown, ...values: unknown[]): unknown {
    return Reflect.apply(action, receiver, values);
  }

  bind(action: Callback, receiver?: unknown): Callback {
    return receiver === undefined ? action : action.bind(receiver);
  }

  emitDestroy(): this {
    return this;
  }
}

/** Packages make one as they load. To store a value, which would then be lost, is refused. */
class AsyncLocalStorage {
  getStore(): undefined {
    return undefined;
  }

  run(): never {
    throw codedError(Error, "ENOSYS", "Flatplane does not have AsyncLocalStorage of node:async_hooks");
  }

  enterWith(): never {
    return this.run();
  }
}

export default { AsyncResource, AsyncLocalStorage };
