// An `import` of one of Node's modules also evaluates its lazy exports, which costs milliseconds at every start.
export const fs = process.getBuiltinModule("node:fs");
export const nodeModule = () => process.getBuiltinModule("node:module");

/** Loads one of Node's modules or one of our dependencies when it is first needed, since most programs need none. */
export function loadOnHost<Exports>(name: string): Exports {
  return (process.getBuiltinModule(name) ?? nodeModule().createRequire(import.meta.url)(name)) as Exports;
}
