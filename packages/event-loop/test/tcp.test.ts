import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { EventLoop } from "../src/index.ts";
import { nodeBackend } from "../src/node/index.ts";

const ANY_PORT = { host: "127.0.0.1", port: 0 };

function connectedPair(onServerSide, onClientSide) {
  const loop = new EventLoop(nodeBackend());
  const server = loop.tcpServer().listen(ANY_PORT, {
    listening(address) {
      const client = loop.tcpSocket().connect(address, () => onClientSide(client, loop));
    },
    connection(socket) {
      server.close();
      onServerSide(socket, loop);
    },
    error: expect.unreachable,
  });
  return loop.run();
}

test("an echo with back-pressure and a half-closed client loses nothing", async () => {
  const sent = randomBytes(4 << 20);
  const received = [];
  await connectedPair(
    (socket) =>
      socket.readStart(function echo(_error, chunk) {
        if (chunk) socket.readStop().write(chunk, () => socket.readStart(echo));
        else socket.shutdown(() => socket.close());
      }),
    (client) => {
      client.write(sent);
      client.shutdown();
      client.write(sent, (error) => expect(error.code).toBe("EPIPE"));
      client.readStart((_error, chunk) => (chunk ? received.push(chunk) : client.close()));
    },
  );
  expect(Buffer.concat(received).equals(sent)).toBe(true);
});

test("a peer that does not read holds a write back, and closing cancels it", async () => {
  const log = [];
  await connectedPair(
    () => {},
    (client, loop) => {
      client.write(new Uint8Array(64 << 20), (error) => log.push(error.code));
      loop.timer().start(() => {
        log.push(client.writeQueueSize);
        client.close(() => log.push("closed"));
        loop.closeAll();
      }, 30);
    },
  );
  expect(log).toEqual([64 << 20, "ECANCELED", "closed"]);
});

test("failures have Node's codes", async () => {
  const loop = new EventLoop(nodeBackend());
  const codes = [];
  const first = loop.tcpServer().listen(ANY_PORT, {
    listening: (address) =>
      loop.tcpServer().listen(address, {
        error(error) {
          codes.push(error.code);
          first.close(() => loop.tcpSocket().connect(address, (refusal) => codes.push(refusal.code)));
        },
      }),
  });
  await loop.run();
  expect(codes).toEqual(["EADDRINUSE", "ECONNREFUSED"]);
});
