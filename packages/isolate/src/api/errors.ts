import type { LimitName } from "../engine/limits.ts";

/** Scripts whose names start with this are a runtime's own: an error is never located in one. */
export const RUNTIME_SCRIPT_PREFIX = "flatplane:";

/** A place in a guest's source. */
export interface SourceLocation {
  readonly script: string;
  /** Both count from one. */
  readonly line: number;
  readonly column: number;
  /** The lines around it, with a mark under the place. */
  readonly codeFrame: string;
}

export interface GuestErrorDetails {
  readonly guestName: string;
  readonly guestStack?: string | undefined;
  readonly location?: SourceLocation | undefined;
  readonly value?: unknown;
}

/** The guest threw, or its source has a syntax error. */
export class GuestError extends Error {
  override readonly name = "GuestError";
  /** The `name` of what was thrown, or "Error" if it has none. */
  readonly guestName: string;
  /** The guest's own stack trace, which `stack` repeats. Undefined when it threw something without one. */
  readonly guestStack: string | undefined;
  declare readonly location: SourceLocation | undefined;
  /** A copy of what was thrown, if it can be copied. */
  declare readonly value: unknown;

  constructor(message: string, { guestName, guestStack, location, value }: GuestErrorDetails) {
    super(message);
    this.guestName = guestName;
    this.guestStack = guestStack;
    const place = location ? `\n    at ${location.script}:${location.line}:${location.column}` : "";
    this.stack = guestStack ?? `${guestName}: ${message}${place}`;
    Object.defineProperties(this, { location: { value: location }, value: { value } });
  }
}

const LIMIT_MESSAGES: Record<LimitName, string> = {
  memory: "The guest ran out of memory (limits.memoryMb)",
  cpu: "The guest ran out of CPU time (limits.cpuMs)",
  wall: "The guest ran out of wall time (limits.wallMs)",
  fuel: "The guest ran out of fuel (limits.fuel)",
};

/** The guest was stopped at a limit. */
export class LimitError extends Error {
  override readonly name = "LimitError";
  readonly limit: LimitName;

  constructor(limit: LimitName) {
    super(LIMIT_MESSAGES[limit]);
    this.limit = limit;
  }
}

/** A value has no meaning on the other side. */
export class DataCloneError extends TypeError {
  override readonly name = "DataCloneError";

  constructor(what: string) {
    super(`${what} cannot be copied between the host and a guest`);
  }
}
