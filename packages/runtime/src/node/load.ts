import { loadBuiltIn } from "@flatplane/event-loop/node";

export const fs = loadBuiltIn("node:fs");
export const nodeModule = () => loadBuiltIn("node:module");

/** Loads one of Node's modules or one of our dependencies when it is first needed, since most programs need none. */
export function loadOnHost<Exports>(name: string): Exports {
  return nodeModule().createRequire(import.meta.url)(name) as Exports;
}
