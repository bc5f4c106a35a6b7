import { FLAG_GROUPS, type Flag } from "./flags.ts";

const USAGE = `Flatplane runs JavaScript and TypeScript in a sandbox.

Usage
  flatplane [FLAGS] FILE [ARGS]    an ES module or CommonJS, by Node's rules; - is the standard input
  flatplane [FLAGS] --script FILE  a classic script
  flatplane [FLAGS] -e CODE
  flatplane [FLAGS]                the REPL`;

const STATUSES = `Exit status
  0 done, 1 uncaught error, 9 bad usage, 124 out of time, 125 out of memory, or the program's own`;

const COLUMN = 28;

function describe([name, { short, value, optional, choices, help }]: [string, Flag]): string {
  const spelling = `${short ? `-${short}, ` : ""}--${name}${optional ? `[=${value}]` : value ? ` ${value}` : ""}`;
  return `  ${spelling.padEnd(COLUMN)}${help}${choices ? `: ${choices.join(", ")}` : ""}`;
}

export function helpPage(): string {
  const groups = Object.entries(FLAG_GROUPS).map(([title, flags]) =>
    [title, ...Object.entries(flags).map(describe)].join("\n"),
  );
  return `${[USAGE, ...groups, STATUSES].join("\n\n")}\n`;
}
