/** Runs one test, in a new isolate for each of its modes. */

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { exposeTest262, GuestError, Isolate, type IsolateOptions, type Snapshot } from "../../../src/index.ts";
import { type Mode, modesOf, type Test } from "./suite.ts";

export interface Settings {
  readonly root: string;
  /** For each mode of a test, in milliseconds. */
  readonly timeout: number;
  readonly isolate: IsolateOptions;
}

const MEMORY_MB = 1024;
const MAX_MESSAGE_LENGTH = 300;
const ASYNC_DONE = "Test262:AsyncTestComplete";

/** Isolates that have run the harness, by the files that it had. */
const snapshots = new Map<string, Snapshot>();

function createIsolate(includes: readonly string[], settings: Settings): Isolate {
  const { root, timeout } = settings;
  const options = { ...settings.isolate, limits: { memoryMb: MEMORY_MB, cpuMs: timeout, wallMs: timeout } };
  const key = includes.join();
  if (!snapshots.has(key)) {
    const isolate = new Isolate(options);
    const context = isolate.createContext();
    for (const name of includes) context.evalRef(readFileSync(join(root, "harness", name), "utf8"), { filename: name });
    snapshots.set(key, isolate.snapshot());
    isolate.dispose();
  }
  return Isolate.restore(snapshots.get(key)!, options);
}

/** Gives what the test printed. */
async function execute(test: Test, mode: Mode, settings: Settings): Promise<string[]> {
  const isolate = createIsolate(test.includes, settings);
  try {
    const printed: string[] = [];
    const [context] = isolate.contexts;
    context.setModules({
      resolve: (specifier: string, referrer: string) => posix.join(posix.dirname(referrer || test.path), specifier),
      load: (path: string) => readFileSync(join(settings.root, "test", path), "utf8"),
    });
    exposeTest262(context, (text) => printed.push(text));
    if (mode === "module") await context.import(`./${posix.basename(test.path)}`);
    else context.evalRef(mode === "strict" ? `"use strict";${test.source}` : test.source, { filename: test.path });
    return printed;
  } finally {
    isolate.dispose();
  }
}

async function runMode(test: Test, mode: Mode, settings: Settings): Promise<string | undefined> {
  try {
    const printed = await execute(test, mode, settings);
    if (test.negative) return `Expected a ${test.negative.type} (${test.negative.phase})`;
    if (!test.flags.includes("async") || printed.join() === ASYNC_DONE) return undefined;
    return printed.find((line) => line !== ASYNC_DONE) ?? "$DONE was not called exactly once";
  } catch (error) {
    if (!(error instanceof GuestError)) return (error as Error).stack!.split("\n", 3).join(" ").replace(/\s+/g, " ");
    return error.guestName === test.negative?.type ? undefined : `${error.guestName}: ${error.message}`;
  }
}

/** Gives the reason for the first failure, or undefined. */
export async function runTest(test: Test, settings: Settings): Promise<string | undefined> {
  for (const mode of modesOf(test)) {
    const failure = await runMode(test, mode, settings);
    if (failure !== undefined) return failure.replaceAll("\n", " ").slice(0, MAX_MESSAGE_LENGTH);
  }
  return undefined;
}
