import { Isolate, type IsolateOptions } from "flatplane";

/** Checks by name. Each throws or rejects when the implementation breaks its seam's contract. */
export type Contract = Record<string, () => void | Promise<void>>;

export async function withIsolate<Result>(
  options: IsolateOptions,
  action: (isolate: Isolate) => Result | Promise<Result>,
): Promise<Result> {
  const isolate = new Isolate({ ...options, limits: { cpuMs: Number.POSITIVE_INFINITY, ...options.limits } });
  try {
    return await action(isolate);
  } finally {
    isolate.dispose();
  }
}

/** The script's completion value, awaited. */
export function resultOf(options: IsolateOptions, source: string): Promise<unknown> {
  return withIsolate(options, (isolate) => isolate.createContext().eval(source));
}
