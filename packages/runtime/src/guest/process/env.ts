import { bind } from "../host.ts";

const host = bind("process");
/** What the program may read and what it has set. Its changes never reach the host. */
const variables: Record<string, string> = host.environment();
/** Names that the host need not be asked about again. */
const unset = new Set<string>();

export const env = new Proxy(variables, {
  get(target, name) {
    if (typeof name === "string" && !(name in target) && !unset.has(name)) {
      host.refuseIfHidden(name);
      unset.add(name);
    }
    return Reflect.get(target, name);
  },
  set: (target, name, value) => Reflect.set(target, name, `${value}`),
  deleteProperty(target, name) {
    unset.add(String(name));
    return Reflect.deleteProperty(target, name);
  },
});
