import { Isolate } from "../../src/index.ts";

/** Runs a script that may use V8's `%` functions, in an isolate of its own. */
export function runNatives(source, options = {}) {
  const isolate = new Isolate({ ...options, flags: { "allow-natives-syntax": true, ...options.flags } });
  try {
    return isolate.createContext().evalSync(source, { filename: "test.js" });
  } finally {
    isolate.dispose();
  }
}
