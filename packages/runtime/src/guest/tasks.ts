/** Where the host enters the guest, and the order of ticks, microtasks and rejections after each callback. */

import { Channel, type Start, Wanted } from "../protocol.ts";
import { bind, engine, load, loaded } from "./host.ts";

// biome-ignore lint/suspicious/noExplicitAny: each channel and callback has its own arguments.
export type Callback = (...values: any[]) => unknown;

interface Tick {
  readonly callback: Callback;
  readonly values: unknown[] | undefined;
  readonly context: unknown;
  next: Tick | undefined;
}

const { apply } = Reflect;
const { hasMicrotasks, runMicrotasks } = engine;
const handlers: Callback[] = [];
let firstTick: Tick | undefined;
let lastTick: Tick | undefined;
/** Whether a drain is sure to come. */
let willDrain = false;
/** One flag for both keeps `drainIfNeeded` small enough to inline. */
let hasTicksOrRejections = false;
let rejections: typeof import("./rejections.ts") | undefined;

/** What the guest waits for. The host learns of it when `dispatch` returns, so a change outside one needs a drain. */
export const waiting = {
  /** Of the next timer, or zero. */
  expiry: 0,
  referencedTimers: 0,
  hasImmediates: false,
  referencedImmediates: 0,
};

/** Until a program loads `node:async_hooks`, no callback has a context to keep. */
let followsContext = false;

export function followContext(): void {
  followsContext = true;
}

/** For `enterContext`, when a callback of the code that is running now is due. */
export function currentContext(): unknown {
  return followsContext ? engine.asyncContext() : undefined;
}

export function enterContext(context: unknown): void {
  if (followsContext) engine.setAsyncContext(context);
}

const lifecycle = () => load<typeof import("./lifecycle.ts")>("lifecycle");

export function requireFunction(value: unknown, name = "callback"): asserts value is Callback {
  if (typeof value !== "function")
    throw load<typeof import("./errors.ts")>("errors").invalidType(name, "function", value);
}

export function listen(channel: Channel, handler: Callback): void {
  handlers[channel] = handler;
}

/** Work that is queued in a call of the embedder's own has no `dispatch` around it. */
export function requestDrain(): void {
  if (willDrain) return;
  willDrain = true;
  bind("timers").requestDrain();
}

export function nextTick(callback: Callback, ...values: unknown[]): void {
  if (typeof callback !== "function") requireFunction(callback);
  const tick = { callback, values: values.length > 0 ? values : undefined, context: currentContext(), next: undefined };
  if (lastTick) lastTick.next = tick;
  else firstTick = tick;
  lastTick = tick;
  hasTicksOrRejections = true;
  if (!willDrain) requestDrain();
}

export function queueMicrotask(callback: Callback): void {
  requireFunction(callback);
  engine.enqueueMicrotask(callback);
}

export function reportUncaught(error: unknown): void {
  // First, since loading a module may throw and catch, which would lose the place of this throw.
  const location = engine.locate(error, true);
  lifecycle().uncaught(error, "uncaughtException", location);
}

/** Runs all ticks, then all microtasks, until neither is left; then reports unhandled rejections. */
function drain(): void {
  for (;;) {
    try {
      for (let tick = firstTick; tick; tick = firstTick) {
        firstTick = tick.next;
        if (!firstTick) lastTick = undefined;
        const { callback, values } = tick;
        enterContext(tick.context);
        if (values) apply(callback, undefined, values);
        else callback();
      }
      runMicrotasks();
      if (firstTick) continue;
      hasTicksOrRejections = false;
      if (!rejections?.report()) return;
    } catch (error) {
      reportUncaught(error);
    }
  }
}

/** Between the callbacks of one phase, most of which queue nothing. */
export function drainIfNeeded(): void {
  if (hasTicksOrRejections || hasMicrotasks()) drain();
}

export function dispatch(channel: Channel, first: unknown, second: unknown, third: unknown, fourth: unknown): number {
  const isOwed = willDrain;
  willDrain = true;
  // What a stopped callback left queued may be the very loop that was stopped.
  if (channel === Channel.Recover) firstTick = lastTick = undefined;
  if (isOwed) drain();
  try {
    handlers[channel](first, second, third, fourth);
  } catch (error) {
    reportUncaught(error);
  }
  drain();
  willDrain = false;
  return (
    waiting.expiry * Wanted.Expiry +
    (waiting.referencedTimers > 0 ? Wanted.TimersHold : 0) +
    (waiting.hasImmediates ? Wanted.Immediates : 0) +
    (waiting.referencedImmediates > 0 ? Wanted.ImmediatesHold : 0)
  );
}

function start(first: Start): void {
  if (first.kind === "line" || first.kind === "completion") load<typeof import("./repl.ts")>("repl").answer(first);
  else if (first.kind === "file") load<typeof import("./modules/main.ts")>("modules/main").runMain(first.path);
  else load<typeof import("./scripts.ts")>("scripts").runScript(first);
}

export function trackRejection(promise: object, handled: boolean): void {
  rejections ??= load<typeof import("./rejections.ts")>("rejections");
  rejections.track(promise, handled);
  hasTicksOrRejections = true;
  requestDrain();
}

engine.trackRejections(trackRejection);

listen(Channel.Drain, () => {});
listen(Channel.Start, start);
listen(Channel.BeforeExit, () => loaded<typeof import("./lifecycle.ts")>("lifecycle")?.beforeExit());
listen(Channel.Exit, () => loaded<typeof import("./lifecycle.ts")>("lifecycle")?.finish());
listen(Channel.Recover, () => loaded<typeof import("./timers/timeouts.ts")>("timers/timeouts")?.rearm());
