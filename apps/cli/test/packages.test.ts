import { join } from "node:path";
import { expect, test } from "vitest";
import { flatplane, folderWith, node } from "./run.ts";

const cwd = folderWith({
  "né w.md": "# Héllo\n\n* a *b* [c](d)\n\n| a | b |\n|---|---|\n| 1 | `2` |\n",
  "data.yaml": "base: &base {a: 1, b: [x, 2.5]}\nmore:\n  <<: *base\n  when: 2001-12-14\n",
  "code.js": "class A { #b = 1n; async *c() { yield /d/g } }\n",
});

test.each([
  ["marked/bin/marked.js", ["-i", "né w.md"], ""],
  ["marked/bin/marked.js", [], "From *the input*"],
  ["js-yaml/bin/js-yaml.js", ["data.yaml"], ""],
  ["js-yaml/bin/js-yaml.js", ["--help"], ""],
  ["acorn/bin/acorn", ["--ecma2022", "code.js"], ""],
  ["acorn/bin/acorn", ["--ecma5"], "let broken"],
])("%s %j does as it does in Node", async (program, args, input) => {
  const command = [join(import.meta.dirname, "../node_modules", program), ...args];
  const expected = await node(command, { cwd, input });
  expect(expected.stdout + expected.stderr).not.toBe("");
  expect(await flatplane(["--allow-read", "--allow-env", ...command], { cwd, input })).toEqual(expected);
});
