const { once } = require("node:events");
const http = require("node:http");
const { text } = require("node:stream/consumers");

const server = http.createServer(async (request, response) => {
  response.end("early");
  if (request.url === "/kept") server.emit("body", await text(request));
});

async function start(path, agent) {
  const request = http.request({ host: "127.0.0.1", port: server.address().port, method: "POST", path, agent });
  const closed = once(request, "close");
  request.write("a");
  const [response] = await once(request, "response");
  console.log(path, await text(response));
  return { request, closed };
}

server.listen(0, "127.0.0.1", async () => {
  const kept = await start("/kept");
  kept.request.end("bc");
  console.log(await once(server, "body"), await kept.closed);

  const dropped = await start("/dropped");
  dropped.request.destroy();
  console.log(await dropped.closed);

  console.log(await (await start("/closed", false)).closed);
  server.close(() => console.log("closed"));
});
