import { engine, load } from "./host.ts";

interface Rejection {
  readonly promise: object;
  next: Rejection | undefined;
}

// A list of its own, so that it works whatever a program has done to the built-ins.
let first: Rejection | undefined;
let last: Rejection | undefined;
let reported: WeakSet<object> | undefined;

const lifecycle = () => load<typeof import("./lifecycle.ts")>("lifecycle");

export function track(promise: object, handled: boolean): void {
  if (handled && !reported?.has(promise)) {
    // The usual case, `await` of a rejection, must not make the list grow for as long as microtasks run.
    while (first && (first.promise === promise || engine.isHandled(first.promise))) first = first.next;
    if (!first) last = undefined;
    return;
  }
  const rejection = { promise, next: undefined };
  if (last) last.next = rejection;
  else first = rejection;
  last = rejection;
}

/** Gives whether a listener ran, and so may have queued more work. */
export function report(): boolean {
  const end = last;
  let ranListener = false;
  for (let rejection = first; rejection; rejection = rejection === end ? undefined : first) {
    first = rejection.next;
    if (!first) last = undefined;
    const { promise } = rejection;
    if (!engine.isHandled(promise)) {
      ranListener = true;
      if (!lifecycle().unhandledRejection(engine.promiseDetails(promise)[1], promise)) continue;
      reported ??= new WeakSet();
      reported.add(promise);
    } else if (reported?.delete(promise)) {
      ranListener = true;
      lifecycle().emit("rejectionHandled", promise);
    }
  }
  return ranListener;
}
