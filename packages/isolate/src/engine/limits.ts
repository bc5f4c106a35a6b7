import { EXCEPTION, type MemoryView, State } from "@flatplane/layout";
import { Refusal } from "./values.ts";

export type LimitName = "memory" | "cpu" | "wall" | "fuel";

/** `Infinity` lifts a limit. Time and fuel are counted for each call in. */
export interface Limits {
  readonly memoryMb: number;
  readonly cpuMs: number;
  readonly wallMs: number;
  /** About one unit for each call and each turn of a loop. */
  readonly fuel: number;
  /** In frames. */
  readonly stackDepth: number;
}

export const DEFAULT_LIMITS: Limits = {
  memoryMb: 128,
  cpuMs: 10_000,
  wallMs: Number.POSITIVE_INFINITY,
  fuel: Number.POSITIVE_INFINITY,
  stackDepth: 12_000,
};

export const UNTIMED: Limits = { ...DEFAULT_LIMITS, cpuMs: Number.POSITIVE_INFINITY };

/** What a call has spent. */
export interface Usage {
  readonly cpuMs: number;
  readonly fuel: number;
}

const LEAST: Limits = { memoryMb: 1, cpuMs: 0, wallMs: 0, fuel: 0, stackDepth: 16 };

/** A misspelt or senseless limit must not leave a guest with more than was meant. */
export function resolveLimits(given: Partial<Limits> | undefined, defaults: Limits = DEFAULT_LIMITS): Limits {
  if (given === undefined || given === null) return defaults;
  if (typeof given !== "object") throw new TypeError(`The limits must be an object, not ${typeof given}`);
  const limits = { ...defaults };
  for (const [name, value] of Object.entries(given) as [keyof Limits, unknown][]) {
    if (!Object.hasOwn(LEAST, name))
      throw new TypeError(`There is no limit "${name}". Use ${Object.keys(LEAST).join(", ")}.`);
    if (value === undefined) continue;
    if (typeof value !== "number") throw new TypeError(`limits.${name} must be a number, not ${typeof value}`);
    if (!(value >= LEAST[name])) throw new RangeError(`limits.${name} must be at least ${LEAST[name]}, not ${value}`);
    limits[name] = value;
  }
  return limits;
}

export function limitsOfCall(options: { readonly limits?: Partial<Limits> } | undefined, isolates: Limits): Limits {
  if (!options) return isolates;
  const limits = resolveLimits(options.limits, isolates);
  if (limits.memoryMb !== isolates.memoryMb || limits.stackDepth !== isolates.stackDepth) {
    throw new TypeError("limits.memoryMb and limits.stackDepth belong to the isolate, not to a call");
  }
  return limits;
}

/** The budget between two looks at the clock. */
const SLICE = 10_000;

/** What one call in from the host may spend, and has spent. The work that it leads to later draws on it too. */
export class Allowance implements Usage {
  cpuMs = 0;
  fuel = 0;
  readonly limits: Limits;
  readonly wallDeadline: number;

  constructor(limits: Limits) {
    const { wallMs } = limits;
    this.limits = limits;
    this.wallDeadline = wallMs === Number.POSITIVE_INFINITY ? wallMs : performance.now() + wallMs;
  }
}

/** Hands out the budget, and terminates the guest when a limit is reached. */
export class Meter {
  readonly limits: Limits;
  readonly memoryBytes: number;
  /** Why the guest is being terminated. */
  reached: LimitName | "interrupt" | undefined;
  private readonly view: MemoryView;
  private granted = 0;
  private allowance: Allowance;
  private lastCheck = 0;
  /** When the CPU time or the wall time will run out, unless the guest is paused first. */
  private deadline = Number.POSITIVE_INFINITY;

  constructor(view: MemoryView, limits: Limits) {
    this.view = view;
    this.memoryBytes = limits.memoryMb * 2 ** 20;
    this.limits = limits;
    this.allowance = new Allowance(limits);
  }

  /** The time of the last check. */
  get now(): number {
    return this.lastCheck;
  }

  /** Starts to draw on an allowance, or goes on after a pause. */
  start(allowance: Allowance): void {
    this.allowance = allowance;
    this.lastCheck = performance.now();
    this.deadline = Math.min(this.lastCheck + allowance.limits.cpuMs - allowance.cpuMs, allowance.wallDeadline);
    this.reached = undefined;
    this.view.store32(State.terminating, 0, 0);
    this.refill();
  }

  /** Counts what was spent and checks the limits. The budget stays empty, so a safepoint is still to come. */
  check(): boolean {
    const { view, allowance } = this;
    allowance.fuel += this.granted - view.load32(State.budget) - view.load32(State.unspentBudget);
    this.grant(0);
    const now = performance.now();
    allowance.cpuMs += now - this.lastCheck;
    this.lastCheck = now;
    if (allowance.fuel >= allowance.limits.fuel) this.terminate("fuel");
    else if (allowance.cpuMs >= allowance.limits.cpuMs) this.terminate("cpu");
    else if (now >= allowance.wallDeadline) this.terminate("wall");
    return this.reached !== undefined;
  }

  /** After host code, whose time the budget knows nothing of. A safepoint is due if the time is up. */
  glance(): void {
    if (this.deadline !== Number.POSITIVE_INFINITY && performance.now() >= this.deadline) this.check();
  }

  refill(): void {
    this.grant(Math.min(SLICE, Math.ceil(this.allowance.limits.fuel - this.allowance.fuel)));
  }

  terminate(limit: LimitName | "interrupt"): void {
    this.reached ??= limit;
    this.view.store32(State.terminating, 0, 1);
  }

  /** For host code that works for the guest, and has taken this much of the host's memory so far. */
  pollFromHost(hostBytes: number): void {
    if (hostBytes > this.memoryBytes) this.terminate("memory");
    if (this.check()) throw new Refusal(EXCEPTION);
  }

  /** So that it can be a leaf's context. */
  readonly poll = (): void => this.pollFromHost(0);

  private grant(units: number): void {
    this.granted = units;
    this.view.store32(State.budget, 0, units);
    this.view.store32(State.unspentBudget, 0, 0);
  }
}
