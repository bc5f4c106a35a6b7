import { bind } from "../host.ts";
import { builtInNames } from "../modules/built-ins.ts";
import { createRequire, Module } from "../modules/commonjs.ts";

export default Object.assign(Module, {
  Module,
  builtinModules: builtInNames,
  globalPaths: [],
  isBuiltin: (name: string): boolean => builtInNames.includes(name.replace(/^node:/, "")),
  createRequire: (from: string | URL) => createRequire(new Module(bind("modules").pathOf(`${from}`))),
  findSourceMap: (): undefined => undefined,
});
