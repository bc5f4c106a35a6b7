import { codedError } from "../errors.ts";
import { bind, load } from "../host.ts";

/** From the build, as JSON: the names of Node's functions in the modules that we have, and in some that we lack. */
declare const NODE_FUNCTIONS: string;
declare const STAND_IN_FUNCTIONS: string;
declare const HTTP2_CONSTANTS: string;

export const builtInNames = bind("core").builtIns().split(" ");

const standIns: Record<string, string> = JSON.parse(STAND_IN_FUNCTIONS);
const madeStandIns = new Map<string, object>();
/** What packages read of them as they load. */
const STAND_IN_DATA: Record<string, () => object> = {
  cluster: () => ({ isMaster: true, isPrimary: true, isWorker: false }),
  http2: () => ({ constants: JSON.parse(HTTP2_CONSTANTS) }),
  worker_threads: () => ({
    ...load<typeof import("../web/channel.ts")>("web/channel"),
    isMainThread: true,
    parentPort: null,
    threadId: 0,
    workerData: null,
    // Node 20 lacks it, and packages call it if it is there.
    markAsUncloneable: undefined,
  }),
};

const nameOf = (specifier: string): string => specifier.replace(/^node:/, "");

export function findBuiltIn(specifier: string): object | undefined {
  const name = nameOf(specifier);
  return builtInNames.includes(name) ? load<{ default: object }>(`node/${name}`).default : undefined;
}

const lacking = (key: string): Error =>
  codedError(Error, "ERR_UNKNOWN_BUILTIN_MODULE", `Flatplane does not have the module ${key}`);

/** Functions that throw when they are called, or when a class is derived from them and made. */
function refusals(names: string, refuse: (name: string) => Error): Record<string, unknown> {
  const made: Record<string, unknown> = {};
  for (const name of names.split(" ").filter(Boolean)) {
    made[name] = function refused(): never {
      throw refuse(name);
    };
  }
  return made;
}

/** Many packages load a module that they seldom use, so for them the error waits until they do. */
export function requireAvailable(key: string, referrer: string): void {
  const name = nameOf(key);
  if (!builtInNames.includes(name) && !(Object.hasOwn(standIns, name) && referrer.includes("/node_modules/")))
    throw lacking(key);
}

export function loadBuiltIn(key: string): object {
  const name = nameOf(key);
  if (Object.hasOwn(standIns, name) && !madeStandIns.has(name))
    madeStandIns.set(name, { ...refusals(standIns[name], () => lacking(key)), ...STAND_IN_DATA[name]?.() });
  return madeStandIns.get(name) ?? findBuiltIn(key)!;
}

/** Every function that Node's module has, so that an `import` of one that we lack fails only if it is called. */
export function placeholdersFor(key: string): Record<string, unknown> {
  const names = JSON.parse(NODE_FUNCTIONS)[nameOf(key)] ?? "";
  return refusals(names, (name) => codedError(Error, "ENOSYS", `Flatplane does not have ${name} of ${key}`));
}
