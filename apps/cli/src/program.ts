/** What the command line asks to run. */

import { resolve } from "node:path";
import { loadBuiltIn } from "@flatplane/event-loop/node";
import type { Start } from "@flatplane/runtime";
import { readSource, resolveMain } from "@flatplane/runtime/node";
import type { Command } from "./command.ts";
import { standardInput } from "./exit.ts";
import { InputError } from "./failure.ts";
import { FLAGS } from "./flags.ts";

export interface Program {
  /** Undefined for the REPL. */
  readonly start: Start | undefined;
  /** Its file, or the folder that stands for it. */
  readonly path: string;
  readonly argv: string[];
}

const REASONS: Record<string, string> = {
  ENOENT: "no such file",
  MODULE_NOT_FOUND: "no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

function reasonFor(name: string, { code, message }: NodeJS.ErrnoException): string {
  const isFolder = code === "MODULE_NOT_FOUND" && loadBuiltIn("node:fs").existsSync(name);
  return isFolder ? "it is a folder with no index.js" : (REASONS[code!] ?? message);
}

function opening<Result>({ flags, operands }: Command, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const [name] = operands;
    const last = Object.keys(flags).at(-1)!;
    const mayBeValue = operands.length > 1 && flags[last] === true && FLAGS.get(last)!.optional;
    const advice = mayBeValue ? `. To give it to the flag, write --${last}=${name}` : "";
    throw new InputError(`cannot run ${name}: ${reasonFor(name, error as Error)}${advice}`);
  }
}

async function readInput(): Promise<string> {
  return (await import("node:stream/consumers")).text(standardInput());
}

export async function findProgram(command: Command): Promise<Program> {
  const { flags, operands } = command;
  const code = flags.print ?? flags.eval;
  const [name, ...rest] = operands;
  const here = process.cwd();
  if (typeof code === "string") {
    return {
      start: { kind: "eval", source: code, name: "[eval]", print: "print" in flags },
      path: here,
      argv: operands,
    };
  }
  if (name === undefined && (flags.interactive || standardInput().isTTY))
    return { start: undefined, path: here, argv: [] };
  if (name === undefined || name === "-") {
    const input = { source: await readInput(), name: "[stdin]" };
    return {
      start: flags.script ? { kind: "script", ...input } : { kind: "eval", print: false, ...input },
      path: here,
      argv: operands,
    };
  }
  const given = resolve(name);
  const argv = [given, ...rest];
  if (flags.script) {
    return {
      start: { kind: "script", source: opening(command, () => readSource(given)), name: given },
      path: given,
      argv,
    };
  }
  const path = opening(command, () => resolveMain(given));
  return { start: { kind: "file", path }, path, argv };
}
