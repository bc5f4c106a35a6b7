import EventEmitter from "node:events";
import { Channel } from "../../protocol.ts";
import { codedError, invalidType, resultOf } from "../errors.ts";
import { defineLazy } from "../globals.ts";
import { bind, load, loaded } from "../host.ts";
import { exit, state } from "../lifecycle.ts";
import { listen, nextTick } from "../tasks.ts";

const host = bind("process");
const core = bind("core");

function hrtime(since?: [number, number]): [number, number] {
  const nanoseconds = Math.round(core.elapsed() * 1e6) - (since ? since[0] * 1e9 + since[1] : 0);
  return [Math.floor(nanoseconds / 1e9), nanoseconds % 1e9];
}
hrtime.bigint = (): bigint => BigInt(Math.round(core.elapsed() * 1e6));

function setExitCode(code: unknown): void {
  const status = typeof code === "string" && code !== "" ? Number(code) : (code ?? undefined);
  if (status !== undefined && !Number.isInteger(status)) throw invalidType("code", "number", code);
  state.exitCode = status as number | undefined;
}

export function emitWarning(
  given: string | Error,
  kind?: string | { type?: string; code?: string },
  code?: string,
): void {
  const options = typeof kind === "object" ? kind : { type: typeof kind === "string" ? kind : undefined, code };
  const warning: Error & { code?: string } = typeof given === "string" ? new Error(given) : given;
  if (typeof given === "string") warning.name = options.type ?? "Warning";
  if (typeof options.code === "string") warning.code = options.code;
  nextTick(() => {
    if (warning.name === "DeprecationWarning" && Reflect.get(process, "noDeprecation")) return;
    core.write(2, `(flatplane) ${warning.code ? `[${warning.code}] ` : ""}${warning.name}: ${warning.message}\n`);
    process.emit("warning", warning);
  });
}

function umask(given?: number | string): number {
  const mask = typeof given === "string" && /^[0-7]+$/.test(given) ? Number.parseInt(given, 8) : given;
  if (mask !== undefined && !Number.isInteger(mask)) throw invalidType("mask", "number", given);
  return load<typeof import("../process/umask.ts")>("process/umask").umask(mask as number | undefined);
}

function memoryUsage() {
  const { used, total, resident } = host.memory();
  return { rss: resident, heapTotal: total, heapUsed: used, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = (): number => memoryUsage().rss;

function cpuUsage(since = { user: 0, system: 0 }) {
  const { user, system } = host.cpuUsage();
  return { user: user - since.user, system: system - since.system };
}

/** A program can signal only itself. */
function kill(pid: number, given: string | number = "SIGTERM"): true {
  if (pid !== process.pid) throw codedError(Error, "EPERM", "kill EPERM");
  const { signals } = load<typeof import("./os.ts")>("node/os").default.constants;
  const signal = Object.entries(signals).find((entry) => entry.includes(given));
  if (given === 0) return true;
  if (!signal) throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${given}`);
  if (process.listenerCount(signal[0]) === 0) core.exit(128 + signal[1]);
  setImmediate(() => process.emit(signal[0], ...signal)).unref();
  return true;
}

export const process: EventEmitter & { pid: number } = Object.assign(new EventEmitter(), host.describe(), {
  ppid: 0,
  execArgv: [],
  features: {},
  config: { variables: {} },
  kill,
  release: { name: "node" },
  nextTick,
  hrtime,
  emitWarning,
  memoryUsage,
  cpuUsage,
  uptime: (): number => core.elapsed() / 1000,
  cwd: (): string => resultOf(host.cwd()),
  chdir: (directory: string): void => resultOf(host.chdir(directory)),
  umask,
  getBuiltinModule: (name: string) =>
    load<typeof import("../modules/built-ins.ts")>("modules/built-ins").findBuiltIn(name),
  exit(code?: number): never {
    if (code !== undefined) setExitCode(code);
    return exit();
  },
});

const stdio = () => load<typeof import("../process/stdio.ts")>("process/stdio");

defineLazy(process, "env", () => load<typeof import("../process/env.ts")>("process/env").env, true);
defineLazy(process, "stdin", () => load<typeof import("../process/stdin.ts")>("process/stdin").stdin, true);
defineLazy(process, "stdout", () => stdio().outputs[1], true);
defineLazy(process, "stderr", () => stdio().outputs[2], true);
Object.defineProperties(process, {
  exitCode: { get: () => state.exitCode, set: setExitCode, enumerable: true },
  mainModule: {
    get: () => loaded<typeof import("../modules/commonjs.ts")>("modules/commonjs")?.mainModule(),
    configurable: true,
  },
  [Symbol.toStringTag]: { value: "process" },
});

const isSignal = (event: unknown): event is string => typeof event === "string" && event.startsWith("SIG");

process.on("newListener", (event) => isSignal(event) && host.watchSignal(event, true));
process.on("removeListener", (event) => isSignal(event) && host.watchSignal(event, process.listenerCount(event) > 0));
listen(Channel.Signal, (signal: string) => process.emit(signal, signal));

export default process;
