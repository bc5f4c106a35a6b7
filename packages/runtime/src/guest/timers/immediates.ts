import { Channel } from "../../protocol.ts";
import { load } from "../host.ts";
import {
  type Callback,
  currentContext,
  drainIfNeeded,
  enterContext,
  listen,
  reportUncaught,
  requestDrain,
  requireFunction,
  waiting,
} from "../tasks.ts";

const { apply } = Reflect;
/** A cleared immediate stays in the list, without its callback. */
let first: Immediate | undefined;
let last: Immediate | undefined;

function changeReferenced(change: number): void {
  waiting.referencedImmediates += change;
  requestDrain();
}

export class Immediate {
  declare _idleNext: Immediate | undefined;
  declare _onImmediate: Callback | undefined;
  declare _argv: unknown[] | undefined;
  declare _destroyed: boolean;
  declare _isReferenced: boolean;
  declare _context: unknown;

  constructor(callback: Callback, values: unknown[]) {
    if (typeof callback !== "function") requireFunction(callback);
    this._idleNext = undefined;
    this._onImmediate = callback;
    this._argv = values.length > 0 ? values : undefined;
    this._destroyed = false;
    this._isReferenced = true;
    this._context = currentContext();
    if (last) last._idleNext = this;
    else first = this;
    last = this;
    waiting.hasImmediates = true;
    if (++waiting.referencedImmediates === 1) requestDrain();
  }

  hasRef(): boolean {
    return this._isReferenced;
  }

  ref(): this {
    if (this._destroyed || this._isReferenced) return this;
    this._isReferenced = true;
    changeReferenced(1);
    return this;
  }

  unref(): this {
    if (!this._isReferenced) return this;
    this._isReferenced = false;
    changeReferenced(-1);
    return this;
  }

  [Symbol.dispose](): void {
    clearImmediate(this);
  }
}

export function setImmediate(callback: Callback, ...values: unknown[]): Immediate {
  return new Immediate(callback, values);
}

export function clearImmediate(immediate: unknown): void {
  if (!(immediate instanceof Immediate)) return;
  immediate.unref()._destroyed = true;
  immediate._onImmediate = undefined;
}

listen(Channel.Immediates, () => {
  // Those that these callbacks add wait for the next turn.
  const end = last;
  for (let immediate = first; immediate; immediate = immediate === end ? undefined : first) {
    first = immediate._idleNext;
    if (!first) last = undefined;
    immediate._idleNext = undefined;
    if (immediate._destroyed) continue;
    if (immediate._isReferenced) waiting.referencedImmediates--;
    immediate._isReferenced = false;
    immediate._destroyed = true;
    enterContext(immediate._context);
    try {
      if (immediate._argv) apply(immediate._onImmediate!, immediate, immediate._argv);
      else immediate._onImmediate!();
    } catch (error) {
      reportUncaught(error);
    }
    drainIfNeeded();
  }
  waiting.hasImmediates = first !== undefined;
});

Object.defineProperty(setImmediate, Symbol.for("nodejs.util.promisify.custom"), {
  get: () => load<typeof import("../node/timers/promises.ts")>("node/timers/promises").default.setImmediate,
});
