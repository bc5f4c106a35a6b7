/**
 * Node joins V8's compiler threads as it ends, whether by `process.exit` or for want of work. That can take longer than
 * the program did, and never returns if one of them waits for a collection: https://github.com/nodejs/node/issues/54918
 * No output is at stake here, since all of it was written synchronously.
 */

import { loadBuiltIn } from "@flatplane/event-loop/node";

let hasOpenedInput = false;

/** Node changes the input's mode, and puts it back only in an orderly exit. */
export function standardInput(): typeof process.stdin {
  hasOpenedInput = true;
  return process.stdin;
}

/** Whether an orderly exit has anything to do: write what Node's tools gathered, or finish writes to files. */
function needsOrderlyExit(): boolean {
  const { NODE_OPTIONS, NODE_V8_COVERAGE } = process.env;
  if (hasOpenedInput || process.execArgv.length > 0 || NODE_OPTIONS || NODE_V8_COVERAGE) return true;
  return process.listenerCount("exit") > 0 || process.getActiveResourcesInfo().some((name) => name.startsWith("FSReq"));
}

export function exitProcess(status: number): never {
  const { setFlagsFromString } = loadBuiltIn("node:v8");
  // Node has no `_exit`. V8 calls it, with status 0, on being given these flags, in the version where that is tested.
  if (status === 0 && process.versions.v8.startsWith("11.") && !needsOrderlyExit())
    setFlagsFromString("--abort-on-contradictory-flags --exit-on-contradictory-flags --trace-gc --no-trace-gc");
  // Otherwise collect, so that the threads have room for what they still allocate. It comes after the other listeners,
  // since V8 would reject a code cache that one of them wrote under the changed flags.
  process.on("exit", () => {
    setFlagsFromString("--expose-gc");
    loadBuiltIn("node:vm").runInNewContext("gc()");
  });
  process.exit(status);
}
