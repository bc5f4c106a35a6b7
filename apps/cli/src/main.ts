#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { format, inspect, parseArgs } from "node:util";
import { GuestError, Isolate, LimitError } from "../../../src/index.ts";

const { values, positionals } = parseArgs({
  strict: false,
  options: {
    script: { type: "string" },
    eval: { type: "string", short: "e" },
    print: { type: "string", short: "p" },
    timeout: { type: "string" },
    "memory-limit": { type: "string" },
    "max-tier": { type: "string" },
    stress: { type: "string" },
  },
});

const LARGEST_HEAP_MB = 1900;
const isolate = new Isolate({
  flags: values,
  limits: {
    cpuMs: Number.POSITIVE_INFINITY,
    wallMs: Number(values.timeout ?? Number.POSITIVE_INFINITY),
    memoryMb: Number(values["memory-limit"] ?? LARGEST_HEAP_MB),
  },
});
const log = (...items: unknown[]): void => void process.stdout.write(`${format(...items)}\n`);
const context = isolate.createContext({ globals: { console: { log, error: log } } });
isolate.on("unhandledRejection", report);

function report(error: unknown): void {
  if (error instanceof LimitError) {
    console.error(error.message);
    process.exitCode = error.limit === "memory" ? 125 : 124;
  } else if (error instanceof GuestError) {
    const { location } = error;
    if (location) console.error(`${location.script}:${location.line}\n${location.codeFrame}\n`);
    console.error(error.stack);
    process.exitCode = 1;
  } else throw error;
}

try {
  const filename = (values.script ?? positionals[0]) as string | undefined;
  const source = filename ? readFileSync(filename, "utf8") : `${values.eval ?? values.print}`;
  if (values.print) log(inspect(context.evalSync(source, { filename: "[eval]" })));
  else context.evalRef(source, { filename: filename ?? "[eval]" });
} catch (error) {
  report(error);
}
