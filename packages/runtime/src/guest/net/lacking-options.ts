import { codedError } from "../errors.ts";
import { load } from "../host.ts";

/** The module that has each option's default, for those that packages pass on unchanged. */
const DEFAULTS: Record<string, string> = { lookup: "dns", checkServerIdentity: "tls" };

export const ADDRESS_OPTIONS = ["lookup", "localAddress", "localPort", "blockList", "onread"];
/** Without them a server would listen on more addresses than were meant. */
export const LISTENING_OPTIONS = ["ipv6Only", "fd", "handle", "_handle"];
export const TLS_OPTIONS = ["ca", "cert", "key", "pfx", "crl", "secureContext", "checkServerIdentity"];

function isDefault(name: string, value: unknown): boolean {
  if (!(name in DEFAULTS)) return false;
  const builtIns = load<typeof import("../modules/built-ins.ts")>("modules/built-ins");
  return Reflect.get(builtIns.loadBuiltIn(DEFAULTS[name]), name) === value;
}

/** Programs narrow whom they will talk to by these options, so to ignore one would be unsafe. */
export function refuseOptions(options: object, names: string[]): void {
  for (const name of names) {
    const value = Reflect.get(options, name);
    if (value && !isDefault(name, value))
      throw codedError(Error, "ENOSYS", `Flatplane does not have the option ${name} for connections`);
  }
}
