/** The stalls that a program sees while it steadily replaces a large number of live objects. */
import { mkdirSync, writeFileSync } from "node:fs";
import Table from "cli-table3";
import { program } from "commander";
import { type Engine, flatplane, peers, runNode } from "./engines.ts";
import { benchPath, concatenate, readProgram } from "./files.ts";

interface Measurement {
  milliseconds: number;
  stalls: number[];
}

const REPORT_PEAK_MEMORY = `process.on("exit", () => process.stdout.write(\`\${process.resourceUsage().maxRSS}\`))`;

program
  .name("pnpm bench:pauses")
  .description("Prints the stalls over 1 ms, the throughput and the peak memory of each engine and collector mode.")
  .option("--live <millions...>", "how many objects are live", ["4"])
  .option("--turnover <times>", "how often each object is replaced, on average", "4")
  .option("--peers <names...>", "the engines to compare with", ["node", "quickjs"])
  .parse();
const options = program.opts<{ live: string[]; turnover: string; peers: string[] }>();
const engines = [...peers.filter(({ name }) => options.peers.includes(name)), flatplane(""), flatplane("--threads")];

async function measure(engine: Engine, file: string, replacements: number): Promise<string[]> {
  const preload = `data:text/javascript,${encodeURIComponent(REPORT_PEAK_MEMORY)}`;
  const { stdout } = await runNode(["--import", preload, ...engine.scriptArguments(file)]);
  const [report, peakKilobytes] = stdout.split("\n");
  const { milliseconds, stalls }: Measurement = JSON.parse(report);
  stalls.sort((left, right) => left - right);
  const percentile = (share: number): string => stalls[Math.ceil(share * stalls.length) - 1]?.toFixed(1) ?? "-";
  return [
    String(stalls.length),
    ...[0.5, 0.99, 1].map(percentile),
    (replacements / milliseconds / 1000).toFixed(2),
    (Number(peakKilobytes) / 1024).toFixed(0),
  ];
}

mkdirSync(benchPath("generated/scripts"), { recursive: true });
for (const millions of options.live) {
  const live = Math.round(Number(millions) * 1000) * 1000;
  const replacements = live * Number(options.turnover);
  const file = benchPath(`generated/scripts/pauses-${millions}.js`);
  writeFileSync(file, concatenate(readProgram("pauses/replace.js"), `measurePauses(${live}, ${replacements})`));
  const head = [`${millions} million live`, "stalls", "median ms", "99th ms", "longest ms", "million/s", "peak MiB"];
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const engine of engines) {
    const row = await measure(engine, file, replacements).catch((error: Error) => {
      console.error(`${engine.name}: ${error.message.slice(0, 2000)}`);
      process.exitCode = 1;
      return ["FAILED"];
    });
    table.push([engine.name, ...row]);
  }
  console.log(table.toString());
}
