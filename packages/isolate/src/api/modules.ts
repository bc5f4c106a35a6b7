/** How an embedder gives a context its modules. */

import { requireRecord } from "./options.ts";

/** Gives a module's source text. `type` is "json" for an import with that attribute. */
export type LoadModule = (key: string, type: string | undefined) => string | Promise<string>;

export interface ModuleLoader {
  /**
   * Gives the key of the module that a specifier means. Each key is loaded once. By default a specifier that starts
   * with `./` or `../` is joined to its referrer's key as a path, and any other is its own key.
   */
  resolve?(specifier: string, referrer: string | undefined, type: string | undefined): string | Promise<string>;
  load: LoadModule;
}

/** Source texts by key, or a way to get them. */
export type Modules = Readonly<Record<string, string>> | LoadModule | ModuleLoader;

/** Under these names a snapshot finds a loader's functions again, as it does those among the globals. */
export interface ModuleSettings {
  readonly "modules.sources"?: object;
  readonly "modules.load"?: LoadModule;
  readonly "modules.resolve"?: ModuleLoader["resolve"];
}

export function settingsOf(modules: Modules): ModuleSettings {
  if (typeof modules === "function") return { "modules.load": modules };
  if (typeof modules !== "object" || modules === null) {
    throw new TypeError("The modules must be an object of source texts, a function or a loader");
  }
  if (typeof modules.load === "function") {
    const loader = modules as ModuleLoader;
    return { "modules.load": loader.load.bind(loader), "modules.resolve": loader.resolve?.bind(loader) };
  }
  requireRecord(modules, "modules");
  for (const [key, source] of Object.entries(modules)) {
    if (typeof source !== "string")
      throw new TypeError(`The source of the module ${key} must be a string, not ${typeof source}`);
  }
  return { "modules.sources": { ...modules } };
}
