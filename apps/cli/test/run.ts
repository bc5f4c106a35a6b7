import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll } from "vitest";

export const CLI = resolve(import.meta.dirname, "../../../dist/cli.cjs");
export const ALLOW_ALL = ["--allow-read", "--allow-write", "--allow-net", "--allow-env"];

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "flatplane-")));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files in it. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function node(args, { input = "", cwd = scratch, env = {} } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const result = { stdout: "", stderr: "", status: null };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      result[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  return new Promise((done) => child.on("close", (status) => done({ ...result, status })));
}

export const flatplane = (args, options) => node([CLI, ...args], options);
