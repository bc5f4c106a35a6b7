import { type Context, GuestError, type Reference, type SourceLocation } from "@flatplane/isolate";

export interface CompileFailure {
  name: string;
  message: string;
  location: SourceLocation | undefined;
}

/** As the guest gets it: the host gives a reference to the function. */
export type Compiled = ((...values: unknown[]) => unknown) | CompileFailure;

const lastCompiled = new WeakMap<Context, Reference>();

/** For a binding to return. The reference lasts only until the next one is made. */
export function compile(context: Context, ...values: Parameters<Context["compileFunction"]>): Compiled {
  // Left to the host's collector, it would keep its source until the guest next waited.
  lastCompiled.get(context)?.dispose();
  try {
    const code = context.compileFunction(...values);
    lastCompiled.set(context, code);
    return code as unknown as Compiled;
  } catch (error) {
    if (!(error instanceof GuestError)) throw error;
    return { name: error.guestName, message: error.message, location: error.location };
  }
}
