import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { benchPath } from "./files.ts";

export interface Engine {
  name: string;
  kind: "flatplane" | "quickjs" | "node";
  /** Node's arguments for running `file` as a classic script. */
  scriptArguments(file: string): string[];
  /** Node's arguments before those of a Node-style program, if the engine runs such programs. */
  command?: string[];
}

export interface Run {
  stdout: string;
  /** Wall time of the whole process. */
  milliseconds: number;
}

const TIMEOUT_MS = 180_000;

/** Compiles a file of `hosts/` beforehand, so that no peer is timed loading TypeScript. */
export function compileHost(name: string): string {
  const outfile = benchPath(`generated/hosts/${name}.js`);
  buildSync({ entryPoints: [benchPath(`src/hosts/${name}.ts`)], outfile, format: "esm" });
  return outfile;
}

function peer(name: string, kind: Engine["kind"], nodeFlags: string[]): Engine {
  let host: string | undefined;
  return {
    name,
    kind,
    scriptArguments(file) {
      host ??= compileHost(kind);
      return [...nodeFlags, host, file];
    },
  };
}

export const node: Engine = { ...peer("node", "node", []), command: [] };

/** QuickJS recurses on the host's stack, and the default one is too small for a compiler. */
export const peers: Engine[] = [
  peer("quickjs", "quickjs", ["--stack-size=7000"]),
  peer("jitless", "node", ["--jitless"]),
  node,
];

export function flatplane(flags: string): Engine {
  const command = [benchPath("../../dist/cli.cjs"), ...flags.split(" ").filter(Boolean)];
  return {
    name: `flatplane ${flags}`.trim(),
    kind: "flatplane",
    command,
    scriptArguments: (file) => [...command, "--script", file],
  };
}

interface Embedding {
  /** A module whose default export is an Isolate's options. */
  assembly?: string;
  /** The kinds of tier to leave out. */
  without?: string[];
}

/** Flatplane through its embedding API. */
export function embedded(name: string, { assembly, without = [] }: Embedding = {}): Engine {
  let host: string | undefined;
  const loader = assembly?.endsWith(".ts") ? ["--conditions=source", "--import", import.meta.resolve("tsx")] : [];
  const options = [...(assembly ? [`--assembly=${assembly}`] : []), ...without.map((kind) => `--without=${kind}`)];
  return {
    name,
    kind: "flatplane",
    scriptArguments(file) {
      host ??= compileHost("api");
      return [...loader, host, ...options, benchPath("../../dist/index.js"), file];
    },
  };
}

export async function runNode(args: string[]): Promise<Run> {
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: TIMEOUT_MS, maxBuffer: 2 ** 28 });
  return { stdout, milliseconds: performance.now() - start };
}

export function runScript(engine: Engine, file: string): Promise<Run> {
  return runNode(engine.scriptArguments(file));
}
