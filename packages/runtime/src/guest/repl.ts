/** The guest's half of a REPL: it runs lines, prints their values, and finds completions. */

import type { Start } from "../protocol.ts";
import { unwrap } from "./compile.ts";
import { console } from "./console.ts";
import { bind, engine } from "./host.ts";
import { inspect } from "./inspect.ts";
import { state } from "./lifecycle.ts";
import { defineModuleGlobals } from "./scripts.ts";

const core = bind("core");
const { reply } = bind("repl");
const colors = core.colorDepth(1) > 1;

function show(value: unknown): void {
  Object.assign(globalThis, { _: value });
  console.log("%s", inspect(value, { colors, showProxy: true }));
}

function showError(error: unknown): void {
  Object.assign(globalThis, { _error: error });
  const text = inspect(error, { colors }).replace(/\n +at .*?(?= \{$|$)/gm, "");
  console.log("Uncaught %s", text);
}

state.onUncaught = showError;
defineModuleGlobals("[repl]");

async function evaluateLine({ source, name, awaits }: Start & { kind: "line" }): Promise<void> {
  try {
    const result = unwrap(core.compileScript(source, name, awaits)).call(globalThis);
    show(awaits ? await result : result);
  } catch (error) {
    showError(error);
  }
  reply([]);
}

/** The names on the value that a dotted path leads to. Of the program's own code, only getters can run. */
function namesOn(path: string): string[] {
  const names: string[] = [];
  try {
    const value = path === "" ? globalThis : unwrap(core.compileScript(path, "[repl]", false)).call(globalThis);
    for (
      let object = Object(value);
      object && engine.typeName(object) !== "JSProxy";
      object = Object.getPrototypeOf(object)
    ) {
      for (const name of Object.getOwnPropertyNames(object)) if (/^[\p{L}$_]/u.test(name)) names.push(name);
    }
  } catch {
    // What cannot be evaluated has no completions.
  }
  return names;
}

export function answer(question: Start & { kind: "line" | "completion" }): void {
  if (question.kind === "line") evaluateLine(question);
  else reply(namesOn(question.path));
}
