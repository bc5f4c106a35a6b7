/** A pool of workers that serve requests from one snapshot: `npm run example -- examples/pool/main.ts`. */

import { Isolate } from "flatplane";
import { Piscina } from "piscina";

/** Its slow start runs once, before the snapshot. */
const APPLICATION = `
const primes = [];
for (let n = 2; primes.length < 1000; n++) if (primes.every((prime) => n % prime)) primes.push(n);
let served = 0;

function handle({ path }) {
  if (path === "/spin") for (;;);
  return { status: 200, body: siteName() + ": " + primes[path.slice(1) - 1] + ", request " + ++served };
}`;

const isolate = new Isolate({ limits: { memoryMb: 32, fuel: 10_000_000 } });
isolate.createContext({ globals: { siteName: () => "" } }).evalSync(APPLICATION);
const snapshot = isolate.snapshot();
isolate.dispose();

const pool = new Piscina({
  filename: new URL("worker.js", import.meta.url).href,
  workerData: { snapshot },
  maxThreads: 2,
});
const paths = ["/1", "/spin", "/100", "/1000"];
const responses = await Promise.all(paths.map((path) => pool.run({ path })));
for (const [index, { status, body }] of responses.entries()) console.log(paths[index], status, body);
await pool.destroy();
