import type { Start } from "../protocol.ts";
import { defineLazy } from "./globals.ts";
import { bind, load } from "./host.ts";

/** Gives code that has no file what a CommonJS module has, and the built-in modules by their names. */
export function defineModuleGlobals(name: string): void {
  const commonJs = () => load<typeof import("./modules/commonjs.ts")>("modules/commonjs");
  const module = () => commonJs().moduleWithoutFile(name);
  defineLazy(globalThis, "module", module);
  defineLazy(globalThis, "exports", () => module().exports);
  defineLazy(globalThis, "require", () => commonJs().createRequire(module()));
  defineLazy(globalThis, "__filename", () => name);
  defineLazy(globalThis, "__dirname", () => ".");
  for (const id of bind("core").builtIns().split(" ")) {
    if (!id.includes("/") && !(id in globalThis))
      defineLazy(globalThis, id, () => load<{ default: unknown }>(`node/${id}`).default);
  }
}

export function runScript(start: Start & { kind: "script" | "eval" }): void {
  const compiled = bind("core").compileScript(start.source, start.name, false);
  if (start.kind === "eval") {
    if (typeof compiled !== "function" && !start.print) {
      if (load<typeof import("./modules/main.ts")>("modules/main").runIfModule(start.source, start.name)) return;
    }
    defineModuleGlobals(start.name);
  }
  const script =
    typeof compiled === "function" ? compiled : load<typeof import("./compile.ts")>("compile").unwrap(compiled);
  const result = Reflect.apply(script, globalThis, []);
  if (start.kind === "eval" && start.print) load<typeof import("./console.ts")>("console").console.log(result);
}
