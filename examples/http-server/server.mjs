// flatplane --allow-net=127.0.0.1 examples/http-server/server.mjs [PORT]
// It is a plain Node program, so `node` runs it too.
import { createServer } from "node:http";

const MOST_BODY_BYTES = 1024 * 1024;
let served = 0;

function reply(response, status, data) {
  response.statusCode = status;
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify(data));
}

async function echo(request, response) {
  const chunks = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MOST_BODY_BYTES) chunks.push(chunk);
  }
  if (bytes > MOST_BODY_BYTES) reply(response, 413, { error: "The body is too large" });
  else reply(response, 200, { echo: Buffer.concat(chunks).toString() });
}

const server = createServer((request, response) => {
  const { method, url } = request;
  served++;
  if (method === "GET" && url.startsWith("/hello/")) reply(response, 200, { hello: url.slice("/hello/".length) });
  else if (method === "GET" && url === "/status") reply(response, 200, { served, rss: process.memoryUsage().rss });
  else if (method === "POST" && url === "/echo") echo(request, response).catch(() => response.destroy());
  else reply(response, 404, { error: `There is no ${method} ${url}` });
});

server.listen(Number(process.argv[2] ?? 8080), "127.0.0.1", () => {
  console.log(`Listening at http://127.0.0.1:${server.address().port}`);
});
