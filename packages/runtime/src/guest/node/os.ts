/** Only what says nothing of the machine or its user, but for the folders that `process.env` gives. */

import process from "node:process";

const TYPES: Record<string, string> = { linux: "Linux", darwin: "Darwin", win32: "Windows_NT" };

export default {
  EOL: "\n",
  devNull: "/dev/null",
  platform: (): string => process.platform,
  arch: (): string => process.arch,
  type: (): string => TYPES[process.platform] ?? process.platform,
  release: (): string => "0.0.0",
  endianness: (): string => "LE",
  availableParallelism: (): number => 1,
  cpus: (): never[] => [],
  tmpdir: (): string => ("TMPDIR" in process.env ? process.env.TMPDIR!.replace(/(.)\/$/, "$1") : "/tmp"),
  homedir: (): string => process.env.HOME ?? "/",
};
