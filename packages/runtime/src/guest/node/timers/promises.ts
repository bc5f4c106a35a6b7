import { abortError } from "../../errors.ts";
import { Immediate } from "../../timers/immediates.ts";
import { Timeout } from "../../timers/timeouts.ts";

interface Options {
  signal?: AbortSignal;
  ref?: boolean;
}

function wait<Value>(start: (done: () => void) => Timeout | Immediate, value: Value, { signal, ref }: Options) {
  return new Promise<Value>((resolve, reject) => {
    if (signal?.aborted) return reject(abortError(signal));
    const abort = (): void => {
      handle[Symbol.dispose]();
      reject(abortError(signal!));
    };
    const handle = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    if (ref === false) handle.unref();
    signal?.addEventListener("abort", abort);
  });
}

function setTimeout<Value>(delay?: number, value?: Value, options: Options = {}): Promise<Value | undefined> {
  return wait((done) => new Timeout(done, delay, [], false), value, options);
}

function setImmediate<Value>(value?: Value, options: Options = {}): Promise<Value | undefined> {
  return wait((done) => new Immediate(done, []), value, options);
}

async function* setInterval<Value>(delay?: number, value?: Value, { signal, ref }: Options = {}) {
  let owed = 0;
  let wake = (): void => {};
  const onEvent = (event?: Event): void => {
    if (!event) owed++;
    wake();
  };
  const timer = new Timeout(onEvent, delay, [], true);
  if (ref === false) timer.unref();
  signal?.addEventListener("abort", onEvent);
  try {
    for (;;) {
      if (signal?.aborted) throw abortError(signal);
      if (owed === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      for (; owed > 0; owed--) yield value;
    }
  } finally {
    timer.close();
    signal?.removeEventListener("abort", onEvent);
  }
}

const scheduler = {
  wait: (delay: number, options?: Options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

export default { setTimeout, setImmediate, setInterval, scheduler };
