import type { Failure, Outcome } from "../protocol.ts";
import { load } from "./host.ts";

export type CodedError = Error & { code?: string };

export function codedError(Kind: ErrorConstructor, code: string, message: string): CodedError {
  const error = new Kind(message);
  Error.captureStackTrace(error, codedError);
  return Object.assign(error, { code });
}

const inspect = (value: unknown): string => load<typeof import("./inspect.ts")>("inspect").inspect(value, { depth: 0 });

function received(value: unknown): string {
  if (value === undefined || value === null) return `${value}`;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") return `an instance of ${value.constructor?.name ?? "Object"}`;
  return `type ${typeof value} (${inspect(value)})`;
}

export function invalidType(name: string, type: string, value: unknown): CodedError {
  const message = `The "${name}" argument must be ${type.startsWith("an ") ? "" : "of type "}${type}. Received ${received(value)}`;
  return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

export function outOfRange(name: string, range: string, value: unknown): CodedError {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${inspect(value)}`;
  return codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

export function requireWithin(name: string, value: unknown, least: number, most: number): number {
  if (typeof value !== "number") throw invalidType(name, "number", value);
  if (!(value >= least && value <= most)) throw outOfRange(name, `>= ${least} && <= ${most}`, value);
  return value;
}

export function requireInteger(name: string, value: unknown, least = 0, most = 2 ** 32): number {
  if (typeof value === "number" && !Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  return requireWithin(name, value, least, most);
}

export function invalidValue(name: string, value: unknown): CodedError {
  return codedError(
    TypeError,
    "ERR_INVALID_ARG_VALUE",
    `The argument '${name}' is invalid. Received ${inspect(value)}`,
  );
}

export function abortError(signal: AbortSignal): CodedError {
  const error = new Error("The operation was aborted", { cause: signal.reason });
  return Object.assign(error, { code: "ABORT_ERR", name: "AbortError" });
}

export function toError({ name, message, cause, ...fields }: Failure): CodedError {
  const Kind = name === "TypeError" ? TypeError : name === "RangeError" ? RangeError : Error;
  return Object.assign(new Kind(message, cause && { cause: toError(cause) }), fields);
}

export function resultOf<Result>(outcome: Outcome<Result>): Result {
  if (outcome[0]) throw toError(outcome[0]);
  return outcome[1] as Result;
}
