/** HTTP through the host's own server and client, which parse, frame and time out. The guest sees heads and bodies. */

import type { Host } from "../binding.ts";
import { Channel } from "../protocol.ts";
import { HandleTable } from "../quota.ts";
import { httpClient } from "./http-client.ts";
import { type Exchange, linesOf, type Shared } from "./http-exchange.ts";
import { httpServers } from "./http-server.ts";
import { loadOnHost } from "./load.ts";
import { Mailbox } from "./mailbox.ts";

export function httpBinding(host: Host) {
  const http = loadOnHost<typeof import("node:http")>("node:http");
  const { quota } = host;
  const exchanges = new HandleTable<Exchange>(quota);
  const shared: Shared = { quota, mailbox: new Mailbox(host, Channel.Http), exchanges };

  host.onDispose(() => {
    for (const exchange of exchanges.values()) exchange.abort();
  });

  return {
    ...httpServers(host, shared),
    request: httpClient(host, shared),
    statusCodes: () => ({ ...http.STATUS_CODES }),
    methods: () => http.METHODS,
    write: (handle: number, data: string | Uint8Array, isLast: boolean): boolean =>
      exchanges.get(handle)?.write(data, isLast) ?? false,
    setTrailers(handle: number, text: string): void {
      const lines = linesOf(text);
      const pairs = lines.flatMap((name, at): [string, string][] =>
        at % 2 === 0 && name ? [[name, lines[at + 1]]] : [],
      );
      exchanges.get(handle)?.outgoing.addTrailers(pairs);
    },
    read: (handle: number): void => exchanges.get(handle)?.read(),
    abort: (handle: number): void => exchanges.get(handle)?.abort(),
  };
}
