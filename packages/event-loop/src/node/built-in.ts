import { createRequire } from "node:module";

/** Loads one of Node's modules. An `import` would also evaluate its lazy exports, which costs milliseconds at every start. */
export const loadBuiltIn = createRequire(process.execPath) as typeof process.getBuiltinModule;
