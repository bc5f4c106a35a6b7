// Runs each `js` and `ts` sample of the README and docs/ as a module of its own, where `EXPRESSION; // => VALUE` is an
// assertion. A block marked `js guest` is a script for the command line, and one marked `fragment` is only parsed.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, transform } from "esbuild";
import { describe, expect, test } from "vitest";
import { bundling, createProject, root, runNode } from "./samples.ts";

const project = createProject();
const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));
const ASSERT = `import { deepStrictEqual as assertSample } from "node:assert";`;

describe.each(pages)("%s", (page) => {
  const text = readFileSync(join(root, page), "utf8");

  test("links to files that exist", () => {
    const targets = [...text.replace(/^```.*?^```/gms, "").matchAll(/\]\((?!https?:|#)([^)#\s]+)/g)].map(
      ([, path]) => path,
    );
    expect(targets.filter((path) => !existsSync(join(root, dirname(page), path)))).toEqual([]);
  });

  for (const { 1: loader, 2: mark, 3: code, index } of text.matchAll(/^```(js|ts)(?: +(\w+))?\n(.*?)^```/gms)) {
    const line = text.slice(0, index).split("\n").length;
    const file = join(project, `${page.replace(/\W/g, "-")}-${line}.js`);

    test(`the sample at line ${line}`, async () => {
      expect([undefined, "guest", "fragment"]).toContain(mark);
      if (mark === "fragment") {
        await transform(code, { loader });
      } else if (mark === "guest") {
        writeFileSync(file, code);
        await runNode([join(root, "dist/cli.js"), "--allow-natives-syntax", "--script", file], project);
      } else {
        const contents = ASSERT + code.replace(/^(\s*)(\S.*); \/\/ => (.+)$/gm, "$1assertSample($2, $3);");
        await build({ ...bundling, stdin: { contents, loader, resolveDir: join(root, dirname(page)) }, outfile: file });
        await runNode([file], project);
      }
    });
  }
});
