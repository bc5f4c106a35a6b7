import { loadBuiltIn } from "@flatplane/event-loop/node";

let hasOpenedInput = false;

/** Node changes the input's mode, and puts it back only in an orderly exit. */
export function standardInput(): typeof process.stdin {
  hasOpenedInput = true;
  return process.stdin;
}

/**
 * `process.exit` waits until V8's threads have optimized all the wasm in their queue, which can take longer than the
 * program did. Node has no `_exit`, but V8 calls it, with status 0, on being given these flags. That skips what Node's
 * own tools write at the end, so it is only for a plain run, and for the versions of V8 that it is known to work in.
 */
export function exitProcess(status: number): never {
  const { NODE_OPTIONS, NODE_V8_COVERAGE } = process.env;
  const isWatched =
    process.execArgv.length > 0 || NODE_OPTIONS || NODE_V8_COVERAGE || process.listenerCount("exit") > 0;
  // An orderly exit also lets the thread pool finish the writes that it has been given.
  const isUsingFiles = process.getActiveResourcesInfo().some((name) => name.startsWith("FSReq"));
  if (status === 0 && !isWatched && !hasOpenedInput && !isUsingFiles && process.versions.v8.startsWith("11.")) {
    const { setFlagsFromString } = loadBuiltIn("node:v8");
    setFlagsFromString("--abort-on-contradictory-flags --exit-on-contradictory-flags --trace-gc --no-trace-gc");
  }
  process.exit(status);
}
