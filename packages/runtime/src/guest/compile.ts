import type { SourceLocation } from "@flatplane/isolate";
import type { Compiled } from "../compile.ts";
import type { Callback } from "./tasks.ts";

let newest: { error: Error; location: SourceLocation | undefined } | undefined;

/** The function that the host has compiled, or else its syntax error. */
export function unwrap(compiled: Compiled): Callback {
  if (typeof compiled === "function") return compiled;
  const { name, message, location } = compiled;
  const error = name === "SyntaxError" ? new SyntaxError(message) : new RangeError(message);
  const place = location ? `\n    at ${location.script}:${location.line}:${location.column}` : "";
  error.stack = `${name}: ${message}${place}`;
  newest = { error, location };
  throw error;
}

/** Where a syntax error is in the source that failed to compile. */
export function placeOf(error: unknown): SourceLocation | undefined {
  return newest && newest.error === error ? newest.location : undefined;
}
