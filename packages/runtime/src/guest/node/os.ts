/** Only what says nothing of the machine or its user, but for the folders that `process.env` gives. */

import process from "node:process";
import { constants } from "unenv/node/os";

const TYPES: Record<string, string> = { linux: "Linux", darwin: "Darwin", win32: "Windows_NT" };

const LARGEST_HEAP = 2 ** 31;

const homedir = (): string => process.env.HOME ?? "/";

export default {
  constants: constants as typeof import("node:os").constants,
  EOL: "\n",
  devNull: "/dev/null",
  platform: (): string => process.platform,
  arch: (): string => process.arch,
  type: (): string => TYPES[process.platform] ?? process.platform,
  release: (): string => "0.0.0",
  endianness: (): string => "LE",
  availableParallelism: (): number => 1,
  cpus: () => [{ model: "wasm32", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  hostname: (): string => "localhost",
  networkInterfaces: (): object => ({}),
  loadavg: (): number[] => [0, 0, 0],
  uptime: (): number => process.uptime(),
  totalmem: (): number => LARGEST_HEAP,
  freemem: (): number => LARGEST_HEAP - process.memoryUsage().heapUsed,
  userInfo: () => ({ uid: -1, gid: -1, username: process.env.USER ?? "", homedir: homedir(), shell: null }),
  tmpdir: (): string => ("TMPDIR" in process.env ? process.env.TMPDIR!.replace(/(.)\/$/, "$1") : "/tmp"),
  homedir,
};
