const { once } = require("node:events");
const http = require("node:http");
const { buffer } = require("node:stream/consumers");
const { setTimeout } = require("node:timers/promises");

const server = http.createServer((request, response) => response.end(Buffer.alloc(Number(request.url.slice(1)))));

server.listen(0, "127.0.0.1", async () => {
  const get = async (size) => (await once(http.get(`http://127.0.0.1:${server.address().port}/${size}`), "response"))[0];
  for (const size of [0, 1, 300_000]) {
    console.log("never read", (await get(size)).statusCode);
    const response = await get(size);
    await setTimeout(10);
    console.log("read late", response.readableEnded, (await buffer(response)).length);
  }
  server.close();
  server.closeAllConnections();
});
