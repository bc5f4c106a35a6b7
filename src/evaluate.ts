import {
  type ContextOptions,
  type Copied,
  type EvalOptions,
  type IsolateOptions,
  requireOptions,
} from "@flatplane/isolate";
import { Isolate } from "./isolate.ts";

export type EvaluateOptions = IsolateOptions & ContextOptions & Pick<EvalOptions, "filename">;

/** Runs a script in a sandbox of its own, and gives a copy of its completion value. */
export function evaluate(source: string, options: EvaluateOptions = {}): Copied {
  requireOptions(options, "evaluate");
  const { globals, modules, filename, ...own } = options;
  const isolate = new Isolate(own);
  try {
    return isolate.createContext({ globals, modules }).evalSync(source, { filename });
  } finally {
    // A function or a promise in the result needs its isolate, which then goes when they do.
    if (!isolate.isReferenced) isolate.dispose();
  }
}
