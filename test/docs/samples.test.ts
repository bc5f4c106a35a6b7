// Runs each sample of the README and docs/, by its language and the mark that follows it.
//
// js, ts      a module of its own, where `EXPRESSION; // => VALUE` is an assertion
// js guest    a script for the command line
// js NAME.js  the same, and the page's later commands find it under that name
// sh          commands that must succeed
// console     commands after `$ `, each with what it prints, where `…` stands for any text
// diff PATH   a change to the engine. The page's commands run on a build that has all of them
// text        not code
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { bundling, createProject, root, runNode } from "../samples.ts";
import { buildFork } from "./fork.ts";
import { pages } from "./pages.ts";
import { checkSession, createShell } from "./shell.ts";

const project = createProject();
const ASSERT = `import { deepStrictEqual as assertSample } from "node:assert";`;

describe.each(pages)("$path", ({ path, samples, prose }) => {
  const folder = join(project, path.replace(/\W/g, "-"));
  const changes = samples.filter(({ language }) => language === "diff");
  let shell: ReturnType<typeof createShell>;
  beforeAll(async () => {
    shell = createShell(folder, changes.length > 0 ? await buildFork(`${folder}-fork`, changes) : root);
  }, 300_000);

  async function runProgram({ language, mark, code, line }) {
    const file = mark.endsWith(".js") ? mark : `line-${line}.js`;
    if (mark) {
      writeFileSync(join(folder, file), code);
      return shell(`flatplane --allow-natives-syntax --script ${file}`);
    }
    const contents = ASSERT + code.replace(/^(\s*)(\S.*); \/\/ => (.+)$/gm, "$1assertSample($2, $3);");
    const stdin = { contents, loader: language, resolveDir: join(root, dirname(path)) };
    await build({ ...bundling, stdin, outfile: join(folder, file) });
    await runNode([file], folder);
  }

  const runners = {
    js: runProgram,
    ts: runProgram,
    sh: ({ code }) => shell(code),
    console: ({ code }) => checkSession(shell, code),
  };

  test("links to files that exist", () => {
    const targets = Array.from(prose.matchAll(/\]\((?!https?:|#)([^)#\s]+)/g), ([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(root, dirname(path), target)))).toEqual([]);
  });

  for (const sample of samples.filter(({ language }) => language !== "text" && language !== "diff")) {
    test(`the sample at line ${sample.line}`, async () => {
      expect(Object.keys(runners)).toContain(sample.language);
      await runners[sample.language](sample);
    });
  }
});
