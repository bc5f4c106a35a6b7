/** Every flag is declared here, once. Those that the CLI does not use itself reach the engine under the same name. */

export interface Flag {
  readonly help: string;
  readonly short?: string;
  /** What `--help` calls its value. */
  readonly value?: string;
  /** Its value, if it has one, follows an `=`. */
  readonly optional?: boolean;
  readonly choices?: readonly string[];
}

const filtered = (help: string): Flag => ({ value: "NAME", optional: true, help });
const grant = (value: string, help: string): Flag => ({ value, optional: true, help });

export const FLAG_GROUPS: Record<string, Record<string, Flag>> = {
  Running: {
    script: { help: "run FILE as a classic script, whose top-level var is global" },
    eval: { short: "e", value: "CODE", help: "run CODE" },
    print: { short: "p", value: "CODE", help: "run CODE and print its value" },
    interactive: { short: "i", help: "open the REPL, even if the input is not a terminal" },
    help: { short: "h", help: "print this page" },
    version: { short: "v", help: "print the version" },
  },
  "Permissions (all denied by default; separate a list with commas)": {
    "allow-read": grant("PATHS", "read these files and folders, or all"),
    "allow-write": grant("PATHS", "write these files and folders, or all"),
    "allow-net": grant("HOSTS", "connect to and listen on these, as host or host:port, or all"),
    "allow-env": grant("NAMES", "read these environment variables, or all"),
  },
  Limits: {
    timeout: { value: "MS", help: "stop the program after this long (default: never)" },
    "memory-limit": { value: "MIB", help: "stop it if its heap needs more (default: the largest heap)" },
  },
  Engine: {
    "max-tier": {
      value: "TIER",
      choices: ["interpreter", "baseline", "optimizer"],
      help: "compile no further than this",
    },
    jitless: { help: "compile nothing" },
    threads: { help: "collect and compile on worker threads" },
  },
  "Looking inside (NAME selects one function)": {
    "print-ast": filtered("print syntax trees"),
    "print-bytecode": filtered("print bytecode"),
    "print-hir": filtered("print the optimizer's graph"),
    "print-lir": filtered("print the optimizer's low-level code"),
    "print-wasm": filtered("print compiled code"),
    "trace-opt": { help: "a line for each function that is compiled" },
    "trace-deopt": { help: "a line for each deoptimization, with its reason" },
    "trace-osr": { help: "a line for each loop that is replaced while it runs" },
    "trace-ic": { help: "a line for each change of an inline cache" },
    "trace-maps": { help: "a line for each new hidden class" },
    "trace-gc": { help: "a line for each collection" },
    "trace-loop": { help: "a line for each phase and callback of the event loop" },
    "cpu-prof": { value: "FILE", optional: true, help: "write a CPU profile for Chrome DevTools" },
    "cpu-prof-name": { value: "FILE", help: "its name" },
    "cpu-prof-dir": { value: "DIR", help: "its folder" },
    "cpu-prof-interval": { value: "US", help: "the microseconds between its samples (default: 500)" },
    "heap-snapshot": { value: "FILE", optional: true, help: "write a heap snapshot for Chrome DevTools, at the end" },
    "internal-frames": { help: "show the library's own frames in stack traces, and the runtime's code in the above" },
  },
  Testing: {
    "expose-gc": { help: "define gc()" },
    "allow-natives-syntax": { help: "allow %Intrinsic() calls, as in d8" },
    stress: { value: "MODE", choices: ["gc", "tiers", "deopt"], help: "do that as often as is bearable" },
    "expose-262": { help: "define test262's print and $262, and ignore unhandled rejections" },
  },
};

export const FLAGS = new Map(Object.values(FLAG_GROUPS).flatMap((group) => Object.entries(group)));
