/** How a program ends. It loads `process` only if the program has. */

import type { EventEmitter } from "node:events";
import type { SourceLocation } from "@flatplane/isolate";
import { bind, engine, load, loaded } from "./host.ts";

const UNSETTLED_AWAIT_STATUS = 13;
const FAILED_HANDLER_STATUS = 7;

export const state = {
  exitCode: undefined as number | undefined,
  isExiting: false,
  /** Whether the main module is waiting in a top-level `await`. */
  isAwaiting: false,
  /** Takes what would otherwise end the program. */
  onUncaught: undefined as ((error: unknown) => void) | undefined,
};

const loadedProcess = () => loaded<{ process: EventEmitter }>("node/process")?.process;

export function emit(event: string, first: unknown, second?: unknown): boolean {
  const process = loadedProcess();
  return (
    process !== undefined && (second === undefined ? process.emit(event, first) : process.emit(event, first, second))
  );
}

function emitExit(): void {
  if (state.isExiting) return;
  state.isExiting = true;
  emit("exit", state.exitCode ?? 0);
}

export function beforeExit(): void {
  emit("beforeExit", state.exitCode ?? 0);
}

export function exit(): never {
  emitExit();
  return bind("core").exit(state.exitCode ?? 0);
}

/** Nothing is left to wait for. */
export function finish(): void {
  if (state.isAwaiting && state.exitCode === undefined) {
    bind("core").write(2, "Warning: the program ended while a top-level await was still waiting\n");
    state.exitCode = UNSETTLED_AWAIT_STATUS;
  }
  exit();
}

function fail(error: unknown, location: SourceLocation | undefined, status: number): void {
  const report = load<typeof import("./report.ts")>("report").describeUncaught(error, location);
  state.exitCode = status;
  try {
    if (status === 1) emitExit();
  } catch {
    // The first error is the one to show.
  }
  bind("core").fail(report, state.exitCode ?? status);
}

export function uncaught(error: unknown, origin: string, location: SourceLocation | undefined): void {
  try {
    emit("uncaughtExceptionMonitor", error, origin);
    if (emit("uncaughtException", error, origin)) return;
  } catch (further) {
    fail(further, engine.locate(further, true), FAILED_HANDLER_STATUS);
  }
  if (state.onUncaught) state.onUncaught(error);
  else fail(error, location, 1);
}

/** Gives whether the program goes on knowing of it. */
export function unhandledRejection(reason: unknown, promise: object): boolean {
  if (emit("unhandledRejection", reason, promise)) return true;
  if (bind("core").ignoresRejections()) return false;
  uncaught(reason, "unhandledRejection", engine.locate(reason, false));
  return true;
}
