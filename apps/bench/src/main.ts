import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Option, program } from "commander";
import { drawChart } from "./chart.ts";
import { type Engine, embedded, flatplane, peers } from "./engines.ts";
import { benchPath } from "./files.ts";
import { formatOutcome, formatReport, type Outcome, type Outcomes, type Report, summarize } from "./report.ts";
import type { Benchmark, SuiteModule } from "./suite.ts";

interface Options {
  core?: boolean;
  engines: string[];
  flatplane?: string[];
  assembly?: string[];
  tiers?: boolean;
  json?: boolean;
  chart?: string;
  write?: string;
}

const SWITCHED_OFF = {
  "no baseline": ["baseline"],
  "no optimizer": ["optimizing"],
  "interpreter only": ["baseline", "optimizing"],
};
const engineNames = [...peers.map((peer) => peer.name), "flatplane"];
const collect = (value: string, all: string[] = []): string[] => [...all, value];
program
  .name("pnpm bench")
  .description("Times each benchmark on each engine, and prints speeds as multiples of the first engine's.")
  .argument("[names...]", "suites (octane), benchmarks (richards), or both (octane/typescript); default: all")
  .option("--core", "only Octane's core six")
  .addOption(
    new Option("--engines <names...>", "the engines to run").choices([...engineNames, "api"]).default(engineNames),
  )
  .option("--flatplane <flags>", "a column for Flatplane with these flags; repeatable", collect)
  .option("--assembly <module>", "a column for the Isolate options that this module exports; repeatable", collect)
  .option("--tiers", "columns for the API with every tier, and with each switched off")
  .option("--json", "print JSON instead of tables")
  .option("--chart <file>", "also draw the results there, as SVG")
  .option("--write <folder>", "write the assembled scripts there, and time nothing")
  .parse();
const options = program.opts<Options>();

async function selectSuites(names: string[]): Promise<Map<string, Benchmark[]>> {
  const suites = new Map<string, Benchmark[]>();
  const known = new Set<string>();
  for (const file of readdirSync(benchPath("src/suites"))) {
    const suite = basename(file, ".ts");
    const { benchmarks }: SuiteModule = await import(`./suites/${file}`);
    const selected = benchmarks.filter(({ name, family = name, core }) => {
      const spellings = [suite, name, family, `${suite}/${family}`];
      for (const spelling of spellings) known.add(spelling);
      return (core || !options.core) && (names.length === 0 || spellings.some((spelling) => names.includes(spelling)));
    });
    if (selected.length > 0) suites.set(suite, selected);
  }
  const unknown = names.find((name) => !known.has(name));
  if (unknown) program.error(`error: no suite or benchmark is named '${unknown}'`);
  return suites;
}

function writeScripts(benchmark: Benchmark, folder: string): void {
  for (const [file, source] of Object.entries(benchmark.scripts?.() ?? {})) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), source);
  }
}

async function measureOnEach(
  benchmark: Benchmark,
  engines: Engine[],
  folder: string,
): Promise<Record<string, Outcome>> {
  const row: Record<string, Outcome> = {};
  for (const engine of engines) {
    try {
      const milliseconds = await benchmark.measure(engine, folder);
      if (milliseconds === undefined) continue;
      row[engine.name] = { milliseconds };
      console.error(`${benchmark.name} on ${engine.name}: ${formatOutcome({ milliseconds })}`);
    } catch (failure) {
      const error = (failure as Error).message.slice(0, 2000);
      row[engine.name] = { error };
      console.error(`${benchmark.name} on ${engine.name}: ${error}`);
      process.exitCode = 1;
    }
  }
  return row;
}

const engines = [
  ...peers.filter((peer) => options.engines.includes(peer.name)),
  ...(options.flatplane ?? (options.engines.includes("flatplane") ? [""] : [])).map(flatplane),
  ...(options.tiers || options.engines.includes("api") ? [embedded("api")] : []),
  ...Object.entries(options.tiers ? SWITCHED_OFF : {}).map(([name, without]) => embedded(name, { without })),
  ...(options.assembly ?? []).map((path) => embedded(path, { assembly: resolve(process.env.INIT_CWD ?? "", path) })),
];
const folder = resolve(options.write ?? benchPath("generated/scripts"));
const suites = await selectSuites(program.args);
for (const benchmark of [...suites.values()].flat()) writeScripts(benchmark, folder);

if (!options.write) {
  const reports: Report[] = [];
  for (const [suite, benchmarks] of suites) {
    const outcomes: Outcomes = {};
    for (const benchmark of benchmarks) outcomes[benchmark.name] = await measureOnEach(benchmark, engines, folder);
    reports.push(summarize(suite, outcomes));
  }
  if (options.chart) writeFileSync(resolve(process.env.INIT_CWD ?? "", options.chart), drawChart(reports));
  console.log(options.json ? JSON.stringify(reports, null, 2) : reports.map(formatReport).join("\n"));
}
