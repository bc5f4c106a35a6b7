/** A realm whose global variables are the properties of an object of the program's. */

import { defineLazy } from "./globals.ts";
import { engine } from "./host.ts";
import { trackRejection } from "./tasks.ts";

const { apply, defineProperty, deleteProperty, get, getOwnPropertyDescriptor, getPrototypeOf, ownKeys, set } = Reflect;

/** The sandbox comes first, and then the realm's own built-ins, which are the proxy's target. */
function forwardingTo(sandbox: object): ProxyHandler<object> {
  // A proxy may report a property as fixed only if its target has it too.
  function mirror(builtIns: object, key: PropertyKey): PropertyDescriptor | undefined {
    const own = getOwnPropertyDescriptor(sandbox, key);
    if (own?.configurable === false) defineProperty(builtIns, key, own);
    return own;
  }
  const holderOf = (builtIns: object, key: PropertyKey): object => (key in sandbox ? sandbox : builtIns);

  return {
    get: (builtIns, key) => get(holderOf(builtIns, key), key),
    set: (_, key, value) => set(sandbox, key, value),
    has: (builtIns, key) => key in holderOf(builtIns, key),
    deleteProperty: (builtIns, key) => deleteProperty(sandbox, key) && deleteProperty(builtIns, key),
    defineProperty: (builtIns, key, descriptor) => defineProperty(sandbox, key, descriptor) && !!mirror(builtIns, key),
    getOwnPropertyDescriptor: (builtIns, key) => mirror(builtIns, key) ?? getOwnPropertyDescriptor(builtIns, key),
    ownKeys: (builtIns) => [...new Set([...ownKeys(builtIns), ...ownKeys(sandbox)])],
  };
}

export type RunScript = (source: string, filename: string) => unknown;

/** The realm's internals stay in here: a program can replace the methods of any collection that they were put in. */
export function contextify(sandbox: object, compilesStrings: boolean): RunScript {
  const realm = engine.createRealm();
  const { globalObject } = realm;
  const builtIns = Object.create(getPrototypeOf(globalObject));
  const proxy = new Proxy(builtIns, forwardingTo(sandbox));
  // The global object is left empty, so that every name is looked up in the proxy.
  for (const key of ownKeys(globalObject)) {
    defineProperty(builtIns, key, getOwnPropertyDescriptor(globalObject, key)!);
    deleteProperty(globalObject, key);
  }
  builtIns.globalThis = proxy;
  // As in Node, a context's console prints nothing until it is given another.
  const console = Object.fromEntries(["debug", "error", "info", "log", "warn"].map((name) => [name, () => {}]));
  defineProperty(builtIns, "console", { value: console, writable: true, configurable: true });
  defineLazy(builtIns, "Intl", () => Intl);
  Object.setPrototypeOf(globalObject, proxy);
  realm.setGlobalThis(proxy);
  realm.trackRejections(trackRejection);
  if (!compilesStrings) realm.forbidCompilingStrings();
  return (source, filename) => apply(realm.compileScript(source, filename), proxy, []);
}
