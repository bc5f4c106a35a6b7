/** As in Node, a context is no security boundary: its code has the program's limits, and can reach all that it has. */

import { unwrap } from "../compile.ts";
import { contextify, type RunScript } from "../contextify.ts";
import { codedError, invalidType } from "../errors.ts";
import { bind } from "../host.ts";
import type { Callback } from "../tasks.ts";

interface CodeGeneration {
  strings?: boolean;
}

interface Options {
  filename?: string;
  lineOffset?: number;
  columnOffset?: number;
  contextCodeGeneration?: CodeGeneration;
  codeGeneration?: CodeGeneration;
}

type OptionsGiven = Options | string | undefined;

/** To ignore one of these would run the code in another way than the program asked for. */
const LACKING = ["timeout", "microtaskMode", "parsingContext", "contextExtensions"];

const core = bind("core");
const contexts = new WeakMap<object, RunScript>();

function toOptions(given: OptionsGiven): Options {
  const options = typeof given === "string" ? { filename: given } : (given ?? {});
  const lacking = LACKING.find((name) => Reflect.get(options, name) !== undefined);
  if (lacking) throw codedError(Error, "ENOSYS", `Flatplane does not have the option ${lacking} of node:vm`);
  return options;
}

/** The source, moved to where stack traces are to show it. */
function placed(code: string, { lineOffset = 0, columnOffset = 0 }: Options): string {
  return "\n".repeat(Math.max(lineOffset, 0)) + " ".repeat(Math.max(columnOffset, 0)) + code;
}

function isContext(sandbox: object): boolean {
  if (Object(sandbox) !== sandbox) throw invalidType("object", "object", sandbox);
  return contexts.has(sandbox);
}

function createContext(sandbox: object = {}, given?: Options): object {
  if (isContext(sandbox)) return sandbox;
  const { codeGeneration } = toOptions(given);
  contexts.set(sandbox, contextify(sandbox, codeGeneration?.strings !== false));
  return sandbox;
}

class Script {
  readonly #source: string;
  readonly #filename: string;
  readonly #run: Callback;

  constructor(code: string, given?: OptionsGiven) {
    const options = toOptions(given);
    this.#source = placed(`${code}`, options);
    this.#filename = `${options.filename ?? "evalmachine.<anonymous>"}`;
    this.#run = unwrap(core.compileScript(this.#source, this.#filename, false));
  }

  runInThisContext(given?: OptionsGiven): unknown {
    toOptions(given);
    return this.#run.call(globalThis);
  }

  runInContext(sandbox: object, given?: OptionsGiven): unknown {
    toOptions(given);
    const run = contexts.get(sandbox);
    if (!run) throw invalidType("contextifiedObject", "an vm.Context", sandbox);
    return run(this.#source, this.#filename);
  }

  runInNewContext(sandbox?: object, given?: OptionsGiven): unknown {
    return this.runInContext(createContext(sandbox, { codeGeneration: toOptions(given).contextCodeGeneration }));
  }
}

function compileFunction(code: string, parameters: string[] = [], given?: Options): Callback {
  if (typeof code !== "string") throw invalidType("code", "string", code);
  const options = toOptions(given);
  return unwrap(core.compileFunction(placed(code, options), `${options.filename ?? ""}`, parameters));
}

export default {
  Script,
  compileFunction,
  createContext,
  createScript: (code: string, given?: OptionsGiven) => new Script(code, given),
  isContext,
  runInContext: (code: string, sandbox: object, given?: OptionsGiven) => new Script(code, given).runInContext(sandbox),
  runInNewContext: (code: string, sandbox?: object, given?: OptionsGiven) =>
    new Script(code, given).runInNewContext(sandbox, given),
  runInThisContext: (code: string, given?: OptionsGiven) => new Script(code, given).runInThisContext(),
};
