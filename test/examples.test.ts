import { cpSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { bundling, createProject, root, runNode } from "./samples.ts";

const project = createProject();

test.each([
  [
    "rules",
    `large matches 1
weekend matches 1
misspelt has a fault: TypeError: Cannot read properties of undefined (reading 'length')
endless was stopped at its fuel limit
`,
  ],
  [
    "plugins",
    `shout: done
sign: done
snoop: Cannot find module 'node:fs'
forge: Illegal invocation
hoard: The guest ran out of memory (limits.memoryMb)
MINUTES!
Written by the clerk
`,
  ],
  [
    "pool",
    `/1 200 Primes: 2, request 1
/spin 500 The guest ran out of fuel (limits.fuel)
/100 200 Primes: 541, request 1
/1000 200 Primes: 7919, request 1
`,
  ],
])("examples/%s", async (name, expected) => {
  const outfile = join(project, name, "main.mjs");
  cpSync(join(root, "examples", name), join(project, name), { recursive: true });
  await build({ ...bundling, entryPoints: [join(root, "examples", name, "main.ts")], outfile });
  expect(await runNode([outfile], project)).toBe(expected);
});
