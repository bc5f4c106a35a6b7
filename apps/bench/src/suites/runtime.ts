import { spawn } from "node:child_process";
import { once } from "node:events";
import { type Engine, runNode } from "../engines.ts";
import { benchPath } from "../files.ts";
import { sendRequests } from "../http-load.ts";
import type { Benchmark } from "../suite.ts";

const STARTS = 31;
const CONNECTIONS = 100;
const REQUESTS = 100_000;
/** How much the server may grow during a second round of requests. */
const MOST_GROWTH = 1.25;
const JOBS = ["timers", "timers-cleared", "immediates", "immediates-chained", "ticks"];

async function timeStart(command: string[]): Promise<number> {
  const times: number[] = [];
  while (times.length < STARTS) times.push((await runNode([...command, "-e", "0"])).milliseconds);
  return times.sort((left, right) => left - right)[STARTS >> 1];
}

async function timeServer(command: string[], engine: Engine): Promise<number> {
  const grant = engine.kind === "flatplane" ? ["--allow-net=127.0.0.1"] : [];
  const program = benchPath("../../examples/http-server/server.mjs");
  const server = spawn(process.execPath, [...command, ...grant, program, "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const url = /http:\S+/.exec((await once(server.stdout, "data")).toString())![0];
    async function round(): Promise<{ milliseconds: number; rss: number }> {
      const start = performance.now();
      await sendRequests(Number(new URL(url).port), CONNECTIONS, REQUESTS);
      const milliseconds = performance.now() - start;
      return { milliseconds, rss: (await (await fetch(`${url}/status`)).json()).rss };
    }
    const [cold, warm] = [await round(), await round()];
    const describe = ({ milliseconds, rss }: typeof cold): string =>
      `${Math.round((1000 * REQUESTS) / milliseconds)} requests a second and ${Math.round(rss / 2 ** 20)} MiB`;
    console.error(`${engine.name} served ${describe(cold)}, then ${describe(warm)}`);
    if (warm.rss > MOST_GROWTH * cold.rss) throw new Error("its memory grew");
    return cold.milliseconds;
  } finally {
    server.kill();
  }
}

function benchmark(name: string, time: (command: string[], engine: Engine) => Promise<number>): Benchmark {
  return { name, measure: async (engine) => engine.command && time(engine.command, engine) };
}

export const benchmarks: Benchmark[] = [
  benchmark("start-up", timeStart),
  ...JOBS.map((job) =>
    benchmark(job, async (command) =>
      Number((await runNode([...command, benchPath("programs/runtime/scheduling.cjs"), job])).stdout),
    ),
  ),
  benchmark("http", timeServer),
];
