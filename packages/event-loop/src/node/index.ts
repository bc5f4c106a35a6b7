/// <reference path="./embedded-worker.d.ts" />
import type { Backend, Resolver, Services } from "../backend.ts";
import { realTime } from "../backends/real-time.ts";
import { MOST_THREADS, pooledWorkers } from "../backends/workers.ts";
import { nodeFileSystem } from "./file-system.ts";
import { nodeNetwork } from "./network.ts";

export { loadBuiltIn } from "./built-in.ts";
export { directoryEntry } from "./file-system.ts";
export { boundAddress, hostSocket } from "./network.ts";

const dns: Resolver = {
  lookup: async (hostname, family) => (await import("node:dns/promises")).lookup(hostname, { family, all: true }),
  lookupService: async (address, port) => (await import("node:dns/promises")).lookupService(address, port),
};

/** Node's files, DNS, TCP and threads, for any back end. */
export function nodeServices(): Required<Services> {
  const workers = pooledWorkers(async () => {
    // The worker is given as text, since a bundle has no file for it. `add` tells the pool that it is ready.
    const [workerpool, worker] = await Promise.all([
      import("workerpool"),
      import("workerpool/src/generated/embeddedWorker.js"),
    ]);
    return workerpool.default.pool(`${worker.default}\nmodule.exports.add({});`, {
      maxWorkers: MOST_THREADS,
      workerType: "thread",
      workerThreadOpts: { eval: true, execArgv: [] },
    });
  });
  return { fs: nodeFileSystem(), dns, tcp: nodeNetwork, workers };
}

export function nodeBackend(services: Services = {}): Backend {
  return { ...realTime(setImmediate), ...nodeServices(), ...services };
}
