import { codedError } from "../errors.ts";
import { bind, load } from "../host.ts";

/** From the build, as JSON: the names of Node's functions in the modules of which we have a part. */
declare const NODE_FUNCTIONS: string;

export const builtInNames = bind("core").builtIns().split(" ");

const standIns = () => load<typeof import("./stand-ins.ts")>("modules/stand-ins");
const nameOf = (specifier: string): string => specifier.replace(/^node:/, "");

export function findBuiltIn(specifier: string): object | undefined {
  const name = nameOf(specifier);
  return builtInNames.includes(name) ? load<{ default: object }>(`node/${name}`).default : undefined;
}

/** A function that throws when it is called, or when a class is derived from it and made. */
export function refusal(refuse: () => Error): () => never {
  return function refused(): never {
    throw refuse();
  };
}

export function refusals(names: string, refuse: (name: string) => Error): Record<string, unknown> {
  const made: Record<string, unknown> = {};
  for (const name of names.split(" ").filter(Boolean)) made[name] = refusal(() => refuse(name));
  return made;
}

export function requireAvailable(key: string, referrer: string): void {
  if (!builtInNames.includes(nameOf(key))) standIns().requireStandIn(nameOf(key), referrer);
}

export const loadBuiltIn = (key: string): object => findBuiltIn(key) ?? standIns().standInFor(nameOf(key));

/** Every function that Node's module has, so that an `import` of one that we lack fails only if it is called. */
export function placeholdersFor(key: string): Record<string, unknown> {
  const names = JSON.parse(NODE_FUNCTIONS)[nameOf(key)] ?? "";
  return refusals(names, (name) => codedError(Error, "ENOSYS", `Flatplane does not have ${name} of ${key}`));
}
