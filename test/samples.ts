import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";

export const root = resolve(import.meta.dirname, "..");

/** A folder from which the built `flatplane`, and the workspace's dependencies, can be imported. */
export function createProject() {
  const outer = mkdtempSync(join(tmpdir(), "flatplane-project-"));
  const project = join(outer, "project");
  mkdirSync(join(project, "node_modules"), { recursive: true });
  symlinkSync(root, join(project, "node_modules/flatplane"), "junction");
  symlinkSync(join(root, "node_modules"), join(outer, "node_modules"), "junction");
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
  afterAll(() => rmSync(outer, { recursive: true }));
  return project;
}

/** Bundles in relative imports and the workspace's sources, which are TypeScript. */
export const bundling = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  conditions: ["source"],
  tsconfigRaw: {},
  plugins: [
    {
      name: "installed",
      setup: (builder) =>
        builder.onResolve({ filter: /^[^./]/ }, ({ path, importer }) =>
          path.startsWith("@flatplane/") || importer.startsWith(join(root, "packages"))
            ? undefined
            : { external: true },
        ),
    },
  ],
};

export async function runNode(values, cwd) {
  return (await promisify(execFile)(process.execPath, values, { cwd, timeout: 60_000 })).stdout;
}
