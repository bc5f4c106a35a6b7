import { parseArgs } from "node:util";
import type { Grants } from "@flatplane/runtime";
import { FLAGS, type Flag } from "./flags.ts";

export class UsageError extends Error {}

export interface Command {
  readonly flags: Record<string, string | true | undefined>;
  readonly permissions: Grants;
  /** The file, unless code was given, and then the program's own arguments. */
  readonly operands: string[];
  readonly timeoutMs: number;
  readonly memoryMb: number;
}

const SMALLEST_HEAP_MB = 4;
const LARGEST_HEAP_MB = 1900;

const OPTIONS = Object.fromEntries(
  [...FLAGS].map(([name, { value, optional, short }]) => [
    name,
    { type: value && !optional ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
  ]),
);

/** Whether the shorter is the longer without one letter. */
const lacksOne = (shorter: string, longer: string): boolean =>
  [...longer].some((_, at) => longer.slice(0, at) + longer.slice(at + 1) === shorter);

function unknownFlag(spelling: string): UsageError {
  const letters = (name: string): string => [...name.replace(/[^a-z]/g, "")].sort().join("");
  const stem = spelling.replace(/^-+/, "");
  const near = [...FLAGS.keys()].find(
    (name) =>
      (stem.length > 2 && name.startsWith(stem)) ||
      letters(name) === letters(stem) ||
      lacksOne(stem, name) ||
      lacksOne(name, stem),
  );
  return new UsageError(`unknown flag ${spelling}${near ? `. Did you mean --${near}?` : ""}`);
}

function checkValue(name: string, flag: Flag, value: string | undefined): void {
  if (value === undefined && flag.value && !flag.optional) throw new UsageError(`--${name} needs its ${flag.value}`);
  if (value !== undefined && !flag.value) throw new UsageError(`--${name} takes no value`);
  if (value === "" && flag.optional) throw new UsageError(`--${name}= needs its ${flag.value}`);
  if (flag.choices && !flag.choices.includes(value!)) {
    throw new UsageError(`--${name} must be one of ${flag.choices.join(", ")}, not "${value}"`);
  }
}

function numberOf(flags: Command["flags"], name: string, least: number): number {
  const value = flags[name] === undefined ? Infinity : Number(flags[name]);
  if (value >= least) return value;
  throw new UsageError(`--${name} must be a number, at least ${least}, not "${flags[name]}"`);
}

/** Flags end at the file, and the rest is the program's. A classic script takes none, so flags may follow it too. */
export function parseCommand(given: string[]): Command {
  const flags: Command["flags"] = {};
  const permissions: Record<string, true | string[]> = {};
  const operands: string[] = [];
  const args = given.map((argument) => (argument === "-pe" ? "-p" : argument));
  for (const token of parseArgs({ args, options: OPTIONS, strict: false, tokens: true }).tokens) {
    if (token.kind === "positional" && flags.script && operands.length === 0) operands.push(token.value);
    else if (token.kind !== "option") {
      operands.push(...given.slice(token.kind === "positional" ? token.index : token.index + 1));
      break;
    } else {
      const { name, rawName, value } = token;
      const flag = FLAGS.get(name);
      if (!flag) throw unknownFlag(rawName);
      checkValue(name, flag, value);
      flags[name] = value ?? true;
      const kind = /^allow-(read|write|net|env)$/.exec(name)?.[1];
      const earlier = kind ? (permissions[kind] ?? []) : [];
      if (kind)
        permissions[kind] = value === undefined ||
          earlier === true || [...earlier, ...value.split(",").filter(Boolean)];
    }
  }
  // Node's `-p -e CODE`.
  if (flags.print === "-e" && operands.length > 0) flags.print = operands.shift();
  if (flags.script && operands.length === 0) throw new UsageError("--script needs its FILE");
  const memoryMb = Math.min(numberOf(flags, "memory-limit", SMALLEST_HEAP_MB), LARGEST_HEAP_MB);
  return { flags, permissions, operands, timeoutMs: numberOf(flags, "timeout", 1), memoryMb };
}
