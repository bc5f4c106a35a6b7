import { type Context, Isolate, type IsolateOptions } from "flatplane";
import { Runtime, type RuntimeOptions } from "flatplane/runtime";
import { readSource } from "flatplane/runtime/node";

/** Runs a file as a classic script, with `console` and timers, until its event loop is empty. */
export async function runScript(file: string, engine: IsolateOptions, runtime: RuntimeOptions = {}): Promise<Context> {
  if (!file) throw new Error("Give the script to run");
  const context = new Isolate({ limits: { cpuMs: Number.POSITIVE_INFINITY }, ...engine }).createContext();
  await new Runtime(context, runtime).run({ kind: "script", source: readSource(file), name: file });
  return context;
}
