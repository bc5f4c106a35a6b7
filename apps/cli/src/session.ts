import { formatTraceEvent } from "@flatplane/event-loop";
import { exposeTest262 } from "@flatplane/isolate";
import type { BindingMakers, Output, ProcessOptions, Runtime } from "@flatplane/runtime";
import { createNodeRuntime, standardOutput } from "@flatplane/runtime/node";
import { Isolate } from "../../../src/isolate.ts";
import type { Command } from "./command.ts";
import { standardInput } from "./exit.ts";
import { startProfiles } from "./profiles.ts";
import type { Program } from "./program.ts";

export interface Session {
  readonly isolate: Isolate;
  readonly runtime: Runtime;
  readonly output: Output;
}

function processOptions({ argv, start }: Program): ProcessOptions {
  return {
    argv: [process.argv[1], ...argv],
    env: process.env,
    pid: process.pid,
    chdir: (directory) => process.chdir(directory),
    cpuUsage: () => process.cpuUsage(),
    residentMemory: () => process.memoryUsage.rss(),
    // The REPL reads the input itself.
    stdin: start && standardInput,
    onSignal(signal, listener) {
      process.on(signal, listener);
      return () => process.off(signal, listener);
    },
  };
}

/** An isolate and a runtime, as the flags ask for them. */
export function openSession(command: Command, program: Program, bindings?: BindingMakers): Session {
  const { flags, permissions, timeoutMs, memoryMb } = command;
  const output = standardOutput(() => runtime.exit(0));
  const print = (text: string): void => output.write(1, `${text}\n`);
  const isolate = new Isolate({ flags, print, limits: { cpuMs: Infinity, memoryMb } });
  const context = isolate.createContext();
  if (flags["expose-262"]) exposeTest262(context, print);
  if (flags["expose-gc"]) context.setGlobals({ gc: () => isolate.collectGarbage() });
  const runtime: Runtime = createNodeRuntime(context, {
    program: program.path,
    process: processOptions(program),
    permissions,
    timeoutMs,
    output,
    bindings,
    ignoresRejections: "expose-262" in flags,
    // A host of test262 knows no CommonJS.
    defaultFormat: flags["expose-262"] ? "module" : undefined,
    interruptible: program.start === undefined,
    trace: flags["trace-loop"] ? (event) => print(formatTraceEvent(event)) : undefined,
  });
  startProfiles(isolate, command);
  return { isolate, runtime, output };
}
