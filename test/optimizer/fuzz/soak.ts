// The long run: `pnpm fuzz --from 0 --count 100000`. It prints each fault, shrunk, and goes on.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { differenceIn, MODES, runInFlatplane } from "./modes.ts";
import { generate, print, shrink } from "./programs.ts";

const { values } = parseArgs({
  options: {
    from: { type: "string", default: "0" },
    count: { type: "string", default: "1000" },
    /** Stops early, after this long. */
    seconds: { type: "string", default: "Infinity" },
    /** By default the optimizer, and one of the others in turn. */
    modes: { type: "string" },
    /** Runs this program in place of generated ones. */
    file: { type: "string" },
    /** Does not shrink. */
    whole: { type: "boolean" },
  },
});
/** The modes that cost most have the fewest turns. */
const TURNS =
  "baseline plain pause terminate deopt baseline tiers pause interpreter plain deopt terminate gc passes".split(" ");
const asked = values.modes === "all" ? Object.keys(MODES) : values.modes?.split(",");
const totals = { programs: 0, skipped: 0, runs: 0, optimized: 0, faults: 0 };
// Programs that change prototypes turn off V8's fast paths for a whole process, which would slow our compilers too.
const oracle = fork(new URL("oracle.ts", import.meta.url), { serialization: "advanced" });
const failures = new Set();
const count = (isolate) => isolate.on("tier", ({ tier }) => tier === "optimizer" && totals.optimized++);

async function report(seed, program, failing, difference) {
  const isFailure = (found) => found?.startsWith("failed");
  const kind = difference.split("\n")[0];
  if (isFailure(difference) && failures.has(kind)) return console.log(`seed ${seed}, mode ${failing}: ${kind} again`);
  failures.add(kind);
  const mode = (await differenceIn("interpreter", print(program))) ? "interpreter" : failing;
  // A failure of the engine shows without Node.
  const fails = async (source) =>
    isFailure(difference) ? (await runInFlatplane(source, mode)).trace.startsWith(kind) : differenceIn(mode, source);
  const source = values.whole ? print(program) : await shrink(program, fails);
  console.log(`seed ${seed}, mode ${mode}: ${await differenceIn(mode, source)}\n${source.replace(/\n+/g, "\n")}\n`);
}

async function check(seed, program) {
  const source = print(program);
  oracle.send(source);
  const [{ expected }] = await once(oracle, "message");
  totals[expected === null ? "skipped" : "programs"]++;
  if (expected === null) return;
  for (const mode of asked ?? ["optimizer", TURNS[seed % TURNS.length]]) {
    totals.runs++;
    const difference = await differenceIn(mode, source, expected, count);
    if (difference === null) continue;
    totals.faults++;
    return report(seed, program, mode, difference);
  }
}

// Programs in Node's contexts leave rejected promises behind.
process.on("unhandledRejection", () => {});
if (values.file) await check(0, { symbol: "PROGRAM", parts: [readFileSync(values.file, "utf8")] });
else {
  for (let seed = Number(values.from), end = seed + Number(values.count); seed < end; seed++) {
    if (process.uptime() > Number(values.seconds)) break;
    await check(seed, generate(seed));
    if (seed % 1000 === 999) console.log(`up to seed ${seed}: ${JSON.stringify(totals)}`);
  }
}
oracle.disconnect();
console.log(JSON.stringify(totals));
process.exitCode = totals.faults > 0 ? 1 : 0;
