import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InvalidArgumentError, Option, program } from "commander";
import { findSurprises, parseExpectations } from "./expectations.ts";
import { runTests } from "./pool.ts";
import { failureList, folderTable, summary } from "./report.ts";
import { findTests } from "./suite.ts";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a positive integer.");
  return Number(text);
}

program
  .name("pnpm conformance")
  .description("Runs test262, and fails if any test does other than the list of expected failures says.")
  .argument("[filters...]", "run only the tests whose path contains one of these")
  .addOption(new Option("--test262 <folder>", "a checkout of test262").env("TEST262_DIR").makeOptionMandatory())
  .option("-j, --jobs <count>", "worker threads", positiveInteger, availableParallelism())
  .addOption(new Option("--max-tier <tier>").choices(["interpreter", "baseline", "optimizer"]))
  .addOption(new Option("--stress <mode>").choices(["gc", "tiers", "deopt"]))
  .option("--threads", "collect and compile on other threads too")
  .option("--engine <module>", "its default export is options for each isolate", here("./default-engine.ts"))
  .option("--expected <file>", "the list of expected failures", here("../expected-failures.txt"))
  .option("--timeout <ms>", "for each run of a test", positiveInteger, 60_000)
  .option("--every <n>", "run only every n-th test", positiveInteger, 1)
  .option("--examples <count>", "tests to list for each message", positiveInteger, 3)
  .option("--depth <levels>", "of the folders in the table", positiveInteger, 2)
  .option("--failures <file>", "write each failure there, as a path, a tab and a message")
  .parse();

const options = program.opts();
const paths = findTests(options.test262, program.args).filter((_, index) => index % options.every === 0);
if (paths.length === 0) program.error(`No test in ${options.test262} matches ${program.args.join(" or ")}`);
const expectations = parseExpectations(readFileSync(options.expected, "utf8"));

const start = performance.now();
const { maxTier, stress, threads } = options;
const isolate = { flags: { ...(maxTier && { "max-tier": maxTier }), ...(stress && { stress }), threads } };
const settings = { root: options.test262, timeout: options.timeout, isolate };
const outcomes = await runTests(paths, resolve(options.engine), settings, options.jobs);
const { failed, passed } = findSurprises(outcomes, expectations);

if (options.failures) {
  const lines = paths
    .filter((path) => outcomes.get(path) !== undefined)
    .map((path) => `${path}\t${outcomes.get(path)}\n`);
  writeFileSync(options.failures, lines.join(""));
}
const sections = [
  failureList(failed, outcomes, options.examples),
  passed.map((path) => `Passes, but is listed as failing: ${path}`).join("\n"),
  folderTable(outcomes, options.depth),
  `${summary(outcomes, (performance.now() - start) / 1000)}; ${failed.length + passed.length} unexpected`,
];
console.log(sections.filter(Boolean).join("\n\n"));
if (failed.length + passed.length > 0) process.exitCode = 1;
