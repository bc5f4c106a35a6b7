const net = require("node:net");
const { once } = require("node:events");

const HOST = "127.0.0.1";

async function serve(options, listener) {
  const server = net.createServer(options, listener).listen(0, HOST);
  await once(server, "listening");
  return [server, server.address().port];
}

async function connectAgain() {
  let count = 0;
  const [server, port] = await serve(null, (peer) => peer.once("data", (data) => peer.end(`${data} ${++count}`)));
  const socket = new net.Socket().setEncoding("utf8").on("data", console.log);
  for (const word of ["first", "second"]) {
    socket.connect(port, HOST).write(word);
    await once(socket, "close");
    console.log(socket.bytesRead, socket.pending);
  }
  server.close();
}

async function pauseAndDrop() {
  const [server, port] = await serve({ pauseOnConnect: true, keepAlive: true, keepAliveInitialDelay: 2000 });
  server.maxConnections = 1;
  const client = net.connect({ port, host: HOST, keepAlive: true });
  const [peer] = await once(server, "connection");
  console.log("paused", peer.isPaused());
  const listener = () => {};
  console.log("timeout", peer.setTimeout(9000, listener).setTimeout(0, listener).listenerCount("timeout"));
  net.connect(port, HOST).on("error", () => {});
  const [dropped] = await once(server, "drop");
  console.log("drop", dropped.remoteAddress, dropped.localPort === port);
  for (const socket of [client, peer]) socket.destroy();
  server.close();
}

async function abortedAlready() {
  const server = net.createServer().listen({ port: 0, host: HOST, signal: AbortSignal.abort() });
  await once(server, "close");
  console.log("listening", server.listening);
}

async function withoutHost() {
  const server = net.createServer((socket) => socket.end()).listen(0, HOST);
  await once(server, "listening");
  for (const host of ["", null]) await once(net.connect({ port: server.address().port, host }).resume(), "close");
  console.log("no host is localhost");
  server.close();
}

connectAgain().then(pauseAndDrop).then(abortedAlready).then(withoutHost);
