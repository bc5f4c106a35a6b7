import { type ConsoleState, createConsole, type Sink } from "./console.ts";
import { load } from "./host.ts";
import { performance } from "./web/performance.ts";

interface Output {
  write(text: string): unknown;
}

const inspection = () => load<typeof import("./inspect.ts")>("inspect");
const warn = (message: string) => load<typeof import("./node/process.ts")>("node/process").emitWarning(message);

function formatDuration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  return `${Math.floor(ms / 60_000)}:${((ms % 60_000) / 1000).toFixed(3).padStart(6, "0")} (m:ss.mmm)`;
}

export function createExtras(state: ConsoleState) {
  const { out, err, print } = state;
  const counts = new Map<string, number>();
  const starts = new Map<string, number>();

  function group(...values: unknown[]): void {
    if (values.length > 0) print(out, values);
    state.indent += "  ";
  }

  function logTime(method: string, label: string, values: unknown[]): void {
    const start = starts.get(label);
    if (start === undefined) warn(`No such label '${label}' for console.${method}()`);
    else print(out, ["%s: %s", label, formatDuration(performance.now() - start), ...values]);
  }

  return {
    group,
    groupCollapsed: group,
    groupEnd(): void {
      state.indent = state.indent.slice(2);
    },
    assert(condition: unknown, ...values: unknown[]): void {
      if (!condition) print(err, [`Assertion failed${values.length > 0 ? `: ${values[0]}` : ""}`, ...values.slice(1)]);
    },
    clear(): void {
      if (out.colors) out.write("\x1b[1;1H\x1b[0J");
    },
    count(label = "default"): void {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      print(out, [`${label}: ${count}`]);
    },
    countReset(label = "default"): void {
      if (!counts.delete(`${label}`)) warn(`Count for '${label}' does not exist`);
    },
    dir(value: unknown, options?: object): void {
      print(out, [inspection().inspect(value, { customInspect: false, colors: out.colors, ...options })]);
    },
    table(data: unknown, columns?: string[]): void {
      if (data === null || typeof data !== "object") print(out, [data]);
      else print(out, [load<typeof import("./table.ts")>("table").formatTable(data, columns, out.colors)]);
    },
    time(label = "default"): void {
      if (starts.has(`${label}`)) warn(`Label '${label}' already exists for console.time()`);
      else starts.set(`${label}`, performance.now());
    },
    timeEnd(label = "default"): void {
      logTime("timeEnd", `${label}`, []);
      starts.delete(`${label}`);
    },
    timeLog: (label = "default", ...values: unknown[]): void => logTime("timeLog", `${label}`, values),
    trace(...values: unknown[]): void {
      const frames = `${new Error().stack}`
        .split("\n")
        .filter((line, index) => index > 0 && !line.includes("flatplane:"));
      const message = inspection().format(...values);
      print(err, [[message ? `Trace: ${message}` : "Trace", ...frames].join("\n")]);
    },
    Console(first: Output | { stdout: Output; stderr?: Output }, second?: Output): Console {
      const { stdout, stderr } = "write" in first ? { stdout: first, stderr: second } : first;
      const sink = (output: Output): Sink => ({ colors: false, write: (text) => void output.write(text) });
      return createConsole(sink(stdout), sink(stderr ?? stdout));
    },
  };
}
