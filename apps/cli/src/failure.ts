import { GuestError, LimitError } from "@flatplane/isolate";
import { type Command, UsageError } from "./command.ts";

export const Status = { Uncaught: 1, Usage: 9, Fault: 70, OutOfTime: 124, OutOfMemory: 125 } as const;

/** Something that the user named cannot be used. */
export class InputError extends Error {}

/** What to tell the user, and the exit status. The host's stack is shown only to whoever asks for it. */
export function describeFailure(error: unknown, command: Command | undefined): { text: string; status: number } {
  if (error instanceof UsageError) {
    return { text: `flatplane: ${error.message}\nRun flatplane --help for the flags.`, status: Status.Usage };
  }
  if (error instanceof InputError) return { text: `flatplane: ${error.message}`, status: Status.Uncaught };
  if (error instanceof LimitError) {
    return error.limit === "memory"
      ? {
          text: `flatplane: out of memory, at the limit of ${command?.memoryMb} MiB (--memory-limit)`,
          status: Status.OutOfMemory,
        }
      : {
          text: `flatplane: out of time, at the limit of ${command?.timeoutMs} ms (--timeout)`,
          status: Status.OutOfTime,
        };
  }
  if (error instanceof GuestError) {
    const { location } = error;
    const place = location ? `${location.script}:${location.line}\n${location.codeFrame}\n\n` : "";
    return { text: place + error.stack, status: Status.Uncaught };
  }
  const detail = command?.flags["internal-frames"]
    ? (error as Error).stack
    : `${error}\nThis is a fault of Flatplane's. --internal-frames shows where.`;
  return { text: `flatplane: internal error: ${detail}`, status: Status.Fault };
}
