import type { Endpoint, LoopError, TcpServer, TcpSocket } from "@flatplane/event-loop";
import { answer, codedError, type Host, keepBytes, toFailure } from "../binding.ts";
import { Channel, NetEvent } from "../protocol.ts";
import { HandleTable } from "../quota.ts";

const LONGEST_NAME = 255;
const OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const IPV4 = new RegExp(`^${OCTET}(\\.${OCTET}){3}$`);

/** Checks a guest's endpoint against its permissions. Node would read some other values as a socket's path. */
export function requireEndpoint(host: Host, action: string, name: string, port: number): void {
  if (
    typeof name !== "string" ||
    name === "" ||
    name.length > LONGEST_NAME ||
    !Number.isInteger(port) ||
    port < 0 ||
    port > 65_535
  ) {
    throw codedError("ERR_INVALID_ARG_VALUE", "The host or the port is invalid", TypeError);
  }
  host.permissions.requireNet(action, name, port);
}

/** Without a host, a server takes connections at every address. */
export function requireListening(host: Host, name: string | undefined, port: number): void {
  requireEndpoint(host, "listen on", name ?? "0.0.0.0", port);
}

export interface Listening {
  handle: number;
  /** If it is known already. */
  endpoint: Endpoint | undefined;
}

export const addressesOf = (socket: TcpSocket) => ({ local: socket.localAddress, remote: socket.remoteAddress });

export function netBinding(host: Host) {
  const servers = new HandleTable<TcpServer>(host.quota);
  const { sockets } = host;
  const send = (event: NetEvent, handle: number, data?: unknown): void => host.send(Channel.Net, event, handle, data);

  const afterWrite = (handle: number, bytes: number) => (error: LoopError | null) => {
    host.quota.releaseBytes(bytes);
    send(NetEvent.Written, handle, error && toFailure(error));
  };

  function closeServer(handle: number, error?: LoopError): void {
    servers.remove(handle)?.close(() => send(NetEvent.Closed, handle, error && toFailure(error)));
  }

  function startServer(handle: number, port: number, name: string | undefined): TcpServer {
    const server = host.loop.tcpServer();
    return server.listen(
      { port, host: name as string },
      {
        listening: (endpoint) => send(NetEvent.Listening, handle, endpoint),
        connection(socket) {
          if (host.quota.hasFreeHandle)
            send(NetEvent.Connection, handle, [sockets.add(() => socket), addressesOf(socket)]);
          else socket.close();
        },
        error: (error) => server.isActive || closeServer(handle, error),
      },
    );
  }

  return {
    ipVersion(text: string): number {
      if (text.length > LONGEST_NAME) return 0;
      if (IPV4.test(text)) return 4;
      return /^[\da-f:.]+(%[\w.-]+)?$/i.test(text) && URL.canParse(`http://[${text.split("%")[0]}]`) ? 6 : 0;
    },
    listen(port: number, name: string | undefined): Listening {
      requireListening(host, name, port);
      const handle = servers.add((made) => startServer(made, port, name));
      return { handle, endpoint: servers.get(handle)!.address };
    },
    closeServer: (handle: number): void => closeServer(handle),
    connect(port: number, name: string): number {
      requireEndpoint(host, "connect to", name, port);
      return sockets.add((handle) => {
        const socket = host.loop.tcpSocket();
        return socket.connect({ port, host: name }, (error) =>
          error
            ? send(NetEvent.Failed, handle, toFailure(error))
            : send(NetEvent.Connected, handle, addressesOf(socket)),
        );
      });
    },
    setReading(handle: number, reads: boolean): void {
      const socket = sockets.get(handle);
      if (!reads) socket?.readStop();
      else
        socket?.readStart((error, chunk) =>
          error ? send(NetEvent.Failed, handle, toFailure(error)) : send(NetEvent.Data, handle, chunk),
        );
    },
    write(handle: number, data: string | Uint8Array): number {
      const socket = sockets.get(handle);
      if (!socket) return 0;
      const bytes = keepBytes(data);
      host.quota.takeBytes(bytes.length + 1);
      socket.write(bytes, afterWrite(handle, bytes.length + 1));
      return bytes.length;
    },
    shutdown: (handle: number): void => sockets.get(handle)?.shutdown(afterWrite(handle, 0)),
    close: (handle: number): void => sockets.remove(handle)?.close(),
    setNoDelay: (handle: number, enable: boolean): void => sockets.get(handle)?.setNoDelay(enable),
    setKeepAlive: (handle: number, enable: boolean, delay: number): void =>
      sockets.get(handle)?.setKeepAlive(enable, delay),
    setReferenced(handle: number, referenced: boolean): void {
      (servers.get(handle) ?? sockets.get(handle))?.[referenced ? "ref" : "unref"]();
    },
  };
}

export function dnsBinding(host: Host) {
  return {
    lookup(id: number, name: string, family: 0 | 4 | 6): void {
      answer(host, id, (done) => {
        if (`${name}`.length > LONGEST_NAME) throw codedError("EINVAL", "getaddrinfo EINVAL: the name is too long");
        host.permissions.requireNet("look up", `${name}`);
        host.loop.lookup(`${name}`, family, done);
      });
    },
    lookupService(id: number, address: string, port: number): void {
      answer(host, id, (done) => {
        host.permissions.requireNet("look up", `${address}`);
        host.loop.lookupService(`${address}`, port, done);
      });
    },
  };
}
