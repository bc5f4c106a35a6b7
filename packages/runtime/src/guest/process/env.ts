import { bind } from "../host.ts";

const host = bind("process");
/** What the program may read and what it has set. Its changes never reach the host. */
const variables: Record<string, string> = host.environment();
const deleted = new Set<string>();

export const env = new Proxy(variables, {
  get(target, name) {
    if (typeof name === "string" && !(name in target) && !deleted.has(name)) host.refuseIfHidden(name);
    return Reflect.get(target, name);
  },
  set: (target, name, value) => Reflect.set(target, name, `${value}`),
  deleteProperty(target, name) {
    deleted.add(String(name));
    return Reflect.deleteProperty(target, name);
  },
});
