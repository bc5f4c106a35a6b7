import { exec } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { root } from "../samples.ts";

const FOLDERS = ["packages", "apps/cli", "src", "scripts", "node_modules/@flatplane"];
const LEFT_OUT = ["dist", "test", ".turbo"];

function copyCheckout(fork) {
  const files = readdirSync(root).filter((name) => /\.(json|ts)$/.test(name));
  const filter = (path) => !LEFT_OUT.includes(basename(path));
  for (const name of [...FOLDERS, ...files])
    cpSync(join(root, name), join(fork, name), { recursive: true, verbatimSymlinks: true, filter });
  for (const name of readdirSync(join(root, "node_modules")).filter((name) => name !== "@flatplane"))
    symlinkSync(join(root, "node_modules", name), join(fork, "node_modules", name));
}

function applyDiff(text, diff) {
  const without = (sign) => diff.replace(new RegExp(`^\\${sign}.*\n`, "gm"), "").replace(/^./gm, "");
  const [before, after] = [without("+"), without("-")];
  if (before === "") return text + after;
  expect(text.split(before), `the lines to change: ${before}`).toHaveLength(2);
  return text.replace(before, () => after);
}

/** Builds a copy of the checkout in a new folder, with a page's `diff` samples applied. */
export async function buildFork(fork, changes) {
  mkdirSync(fork);
  copyCheckout(fork);
  for (const { mark: path, code } of changes)
    writeFileSync(join(fork, path), applyDiff(readFileSync(join(fork, path), "utf8"), code));
  const { scripts } = JSON.parse(readFileSync(join(fork, "package.json"), "utf8"));
  const PATH = [join(root, "node_modules/.bin"), process.env.PATH].join(delimiter);
  await promisify(exec)(scripts["dev-build"], { cwd: fork, env: { PATH } });
  return fork;
}
