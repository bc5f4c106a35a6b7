/** What the host's process holds for isolates that are idle, dropped or long in use. */

import { flatplane } from "../flatplane.ts";

const { Isolate } = flatplane;
const IDLE_ISOLATES = 500;
const STAGES = 5;

async function residentMiB(): Promise<number> {
  for (let round = 0; round < 2; round++) {
    globalThis.gc!();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return process.memoryUsage.rss() / 2 ** 20;
}

/** The process's size after each fifth of the runs. */
async function sizesDuring(runs: number, action: (run: number) => unknown): Promise<string> {
  const sizes: string[] = [];
  for (let run = 1; run <= runs; run++) {
    action(run);
    if (run % (runs / STAGES) === 0) sizes.push((await residentMiB()).toFixed(0));
  }
  return `${sizes.join(", ")} MiB`;
}

function used(run: number): InstanceType<typeof Isolate> {
  const context = new Isolate().createContext({ globals: { run, log: () => {} } });
  context.evalSync("log([run].map(String))");
  return context.isolate;
}

export const footprints: Record<string, () => Promise<string>> = {
  async "an idle isolate"() {
    const before = await residentMiB();
    const isolates = Array.from({ length: IDLE_ISOLATES }, (_, run) => used(run));
    return `${(((await residentMiB()) - before) / isolates.length).toFixed(2)} MiB`;
  },
  "100,000 isolates, disposed": () => sizesDuring(100_000, (run) => used(run).dispose()),
  "100,000 isolates, dropped": () => sizesDuring(100_000, used),
  "a million calls into one"() {
    const context = new Isolate().createContext({ globals: { echo: (value: unknown) => value } });
    const call = context.evalSync("(record) => echo({ ...record, seen: true })");
    return sizesDuring(1_000_000, (run) => (run % 4 ? call({ run }) : context.evalSync(`({ key${run}: ${run} })`)));
  },
};
