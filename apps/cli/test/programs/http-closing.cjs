const { once } = require("node:events");
const http = require("node:http");
const { buffer } = require("node:stream/consumers");

// More than the system buffers, so the response is still being sent when the server closes.
const server = http.createServer((_, response) => {
  response.end(Buffer.alloc(2e7));
  server.close(() => console.log("closed"));
});

server.listen(0, "127.0.0.1", async () => {
  const request = new http.ClientRequest({ host: "127.0.0.1", defaultPort: server.address().port, agent: false });
  const [response] = await once(request.end(), "response");
  const { length } = await buffer(response);
  process.on("exit", () => console.log(length));
});
