/** Runs each runaway program in a process of its own, and reports those that overrun. */

import { execFileSync } from "node:child_process";
import { benchPath } from "../files.ts";

interface Runaway {
  readonly name: string;
  readonly source: string;
  readonly ends: readonly string[];
}

interface Run {
  readonly ending: string;
  readonly milliseconds: number;
  readonly peakMiB: number;
  readonly isUsable: boolean;
}

const MAX_MS = 300;
const MAX_MIB = 400;
const { runaways }: { runaways: Runaway[] } = await import(benchPath("../../test/limits/programs.ts"));

const RUN = `
import { Isolate } from ${JSON.stringify(new URL("../../../../dist/index.js", import.meta.url).href)};
const context = new Isolate({ limits: { memoryMb: 64, cpuMs: 200 } }).createContext();
const start = performance.now();
let ending = "finishes";
try { context.evalSync(process.argv[1]); } catch (error) { ending = error.limit ?? error.guestName ?? error.name; }
const milliseconds = performance.now() - start;
const peakMiB = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ ending, milliseconds, peakMiB, isUsable: context.evalSync("[1].map((n) => n + 1)[0]") === 2 }));`;

export function checkRunaways(isSelected: (name: string) => boolean): boolean {
  const runs = runaways
    .filter(({ name }) => isSelected(name))
    .map(({ name, source, ends }) => {
      let run: Run = {
        ending: "a crash or a hang",
        milliseconds: Number.POSITIVE_INFINITY,
        peakMiB: 0,
        isUsable: false,
      };
      try {
        const options = { encoding: "utf8", timeout: 5000, killSignal: "SIGKILL" } as const;
        run = JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", RUN, "--", source], options));
      } catch {}
      const passes = ends.includes(run.ending) && run.isUsable && run.milliseconds <= MAX_MS && run.peakMiB <= MAX_MIB;
      if (!passes) console.log(`FAILED ${name}: ${JSON.stringify(run)}`);
      return { name, passes, ...run };
    });
  for (const measure of ["milliseconds", "peakMiB"] as const) {
    const worst = runs.toSorted((left, right) => right[measure] - left[measure]).slice(0, 3);
    console.log(
      `most ${measure} of ${runs.length}: ${worst.map((run) => `${run.name} ${run[measure].toFixed(0)}`).join(", ")}`,
    );
  }
  return runs.every(({ passes }) => passes);
}
