import { loadBuiltIn } from "@flatplane/event-loop/node";

export const fs = loadBuiltIn("node:fs");
export const nodeModule = () => loadBuiltIn("node:module");

const hostRequire = () => nodeModule().createRequire(import.meta.url);

/** Loads one of Node's modules or one of our dependencies when it is first needed, since most programs need none. */
export function loadOnHost<Exports>(name: string): Exports {
  return hostRequire()(name) as Exports;
}

/** The next `loadOnHost` then runs the module afresh. */
export function unloadFromHost(name: string): void {
  const { cache, resolve } = hostRequire();
  delete cache[resolve(name)];
}
