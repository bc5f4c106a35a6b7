/** The first guest code to run. It, `tasks.ts` and `globals.ts` are all that a program pays for up front. */

import type { Internals } from "@flatplane/isolate";

type Exports = Record<string, unknown>;
type Compile = (id: string) => (require: (name: string) => unknown) => Exports;

export function boot(
  engine: Internals,
  compile: Compile,
  getBinding: (name: string) => object,
  globals: string[] | undefined,
  hasModules: boolean,
): void {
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
  (load("globals") as typeof import("./globals.ts")).defineGlobals(globals);
  if (hasModules) {
    const loader = () => load("modules/loader") as typeof import("./modules/loader.ts");
    engine.setModuleLoader({
      resolve: (specifier, referrer, type) => loader().resolveImport(specifier, referrer, type),
      load: (key) => loader().loadImport(key),
      initializeMeta: (meta, key) => loader().initializeMeta(meta, key),
    });
  }
  // The host takes a reference to it from here.
  Object.assign(engine, { dispatch: load("tasks").dispatch });
}
