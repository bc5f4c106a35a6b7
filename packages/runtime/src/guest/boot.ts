/** The first guest code to run. It, `tasks.ts` and `globals.ts` are all that a program pays for up front. */

import type { Internals } from "@flatplane/isolate";

type Exports = Record<string, unknown>;
type Compile = (id: string) => (require: (name: string) => unknown) => Exports;

export function boot(engine: Internals, compile: Compile, getBinding: (name: string) => object, omitted: string[]) {
  const modules: Record<string, Exports> = { __proto__: null as never };
  const bindings: Record<string, object> = { __proto__: null as never };
  const load = (id: string): Exports => (modules[id] ??= compile(id)(require));
  // Relative imports arrive as ids. The bundler marks a built-in's name, which stands for its default export.
  const require = (id: string): unknown => (id[0] === "/" ? load(`node${id}`).default : load(id));
  modules.host = {
    engine,
    load,
    loaded: (id: string) => modules[id],
    bind: (name: string) => (bindings[name] ??= getBinding(name)),
  };
  (load("globals") as typeof import("./globals.ts")).defineGlobals(omitted);
  return load("tasks").dispatch;
}
