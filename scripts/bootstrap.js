// Behind `npm start`, `npm test` and `prepare`. It runs before anything is installed, so it is plain JavaScript with
// no dependencies. It logs to stderr only: stdout belongs to the user's program.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const cli = join(root, "dist/cli.cjs");
const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const NOT_INPUTS = new Set(["node_modules", "dist", "generated", "test", ".turbo"]);
const INSTALL_INPUTS = ["pnpm-lock.yaml", "pnpm-workspace.yaml"];
const BUILD_INPUTS = [
  ...INSTALL_INPUTS,
  "package.json",
  "tsconfig.base.json",
  "tsup.config.ts",
  "src",
  "packages",
  "apps/cli",
];

/** @param {string} path @returns {string[]} */
function describeFiles(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return [`${path} ${stats?.size} ${stats?.mtimeMs}`];
  return readdirSync(path).flatMap((name) => (NOT_INPUTS.has(name) ? [] : describeFiles(join(path, name))));
}

/** Runs `action` unless `files` are as it last left them. @param {string} step @param {string[]} files @param {() => void} action */
function whenStale(step, files, action) {
  const stamp = join(root, "node_modules", `.flatplane-${step}`);
  const fingerprint = () =>
    createHash("sha256")
      .update(files.flatMap((file) => describeFiles(join(root, file))).join("\n"))
      .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint()) return;
  console.error(`flatplane: running the ${step} step`);
  action();
  writeFileSync(stamp, fingerprint());
}

/** @param {string} command @param {string[]} args @param {import("node:child_process").SpawnSyncOptions} options */
function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { cwd: root, ...options });
  if (error) console.error(`flatplane: cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string[]} args */
function pnpm(...args) {
  // Settings of the npm command that called us (`--global`, `--omit=dev`, `--dry-run`) are not meant for this build.
  const inherited =
    /^(NODE_ENV|npm_config_(package|call|user_agent|loglevel|global|location|prefix|omit|production|force|dry_run|json))$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  run("npx", ["--yes", "--loglevel=error", packageManager, ...args], {
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
    env: { ...env, TURBO_TELEMETRY_DISABLED: "1" },
  });
}

/** @param {string} task */
function turbo(task) {
  pnpm("exec", "turbo", "run", task, "--output-logs=errors-only");
}

function build() {
  whenStale("install", INSTALL_INPUTS, () =>
    pnpm("install", "--frozen-lockfile", "--config.confirm-modules-purge=false"),
  );
  whenStale("build", [...BUILD_INPUTS, "dist/cli.cjs", "dist/index.js", "packages/isolate/generated"], () =>
    turbo("bundle"),
  );
}

// Not by the user agent, which npm inherits when a pnpm script runs it.
const isUnderPnpm = basename(process.env.npm_execpath ?? "").startsWith("pnpm");
const [command, ...args] = process.argv.slice(2);
if (command === "start") {
  build();
  // npm moves to the package's folder, but the user's paths are relative to where they typed the command.
  process.chdir(process.env.INIT_CWD ?? ".");
  process.argv = [process.execPath, cli, ...args];
  await import(pathToFileURL(cli).href);
} else if (command === "test") {
  build();
  run(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...args], { stdio: "inherit" });
} else if (command === "playground") {
  build();
  const cwd = join(root, "apps/playground");
  run(process.execPath, ["node_modules/vite/bin/vite.js", ...args], { cwd, stdio: "inherit" });
} else if (command === "prepare" && !isUnderPnpm) {
  build();
  turbo("bundle:types");
}
