import type { Request } from "@flatplane/event-loop";
import { version } from "../../package.json";
import { answer, attempt, codedError, type Host } from "../binding.ts";
import { refusal } from "../permissions.ts";
import { Channel } from "../protocol.ts";

/** What `process` shows of the host. */
export interface ProcessOptions {
  readonly argv?: readonly string[];
  /** The guest sees only what `permissions.env` grants. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly platform?: string;
  readonly arch?: string;
  readonly pid?: number;
  readonly cwd?: () => string;
  readonly chdir?: (directory: string) => void;
  readonly cpuUsage?: () => { user: number; system: number };
  /** The bytes of the whole process. Without this, those of the guest's heap. */
  readonly residentMemory?: () => number;
  readonly stdin?: () => AsyncIterable<Uint8Array>;
  /** Gives a function that stops listening. */
  readonly onSignal?: (signal: string, listener: () => void) => () => void;
}

/** The version of Node whose behaviour the runtime follows. */
const NODE_VERSION = "20.20.0";

/** Libraries look for these in passing, and work without them: they read as unset, where others are refused. */
const OPTIONAL_VARIABLE = /^(NODE_.*|DEBUG.*|.*COLORS?|COLORTERM|COLUMNS|TERM(_.*)?|CI|LANG(UAGE)?|LC_.*|TZ|_)$/;

export function processBinding(host: Host, options: ProcessOptions) {
  const { argv = ["flatplane"], env = {}, platform = "linux", arch = "wasm32", pid = 1 } = options;
  const signals = new Map<string, () => void>();
  let input: AsyncIterator<Uint8Array> | undefined;
  /** It outlives a cancelled request, so that no input is lost. */
  let nextChunk: Promise<IteratorResult<Uint8Array>> | undefined;
  let reading: Request | undefined;

  host.onDispose(() => {
    for (const stop of signals.values()) stop();
  });

  async function readChunk(): Promise<Uint8Array | null> {
    input ??= options.stdin?.()[Symbol.asyncIterator]();
    nextChunk ??= input?.next();
    return (await nextChunk)?.value ?? null;
  }

  return {
    describe: () => ({
      title: "flatplane",
      version: `v${NODE_VERSION}`,
      versions: { node: NODE_VERSION, flatplane: version },
      argv: [...argv],
      argv0: argv[0],
      execPath: argv[0],
      platform,
      arch,
      pid,
    }),
    environment: () =>
      Object.fromEntries(Object.entries(env).filter(([name]) => host.permissions.allowsVariable(name))) as Record<
        string,
        string
      >,
    refuseIfHidden(name: string): void {
      if (!Object.hasOwn(env, name) || host.permissions.allowsVariable(name) || OPTIONAL_VARIABLE.test(name)) return;
      throw refusal("env", "read the environment variable", name);
    },
    cwd: () => attempt(() => options.cwd?.() ?? "/"),
    chdir: (directory: string) =>
      attempt(() => {
        if (!options.chdir) throw codedError("ENOSYS", "This program cannot change its directory");
        options.chdir(directory);
      }),
    cpuUsage: () => options.cpuUsage?.() ?? { user: 0, system: 0 },
    memory(): { used: number; total: number; resident: number } {
      const { young, old, fixed, large, committed } = host.context.isolate.heapStatistics();
      return { used: young + old + fixed + large, total: committed, resident: options.residentMemory?.() ?? committed };
    },
    readInput(id: number): void {
      answer(host, id, (done) => {
        reading = host.loop.request("stdin", readChunk, (error, chunk) => {
          if (!error) nextChunk = undefined;
          done(error, chunk);
        });
      });
    },
    cancelInput: (): void => void reading?.cancel(),
    watchSignal(signal: string, watches: boolean): void {
      if (watches === signals.has(signal) || !options.onSignal || !/^SIG(INT|TERM|HUP|USR2|WINCH)$/.test(signal))
        return;
      if (watches)
        signals.set(
          signal,
          options.onSignal(signal, () => host.loop.defer(() => host.send(Channel.Signal, signal))),
        );
      else {
        signals.get(signal)!();
        signals.delete(signal);
      }
    },
  };
}
