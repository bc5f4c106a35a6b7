/** An error with one of libuv's codes, such as `ENOENT`. */
export type LoopError = Error & { code?: string };

export type Callback<Result = void> = (error: LoopError | null, result: Result) => void;

export function loopError(code: string, message: string): LoopError {
  return Object.assign(new Error(`${code}: ${message}`), { code });
}

export function cancelled(): LoopError {
  return loopError("ECANCELED", "operation canceled");
}

export function unsupported(service: string): LoopError {
  return loopError("ENOSYS", `this back end has no ${service}`);
}
