import { createRequire } from "node:module";

let hostRequire: NodeJS.Require | undefined;

/** Loads one of Node's modules or one of our dependencies when it is first needed, since most programs need none. */
export function loadOnHost<Exports>(name: string): Exports {
  hostRequire ??= createRequire(import.meta.url);
  return hostRequire(name);
}

/** An `import` of `node:fs` would also load its streams and promises, which costs milliseconds at every start. */
export const fs = loadOnHost<typeof import("node:fs")>("node:fs");
