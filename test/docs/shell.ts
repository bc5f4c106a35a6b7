import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { root } from "../samples.ts";

const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** What the samples take the reader to have. */
const FILES = {
  FILE: "console.log(1)",
  "app.js": "console.log(1)",
  "test.js": "print($262.global === globalThis)",
  "shrunk.js": "log(1 + 1)",
  "test262/harness/assert.js": "",
  "test262/harness/sta.js": "",
  "test262/test/language/one.js": "1 + 1",
};

const afterParsing = (script) => `${script.replace("tsx", `tsx --import ${import.meta.dirname}/parse-only.ts`)} "$@"`;

/** Scripts that would take minutes still read their arguments, and then do as little as they can. */
const SHORTENED = {
  bench: `${scripts.bench} "$@" --write scripts`,
  "bench:embedding": afterParsing(scripts["bench:embedding"]),
  "bench:pauses": afterParsing(scripts["bench:pauses"]),
  fuzz: `${scripts.fuzz} "$@" --count 1`,
  conformance: `TEST262_DIR=test262 ${scripts.conformance} "$@" --jobs 1`,
  // These two would build the engine under the running tests, so `.ci/run` runs them.
  start: 'flatplane "$@"',
  test: ":",
};

const COMMANDS = `
flatplane() { "$CHECKOUT/dist/cli.cjs" "$@"; }
pnpm() { "script_$1" "\${@:2}"; }
npm() {
  if [ "$1" = run ]; then shift; fi
  if [ $# -gt 1 ]; then [ "$2" = -- ]; fi
  pnpm "$1" "\${@:3}"
}
${Object.entries(scripts)
  .map(([name, script]) => `script_${name}() { ${SHORTENED[name] ?? `${script} "$@"`}; }`)
  .join("\n")}`;

/** Gives a function that runs commands in this new folder, and returns what they print. `flatplane` is the checkout's. */
export function createShell(folder, checkout) {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  for (const name of ["apps", "examples", "test"]) symlinkSync(join(root, name), join(folder, name));
  const env = {
    PATH: [join(root, "node_modules/.bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    CHECKOUT: checkout,
    TSX_TSCONFIG_PATH: join(root, "tsconfig.json"),
  };
  return async (commands) => {
    const script = `${COMMANDS}\nset -eo pipefail\nexec 2>&1\n${commands}`;
    const result = await promisify(execFile)("bash", ["-c", script], { cwd: folder, env }).catch((failure) => failure);
    if (result instanceof Error) throw new Error(`${commands}\nended with ${result.code}:\n${result.stdout}`);
    return result.stdout;
  };
}

export async function checkSession(shell, session) {
  for (const [, command, shown] of session.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
    const parts = shown.split(/^…\n|…/m).map((part) => part.replace(/[^\w\s]/g, "\\$&"));
    expect(await shell(command), command).toMatch(new RegExp(`^${parts.join(".*")}$`, "s"));
  }
}
