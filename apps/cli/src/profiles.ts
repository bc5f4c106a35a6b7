/** `--cpu-prof` and `--heap-snapshot`. Both are written as the process ends, however the program did. */

import { accessSync, closeSync, constants, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { CpuProfile, Isolate } from "@flatplane/isolate";
import { type Command, UsageError } from "./command.ts";

/** As Node names them, such as `CPU.20270104.141259.4242.0.001.cpuprofile`. */
function defaultName(prefix: string, extension: string): string {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", ".");
  return `${prefix}.${stamp}.${process.pid}.0.001.${extension}`;
}

/** The folder is checked first, so that a long run is not lost to a typing mistake. */
function writeAtExit(path: string, produce: () => Iterable<string>): void {
  const failure = (error: unknown): string => `cannot write ${path}: ${(error as Error).message}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw new UsageError(failure(error));
  }
  process.once("exit", () => {
    try {
      const pieces = produce();
      const file = openSync(path, "w");
      for (const piece of pieces) writeFileSync(file, piece);
      closeSync(file);
    } catch (error) {
      writeFileSync(2, `flatplane: ${failure(error)}\n`);
      process.exitCode ||= 1;
    }
  });
}

function profileText(profile: CpuProfile): string {
  return JSON.stringify(profile, (key, value) =>
    key === "url" && isAbsolute(value) ? pathToFileURL(value).href : value,
  );
}

export function startProfiles(isolate: Isolate, { flags }: Command): void {
  const textOf = (name: string): string | undefined => (flags[name] === true ? undefined : flags[name]);
  const stray = Object.keys(flags).find((name) => name.startsWith("cpu-prof-"));
  if (stray && !flags["cpu-prof"]) throw new UsageError(`--${stray} needs --cpu-prof`);
  if (flags["cpu-prof"]) {
    const interval = textOf("cpu-prof-interval");
    if (interval !== undefined && !(Number(interval) >= 1))
      throw new UsageError(`--cpu-prof-interval must be a number, at least 1, not "${interval}"`);
    const name = textOf("cpu-prof") ?? textOf("cpu-prof-name") ?? defaultName("CPU", "cpuprofile");
    const stop = isolate.startCpuProfile(interval ? { intervalUs: Number(interval) } : {});
    writeAtExit(resolve(textOf("cpu-prof-dir") ?? "", name), () => [profileText(stop())]);
  }
  if (flags["heap-snapshot"]) {
    writeAtExit(resolve(textOf("heap-snapshot") ?? defaultName("Heap", "heapsnapshot")), () => isolate.heapSnapshot());
  }
}
