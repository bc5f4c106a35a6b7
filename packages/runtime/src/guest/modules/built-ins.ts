import { codedError } from "../errors.ts";
import { bind, load } from "../host.ts";

export const builtInNames = bind("modules").builtIns();

export function findBuiltIn(specifier: string): object | undefined {
  const name = specifier.replace(/^node:/, "");
  return builtInNames.includes(name) ? load<{ default: object }>(`node/${name}`).default : undefined;
}

const lacking = (key: string): Error =>
  codedError(Error, "ERR_UNKNOWN_BUILTIN_MODULE", `Flatplane does not have the module ${key}`);

/** Many packages load this and seldom use it, so for them the error waits until they do. */
const DEFERRED = {
  key: "node:child_process",
  names: ["exec", "execFile", "execFileSync", "execSync", "fork", "spawn", "spawnSync"],
};

export function requireAvailable(key: string, referrer: string): void {
  const isDeferred = key === DEFERRED.key && referrer.includes("/node_modules/");
  if (!isDeferred && !builtInNames.includes(key.slice("node:".length))) throw lacking(key);
}

export function loadBuiltIn(key: string): object {
  const refuse = (): never => {
    throw lacking(key);
  };
  return findBuiltIn(key) ?? Object.fromEntries(DEFERRED.names.map((name) => [name, refuse]));
}
