/** Starts the runtime's guest side in a context, and hands it the bindings. */

import type { Backend } from "@flatplane/event-loop";
import { borrowing, type HostFunction, type Reference, RUNTIME_SCRIPT_PREFIX } from "@flatplane/isolate";
import { GUEST_MODULES } from "../generated/guest.ts";
import { codedError, type Host } from "./binding.ts";
import { coreBinding, type Ending } from "./bindings/core.ts";
import { fetchBinding } from "./bindings/fetch.ts";
import type { Bindings } from "./bindings/index.ts";
import { intlBinding } from "./bindings/intl.ts";
import { dnsBinding, netBinding } from "./bindings/net.ts";
import { processBinding } from "./bindings/process.ts";
import { textBinding } from "./bindings/text.ts";
import { timersBinding } from "./bindings/timers.ts";
import { urlBinding } from "./bindings/url.ts";
import { consoleOutput } from "./console-output.ts";
import type { BindingMakers, RuntimeOptions } from "./options.ts";

/** Gives the guest's function that takes every message from the host. */
export function bootGuest(host: Host, options: RuntimeOptions, backend: Backend, ending: Ending): Reference {
  const { context } = host;
  const { output = consoleOutput(host), process = {}, globals, ignoresRejections = false, bindings } = options;
  let hasEnded = false;
  host.onDispose(() => {
    hasEnded = true;
  });
  const expose = (action: HostFunction): HostFunction =>
    borrowing((...values) => {
      if (hasEnded) throw new Error("The program has ended");
      return action(...values);
    });
  const makers: BindingMakers = {
    core: () => coreBinding(host, { backend, output, ending, ignoresRejections }),
    process: () => processBinding(host, process),
    timers: timersBinding,
    text: textBinding,
    intl: intlBinding,
    url: urlBinding,
    fetch: fetchBinding,
    net: netBinding,
    dns: dnsBinding,
    ...bindings,
  };
  const bind = (name: keyof Bindings): object => {
    const made = Object.hasOwn(makers, name) ? makers[name]?.(host) : undefined;
    if (!made) throw codedError("ENOSYS", `This runtime has no ${name}`);
    return Object.fromEntries(Object.entries(made).map(([key, action]) => [key, expose(action)]));
  };
  const compile = (id: string): Reference => {
    const [source, codeCache] = GUEST_MODULES[id]();
    return context.compileFunction(source, {
      filename: RUNTIME_SCRIPT_PREFIX + id,
      parameters: ["require"],
      codeCache,
    });
  };
  const internals = context.createInternals();
  const { boot } = compile("boot").call() as { boot(...values: unknown[]): void };
  boot(internals, compile, bind, globals, makers.modules !== undefined);
  return internals.getRef("dispatch");
}
