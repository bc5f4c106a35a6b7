/** The rest of Node's modules: old names for those that we have, and stand-ins that load but fail when they are used. */

import { codedError } from "../errors.ts";
import { load } from "../host.ts";
import { findBuiltIn, refusal, refusals } from "./built-ins.ts";

/** From the build, as JSON: the names of each stand-in's functions. */
declare const STAND_IN_FUNCTIONS: string;
declare const HTTP2_CONSTANTS: string;

const functionNames: Record<string, string> = JSON.parse(STAND_IN_FUNCTIONS);
const made = new Map<string, object>();
/** In Node these are themselves functions. */
const CALLABLE = ["test", "_stream_wrap"];

/** Each is a module, or one of its exports. */
const OLD_NAMES = new Map([
  ["sys", ["util"]],
  ["_stream_duplex", ["stream", "Duplex"]],
  ["_stream_passthrough", ["stream", "PassThrough"]],
  ["_stream_readable", ["stream", "Readable"]],
  ["_stream_transform", ["stream", "Transform"]],
  ["_stream_writable", ["stream", "Writable"]],
  ...["agent", "client", "incoming", "outgoing", "server"].map((part) => [`_http_${part}`, ["http"]] as const),
] as [string, string[]][]);

const lacking = (name: string): Error =>
  codedError(Error, "ERR_UNKNOWN_BUILTIN_MODULE", `Flatplane does not have the module node:${name}`);

/** Packages make one as they load, to reach the class that Node wraps a stream in. It carries no byte. */
function unusableSecureSocket(): unknown {
  const { Duplex } = findBuiltIn("stream") as typeof import("node:stream");
  return class TLSSocket extends Duplex {
    readonly _handle = { _parentWrap: { constructor: standInFor("_stream_wrap") } };

    constructor() {
      super({ read: () => this.destroy(lacking("tls")), write: (_chunk, _encoding, done) => done(lacking("tls")) });
    }
  };
}

/** What packages use of them as they load. */
const DATA: Record<string, () => object> = {
  cluster: () => ({ isMaster: true, isPrimary: true, isWorker: false }),
  http2: () => ({ constants: JSON.parse(HTTP2_CONSTANTS) }),
  tls: () => ({ TLSSocket: unusableSecureSocket() }),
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

/** Many packages load a module that they seldom use, so for them the error waits until they do. */
export function requireStandIn(name: string, referrer: string): void {
  if (!OLD_NAMES.has(name) && !(Object.hasOwn(functionNames, name) && referrer.includes("/node_modules/")))
    throw lacking(name);
}

export function standInFor(name: string): object {
  const [module, member] = OLD_NAMES.get(name) ?? [];
  if (module) return member ? Reflect.get(findBuiltIn(module)!, member) : findBuiltIn(module)!;
  if (!made.has(name)) {
    const refuse = () => lacking(name);
    const whole = CALLABLE.includes(name) ? refusal(refuse) : {};
    made.set(name, Object.assign(whole, refusals(functionNames[name], refuse), DATA[name]?.()));
  }
  return made.get(name)!;
}
