import { bind } from "../host.ts";
import { builtInNames } from "../modules/built-ins.ts";
import { cache, Module } from "../modules/commonjs.ts";

export default Object.assign(Module, {
  Module,
  _cache: cache,
  builtinModules: builtInNames,
  isBuiltin: (name: string): boolean => builtInNames.includes(name.replace(/^node:/, "")),
  createRequire: (from: string | URL) => new Module(bind("modules").pathOf(`${from}`)).require,
});
