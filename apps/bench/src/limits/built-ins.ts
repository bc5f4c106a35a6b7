/** Calls every built-in on large values, and reports those that do much work for little fuel. */

import { readProgram } from "../files.ts";
import { flatplane } from "../flatplane.ts";

/** A look at the clock comes after 10,000 units, which is then within 10 ms. */
const MAX_MICROSECONDS_PER_UNIT = 1;
const MIN_MICROSECONDS = 50;
const FUEL = 30_000;
const TRIES = 3;

export function checkBuiltIns(isSelected: (name: string) => boolean): boolean {
  const isolate = new flatplane.Isolate({ limits: { memoryMb: 512 }, tiers: [] });
  const context = isolate.createContext();
  const program = context.evalRef(readProgram("limits.js"));
  const [prepare, attempt] = ["prepare", "attempt"].map((name) => program.getRef(name));

  /** How long the call takes for each unit of fuel, or zero if it is quick. */
  function measure(index: number, afresh: boolean): number {
    prepare.call(index, afresh);
    const collecting = isolate.heapStatistics().totalPauseMs;
    try {
      attempt.apply(undefined, [], { limits: { fuel: FUEL } });
    } catch (error) {
      if (!(error instanceof flatplane.LimitError)) throw error;
    }
    const { cpuMs, fuel } = isolate.usage;
    const microseconds = 1000 * (cpuMs - isolate.heapStatistics().totalPauseMs + collecting);
    return microseconds < MIN_MICROSECONDS ? 0 : microseconds / fuel;
  }

  const names = program.get("names") as string[];
  const reported = new Set<string>();
  let count = 0;
  for (const [index, name] of names.entries()) {
    const builtIn = name.slice(0, name.lastIndexOf("("));
    if (!isSelected(name) || reported.has(builtIn)) continue;
    count++;
    let least = measure(index, false);
    for (let tries = 0; tries < TRIES && least > MAX_MICROSECONDS_PER_UNIT; tries++)
      least = Math.min(least, measure(index, tries === TRIES - 1));
    if (least <= MAX_MICROSECONDS_PER_UNIT) continue;
    reported.add(builtIn);
    console.log(`FAILED ${name}: ${least.toFixed(1)} µs for each unit of fuel`);
  }
  console.log(`${count} calls of built-ins`);
  return reported.size === 0;
}
