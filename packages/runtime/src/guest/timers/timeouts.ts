/** Timers live in the guest's heap, which bounds them: a list for each delay, as in Node, over one timer of the host's. */

import TinyQueue from "tinyqueue";
import { Channel } from "../../protocol.ts";
import { bind, load } from "../host.ts";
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

interface TimerList {
  readonly delay: number;
  expiry: number;
  /** Breaks ties, in favour of the list that was scheduled first. */
  order: number;
  /** If it was emptied and filled again since it was scheduled, the order that a new list would have had. Else zero. */
  refilled: number;
  first: Timeout | undefined;
  last: Timeout | undefined;
}

const LONGEST_DELAY = 2 ** 31 - 1;
const SPARE_LISTS = 1024;

const host = bind("timers");
const { apply } = Reflect;
const byExpiry = (left: TimerList, right: TimerList): number => left.expiry - right.expiry || left.order - right.order;
const lists = new Map<number, TimerList>();
const byNumber = new Map<number, Timeout>();
/** An emptied list stays until it comes to the top, since a timer that is cleared is often set again. */
let queue = new TinyQueue<TimerList>([], byExpiry);
let counter = 0;
let filledLists = 0;
/** While timers run, the list at the top must stay there. */
let isRunning = false;

function changeReferenced(change: number): void {
  waiting.referencedTimers += change;
  if (waiting.referencedTimers <= 1) requestDrain();
}

function dropEmptiedLists(): void {
  if (isRunning || lists.size < 2 * filledLists + SPARE_LISTS) return;
  for (const list of lists.values()) if (!list.first) lists.delete(list.delay);
  queue = new TinyQueue([...lists.values()], byExpiry);
}

function createList(delay: number, start: number): TimerList {
  dropEmptiedLists();
  const list = { delay, expiry: start + delay, order: ++counter, refilled: 0, first: undefined, last: undefined };
  lists.set(delay, list);
  queue.push(list);
  waiting.expiry = queue.peek()!.expiry;
  requestDrain();
  return list;
}

function insert(timer: Timeout, start: number): void {
  const delay = timer._idleTimeout | 0;
  let list = lists.get(delay);
  if (!list) list = createList(delay, start);
  else if (!list.first) list.refilled = ++counter;
  if (!list.first) filledLists++;
  timer._idleStart = start;
  timer._list = list;
  timer._idlePrev = list.last;
  if (list.last) list.last._idleNext = timer;
  else list.first = timer;
  list.last = timer;
  timer._destroyed = false;
  if (timer._isReferenced) changeReferenced(1);
}

function unlink(timer: Timeout): void {
  const { _list: list, _idlePrev: previous, _idleNext: next } = timer;
  if (!list) return;
  if (previous) previous._idleNext = next;
  else list.first = next;
  if (next) next._idlePrev = previous;
  else list.last = previous;
  if (!list.first) filledLists--;
  timer._list = timer._idlePrev = timer._idleNext = undefined;
  if (timer._isReferenced) changeReferenced(-1);
}

function destroy(timer: Timeout): void {
  timer._destroyed = true;
  if (timer._number !== 0) byNumber.delete(timer._number);
}

function delayOf(after: unknown): number {
  const delay = typeof after === "number" ? after : Number(after);
  if (delay > LONGEST_DELAY) {
    load<typeof import("../node/process.ts")>("node/process").emitWarning(
      `${delay} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`,
      "TimeoutOverflowWarning",
    );
  }
  return delay >= 1 && delay <= LONGEST_DELAY ? delay : 1;
}

export class Timeout {
  declare _idleTimeout: number;
  declare _idlePrev: Timeout | undefined;
  declare _idleNext: Timeout | undefined;
  declare _idleStart: number;
  declare _onTimeout: Callback | undefined;
  declare _timerArgs: unknown[] | undefined;
  declare _repeat: boolean;
  declare _destroyed: boolean;
  declare _list: TimerList | undefined;
  declare _isReferenced: boolean;
  declare _number: number;
  declare _context: unknown;

  constructor(callback: Callback, after: unknown, values: unknown[], repeats: boolean) {
    if (typeof callback !== "function") requireFunction(callback);
    this._idleTimeout = delayOf(after);
    this._idlePrev = undefined;
    this._idleNext = undefined;
    this._idleStart = 0;
    this._onTimeout = callback;
    this._timerArgs = values.length > 0 ? values : undefined;
    this._repeat = repeats;
    this._destroyed = false;
    this._list = undefined;
    this._isReferenced = true;
    this._number = 0;
    this._context = currentContext();
    insert(this, host.now());
  }

  hasRef(): boolean {
    return this._isReferenced;
  }

  ref(): this {
    if (this._list && !this._isReferenced) changeReferenced(1);
    this._isReferenced = true;
    return this;
  }

  unref(): this {
    if (this._list && this._isReferenced) changeReferenced(-1);
    this._isReferenced = false;
    return this;
  }

  refresh(): this {
    if (!this._onTimeout) return this;
    unlink(this);
    insert(this, host.now());
    return this;
  }

  close(): this {
    unlink(this);
    this._onTimeout = undefined;
    destroy(this);
    return this;
  }

  [Symbol.toPrimitive](): number {
    this._number ||= ++counter;
    if (!this._destroyed) byNumber.set(this._number, this);
    return this._number;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Timeout { _idleTimeout: ${this._idleTimeout}, _repeat: ${this._repeat}, _destroyed: ${this._destroyed} }`;
  }
}

function fire(timer: Timeout): void {
  const start = timer._repeat ? host.now() : 0;
  unlink(timer);
  enterContext(timer._context);
  try {
    if (timer._timerArgs) apply(timer._onTimeout!, timer, timer._timerArgs);
    else timer._onTimeout!();
  } catch (error) {
    reportUncaught(error);
  }
  if (timer._repeat && timer._onTimeout) {
    unlink(timer);
    insert(timer, start);
  } else if (!timer._list) destroy(timer);
  drainIfNeeded();
}

/** Runs what is due in the list at the top of the queue. It stays there meanwhile, since new lists expire later. */
function runList(list: TimerList, now: number): void {
  if (list.refilled === 0) while (list.first && now - list.first._idleStart >= list.delay) fire(list.first);
  queue.pop();
  if (list.first) {
    list.expiry = list.first._idleStart + list.delay;
    list.order = list.refilled || ++counter;
    list.refilled = 0;
    queue.push(list);
  } else lists.delete(list.delay);
}

export function rearm(): void {
  isRunning = false;
  dropEmptiedLists();
  waiting.expiry = queue.peek()?.expiry ?? 0;
}

listen(Channel.Timers, (now: number) => {
  isRunning = true;
  for (let list = queue.peek(); list && list.expiry <= now; list = queue.peek()) runList(list, now);
  rearm();
});

export function setTimeout(callback: Callback, delay?: unknown, ...values: unknown[]): Timeout {
  return new Timeout(callback, delay, values, false);
}

export function setInterval(callback: Callback, delay?: unknown, ...values: unknown[]): Timeout {
  return new Timeout(callback, delay, values, true);
}

export function clearTimeout(timer: unknown): void {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === "number" || typeof timer === "string") byNumber.get(Number(timer))?.close();
}

export function clearInterval(timer: unknown): void {
  clearTimeout(timer);
}

Object.defineProperty(setTimeout, Symbol.for("nodejs.util.promisify.custom"), {
  get: () => load<typeof import("../node/timers/promises.ts")>("node/timers/promises").default.setTimeout,
});
