import { deepStrictEqual } from "node:assert";
import Table from "cli-table3";
import { program } from "commander";
import { footprints } from "./footprint.ts";
import { type Action, jobs } from "./jobs.ts";

const BATCH_MS = 40;
const WARM_UP_BATCHES = 6;
const BATCHES = 11;

program
  .name("pnpm bench:embedding")
  .description("Times the embedding API beside its peers in one process, and then measures the host's memory.")
  .argument("[words...]", "only the rows with one of these in their names")
  .parse();

const isSelected = (name: string): boolean =>
  program.args.length === 0 || program.args.some((word) => name.includes(word));

/** The microseconds of one run. */
async function timeBatch(action: Action): Promise<number> {
  const start = performance.now();
  let runs = 0;
  for (let stride = 1; performance.now() - start < BATCH_MS; stride = Math.ceil(runs / 8)) {
    for (let run = 0; run < stride; run++, runs++) {
      const result = action();
      if (result instanceof Promise) await result;
    }
  }
  return (1000 * (performance.now() - start)) / runs;
}

const median = (values: number[]): number => values.sort((left, right) => left - right)[values.length >> 1];
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

const head = ["job", "Flatplane µs", "peer µs", "speed", "peer"];
const table = new Table({ head, style: { head: [], border: [], compact: true } });
for (const { name, peerName, units, prepare } of jobs.filter((job) => isSelected(job.name))) {
  const { flatplane, peer } = await prepare();
  deepStrictEqual(await flatplane(), await peer());
  const batches: number[][] = [];
  while (batches.length < WARM_UP_BATCHES + BATCHES) batches.push([await timeBatch(flatplane), await timeBatch(peer)]);
  const [ours, theirs] = [0, 1].map((side) => median(batches.slice(WARM_UP_BATCHES).map((pair) => pair[side] / units)));
  table.push([
    name,
    threeDigits.format(ours),
    threeDigits.format(theirs),
    `${threeDigits.format(theirs / ours)}×`,
    peerName,
  ]);
}
if (table.length > 0) console.log(table.toString());

for (const [name, measure] of Object.entries(footprints)) {
  if (isSelected(name)) console.log(`${name}: ${await measure()}`);
}
