/** Each program's `.out` is what Node 20 prints. Run with ORACLE=1 to check the files against Node itself. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ALLOW_ALL, flatplane, folderWith, node } from "./run.ts";

describe.each([
  ["cases", []],
  ["programs", ALLOW_ALL],
])("%s", (name, flags) => {
  const folder = join(import.meta.dirname, name);
  test.each(readdirSync(folder).filter((file) => /\.[cm]?js$/.test(file)))("%s", async (file) => {
    const [path, options] = [join(folder, file), { cwd: folderWith() }];
    const { stdout, stderr, status } = await (process.env.ORACLE
      ? node([path], options)
      : flatplane([...flags, path], options));
    expect({ stdout, stderr, status }).toEqual({
      stdout: readFileSync(path.replace(/\w+$/, "out"), "utf8"),
      stderr: "",
      status: 0,
    });
  });
});
