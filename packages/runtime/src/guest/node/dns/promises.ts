import type { HostAddress } from "@flatplane/event-loop";
import { codedError, invalidType } from "../../errors.ts";
import { bind } from "../../host.ts";
import { requestPromise } from "../../requests.ts";

const host = bind("dns");

async function lookup(hostname: string, given?: number | { family?: number | string; all?: boolean }) {
  if (typeof hostname !== "string") throw invalidType("hostname", "string", hostname);
  const { family = 0, all = false } = typeof given === "number" ? { family: given } : (given ?? {});
  const version = Number(`${family}`.replace("IPv", "")) as 0 | 4 | 6;
  const addresses = await requestPromise<HostAddress[]>((id) => host.lookup(id, hostname, version));
  return all ? addresses : addresses[0];
}

/** Through the system's resolver, like `lookup`. */
async function addressesOf(hostname: string, family: number): Promise<string[]> {
  return ((await lookup(hostname, { family, all: true })) as HostAddress[]).map(({ address }) => address);
}

const lookupService = (address: string, port: number) =>
  requestPromise<{ hostname: string; service: string }>((id) => host.lookupService(id, address, port));

export default {
  lookup,
  lookupService,
  async resolve(hostname: string, type = "A"): Promise<string[]> {
    if (type === "A" || type === "AAAA") return addressesOf(hostname, type === "A" ? 4 : 6);
    throw codedError(Error, "ENOSYS", `Flatplane cannot look up ${type} records`);
  },
  reverse: async (address: string): Promise<string[]> => [(await lookupService(address, 0)).hostname],
  resolve4: (hostname: string) => addressesOf(hostname, 4),
  resolve6: (hostname: string) => addressesOf(hostname, 6),
};
