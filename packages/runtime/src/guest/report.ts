/** Describes an uncaught value, even for a program that has broken the built-ins or the value's getters. */

import type { SourceLocation } from "@flatplane/isolate";
import type { Report } from "../bindings/core.ts";
import { engine, load, loaded } from "./host.ts";

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function textOf(read: () => unknown): string | undefined {
  const value = attempt(read);
  return typeof value === "string" ? value : undefined;
}

const inspect = (value: unknown) => textOf(() => load<typeof import("./inspect.ts")>("inspect").inspect(value));

export function describeUncaught(thrown: unknown, thrownAt: SourceLocation | undefined): Report {
  if (thrown === null || (typeof thrown !== "object" && typeof thrown !== "function")) {
    const message = textOf(() => String(thrown)) ?? "";
    return { name: "Error", message, text: `Uncaught ${message}`, location: thrownAt };
  }
  const error = thrown as Error;
  const location = attempt(() => loaded<typeof import("./compile.ts")>("compile")?.placeOf(error)) ?? thrownAt;
  const name = textOf(() => error.name) ?? textOf(() => error.constructor.name) ?? "Error";
  const message = textOf(() => error.message);
  const heading = message ? `${name}: ${message}` : name;
  if (engine.typeName(error) !== "JSError") {
    const text = textOf(() => error.stack) ?? (message === undefined ? `Uncaught ${inspect(error) ?? name}` : heading);
    return { name, message: message ?? "", text, location };
  }
  const hasMore = attempt(() => Object.keys(error).length > 0 || "cause" in error || "errors" in error);
  const text = (hasMore ? inspect(error) : undefined) ?? textOf(() => error.stack) ?? heading;
  return { name, message: message ?? "", text, location };
}
