export type Phase = "timers" | "pending" | "idle" | "prepare" | "poll" | "check" | "close";

/** The handle or request that a callback belongs to. */
export interface Source {
  readonly kind: string;
  readonly id: number;
}

interface Moment {
  iteration: number;
  phase: Phase;
  /** The loop's clock, in milliseconds. */
  time: number;
}

export type TraceEvent = Moment &
  ({ type: "phase" } | { type: "wait"; timeout: number } | ({ type: "callback" } & Source));

export function formatTraceEvent(event: TraceEvent): string {
  const moment = `[loop ${event.iteration} at ${event.time} ms] ${event.phase}`;
  if (event.type === "callback") return `${moment}: ${event.kind} #${event.id}`;
  if (event.type === "phase") return moment;
  return `${moment}: waits ${event.timeout === Infinity ? "for an event" : `up to ${event.timeout} ms`}`;
}
