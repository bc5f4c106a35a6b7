import type { AddressInfo, Server, Socket } from "node:net";
import type { Endpoint, HostSocket, Network } from "../backend.ts";
import { type LoopError, loopError } from "../errors.ts";
import { loadBuiltIn } from "./built-in.ts";

/** Loaded on first use, since it takes milliseconds and most programs open no socket. */
const loadNet = (): typeof import("node:net") => loadBuiltIn("node:net");

export function boundAddress(server: Server): Endpoint | undefined {
  const bound = server.address() as AddressInfo | null;
  return endpoint(bound?.address, bound?.port);
}

function endpoint(host: string | undefined, port: number | undefined): Endpoint | undefined {
  return host === undefined || port === undefined ? undefined : { host, port };
}

/** For `EventLoop.tcpSocket`, to take over a connection that Node has made. */
export function hostSocket(socket: Socket): HostSocket {
  socket.pause().unref();
  // Node answers a write after the end by destroying the socket, which would lose the data still queued.
  let shutDown: Promise<void> | undefined;
  const brokenPipe = () => loopError("EPIPE", "the socket was shut down");
  return {
    onRead(callback) {
      socket.on("data", (chunk) => callback(null, chunk));
      socket.on("end", () => callback(null, null));
      socket.on("error", (error) => callback(error, null));
    },
    pause: () => socket.pause(),
    resume: () => socket.resume(),
    write(bytes, done) {
      if (shutDown) shutDown.then(() => done(brokenPipe()));
      else socket.write(bytes, done);
    },
    shutdown(done) {
      if (shutDown) shutDown.then(() => done(brokenPipe()));
      else shutDown = new Promise<LoopError | undefined>((resolve) => socket.end(resolve as () => void)).then(done);
    },
    close: () => socket.destroy(),
    setNoDelay: (enable) => socket.setNoDelay(enable),
    setKeepAlive: (enable, delayMs) => socket.setKeepAlive(enable, delayMs),
    localAddress: () => endpoint(socket.localAddress, socket.localPort),
    remoteAddress: () => endpoint(socket.remoteAddress, socket.remotePort),
  };
}

export const nodeNetwork: Network = {
  connect({ host, port }, done) {
    const socket = loadNet().connect({ host, port, allowHalfOpen: true });
    socket.once("error", done).once("connect", () => {
      socket.off("error", done);
      done(null);
    });
    return hostSocket(socket);
  },

  listen({ host, port, backlog }, events) {
    const server = loadNet().createServer({ allowHalfOpen: true, pauseOnConnect: true });
    server.on("connection", (socket) => events.connection(hostSocket(socket))).on("error", events.error);
    server.unref().listen({ host, port, backlog }, () => events.listening(boundAddress(server)!));
    return { address: boundAddress(server), close: () => server.close() };
  },
};
