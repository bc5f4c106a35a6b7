/** Runs one test, in a new isolate for each of its modes. */

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import {
  type ContextOptions,
  exposeTest262,
  GuestError,
  Isolate,
  type IsolateOptions,
  type Snapshot,
} from "../../../src/index.ts";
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

const HIDE_PRINT = 'Object.defineProperty(globalThis, "print", { enumerable: false })';

interface Harness {
  readonly snapshot: Snapshot;
  readonly uses262: boolean;
}

/** Isolates that have run the harness, by the files that it had. */
const harnesses = new Map<string, Harness>();

function harnessFor({ includes }: Test, root: string, options: IsolateOptions, host: ContextOptions): Harness {
  const key = includes.join();
  if (!harnesses.has(key)) {
    const isolate = new Isolate(options);
    const context = isolate.createContext(host);
    const sources = includes.map((name) => readFileSync(join(root, "harness", name), "utf8"));
    context.evalRef(HIDE_PRINT);
    for (const [index, source] of sources.entries()) context.evalRef(source, { filename: includes[index] });
    harnesses.set(key, { snapshot: isolate.snapshot(), uses262: sources.join().includes("$262") });
    isolate.dispose();
  }
  return harnesses.get(key)!;
}

/** Gives what the test printed. */
async function execute(test: Test, mode: Mode, settings: Settings): Promise<string[]> {
  const { root, timeout } = settings;
  const printed: string[] = [];
  const print = (text: unknown): void => void printed.push(String(text));
  const modules = {
    resolve: (specifier: string, referrer?: string) => posix.join(posix.dirname(referrer || test.path), specifier),
    load: (path: string) => readFileSync(join(root, "test", path), "utf8"),
  };
  const host = { globals: { print }, modules };
  const options = { ...settings.isolate, limits: { memoryMb: MEMORY_MB, cpuMs: timeout, wallMs: timeout } };
  const harness = harnessFor(test, root, options, host);
  const isolate = Isolate.restore(harness.snapshot, { ...options, ...host });
  try {
    const [context] = isolate.contexts;
    // Defining it takes longer than most tests do, and far longer under stress.
    if (harness.uses262 || test.source.includes("$262")) exposeTest262(context, print);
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
