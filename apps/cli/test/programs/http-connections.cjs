const { once } = require("node:events");
const http = require("node:http");
const net = require("node:net");
const { text } = require("node:stream/consumers");

const sockets = new Set();
const routes = {
  "/": (request, response) => response.end(`${sockets.has(request.socket)} ${request.socket.localAddress}`),
  "/bare": (_, response) => Object.assign(response, { sendDate: false }).end("bare"),
  "/late": (_, response) => setTimeout(() => Object.assign(response, { sendDate: false }).end("late"), 10),
  "/trailers": (_, response) => {
    response.write("body");
    response.addTrailers({ "X-Sum": "4" });
    response.end();
  },
  "/echo": (request, response) => request.pipe(response),
  "/idle": (_, response) => response.setTimeout(5, () => response.end("timed out")),
  "/drop": (request) => request.socket.destroy(),
  "/flood": async (_, response) => {
    // The client reads nothing until a write has had to wait.
    while (response.write(Buffer.alloc(65_536)));
    server.emit("full");
    await once(response, "drain");
    response.end();
  },
};
const server = http.Server((request, response) => routes[request.url](request, response));
server.on("connection", (socket) => sockets.add(socket));
server.on("upgrade", (request, socket, early) => {
  socket.write(`HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: ${request.headers.upgrade}\r\n\r\n${early}`);
  socket.pipe(socket);
});

async function main() {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const target = { host: "127.0.0.1", port: server.address().port, agent: new http.Agent({ keepAlive: true }) };
  const ask = async (path) => (await once(http.get({ ...target, path }), "response"))[0];
  const pause = () => new Promise((done) => setTimeout(done, 5));
  for (let turn = 0; turn < 3; turn++) await text(await ask("/")).then(console.log).then(pause);
  console.log("connections", sockets.size);

  const trailed = await ask("/trailers");
  console.log(await text(trailed), trailed.trailers);
  console.log(await text(await ask("/idle")));
  await ask("/drop").catch((error) => console.log(error.code, error.message));

  const full = once(server, "full");
  const flooded = await ask("/flood");
  await full;
  await once(flooded.resume(), "end");
  console.log("drained", flooded.complete);

  const expecting = http.request({ ...target, path: "/echo", method: "POST", headers: { Expect: "100-continue" } });
  await once(expecting, "continue");
  console.log(await text((await once(expecting.end("went on"), "response"))[0]));

  const raw = (request) => text(net.connect(target).end(request));
  const get = (path, more = "") => `GET ${path} HTTP/1.1\r\nHost: a\r\n${more}\r\n`;
  const pipelined = net.connect(target);
  pipelined.write(get("/late") + get("/bare", "Connection: close\r\n"));
  console.log(await text(pipelined));
  console.log(await raw("nonsense\r\n\r\n"));

  const upgrading = http.get({ ...target, headers: { Connection: "Upgrade", Upgrade: "echo" } });
  const [answer, socket] = await once(upgrading, "upgrade");
  console.log(answer.statusCode, answer.headers.upgrade, await text(socket.end("through")));

  const form = new FormData();
  form.append("a", "1");
  form.append('f"', new Blob(["é"], { type: "text/plain" }), "f.txt");
  const echoed = await fetch(`http://127.0.0.1:${target.port}/echo`, { method: "POST", body: form });
  console.log((await echoed.text()).replace(/^--.*/gm, "--"));

  for (const open of sockets) open.destroy();
  await once(server.close(), "close");
  console.log("closed");
}
main();
