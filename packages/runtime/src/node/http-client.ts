import type { Agent } from "node:http";
import type { Host } from "../binding.ts";
import { requireEndpoint } from "../bindings/net.ts";
import { HttpEvent } from "../protocol.ts";
import { addressesOf, appendHeaders, Exchange, handOver, linesOf, type Shared } from "./http-exchange.ts";
import { loadOnHost } from "./load.ts";

export interface Target {
  protocol: string;
  host: string;
  port: number;
  method: string;
  path: string;
  keepAlive: boolean;
  maxSockets: number;
}

export interface ResponseHead {
  statusCode: number | undefined;
  statusMessage: string | undefined;
  httpVersion: string;
  _headerLines: string;
}

const MOST_AGENTS = 16;
const IDLE_SOCKET_MS = 5000;

/** Gives the function that starts a request. Its connections are its own, so that disposing can close them. */
export function httpClient(host: Host, shared: Shared): (target: Target, headerLines: string) => number {
  const agents = new Map<string, Agent>();
  host.onDispose(() => {
    for (const agent of agents.values()) agent.destroy();
  });

  function agentFor(name: string, keepAlive: boolean, maxSockets: number): Agent | false {
    const key = `${name} ${keepAlive} ${maxSockets}`;
    if (!agents.has(key) && agents.size < MOST_AGENTS) {
      const options = { keepAlive, maxSockets, maxTotalSockets: shared.quota.bounds.handles, timeout: IDLE_SOCKET_MS };
      agents.set(key, new (loadOnHost<typeof import("node:http")>(name).Agent)(options));
    }
    return agents.get(key) ?? false;
  }

  return ({ protocol, host: hostname, port, method, path, keepAlive, maxSockets }, headerLines) => {
    requireEndpoint(host, "connect to", hostname, port);
    const [line] = linesOf(path);
    const name = protocol === "https:" ? "node:https" : "node:http";
    const agent = agentFor(name, keepAlive === true, Number(maxSockets));
    return shared.exchanges.add((handle) => {
      const request = loadOnHost<typeof import("node:http")>(name).request({
        hostname,
        port,
        method,
        path: line,
        agent,
      });
      let exchange: Exchange | undefined;
      request.on("error", (error) => exchange?.fail(error));
      try {
        const lines = linesOf(headerLines);
        if (lines.some((line, at) => at % 2 === 0 && line.toLowerCase() === "host")) request.removeHeader("host");
        appendHeaders(request, lines);
      } catch (error) {
        request.destroy();
        throw error;
      }
      exchange = new Exchange(shared, handle, request);
      request.on("finish", () => exchange.markSent());
      request.on("close", () => exchange.markClosed());
      request.on("continue", () => shared.mailbox.post(HttpEvent.Continue, handle));
      for (const event of ["upgrade", "connect"] as const) {
        request.on(event, (response, socket, early) => {
          exchange.end();
          shared.mailbox.post(HttpEvent.Upgrade, handle, handOver(host, response, socket, early), event);
        });
      }
      request.on("response", (response) => {
        const { statusCode, statusMessage, httpVersion, rawHeaders } = response;
        exchange.setResponse(response);
        const head = {
          statusCode,
          statusMessage,
          httpVersion,
          _headerLines: rawHeaders.join("\n"),
        };
        shared.mailbox.post(HttpEvent.Response, handle, head satisfies ResponseHead, addressesOf(response.socket));
      });
      return exchange;
    });
  };
}
