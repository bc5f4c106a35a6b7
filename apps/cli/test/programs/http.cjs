const { once } = require("node:events");
const http = require("node:http");
const { Readable } = require("node:stream");
const { text } = require("node:stream/consumers");

const PART = Buffer.alloc(100_000, "x");
const routes = {
  "/plain": (_, response) => response.end("héllo"),
  "/head": (request, response) => {
    response.setHeader("Set-Cookie", ["a=1", "b=2"]);
    response.writeHead(201, "Made", { "X-Seen": request.headers["x-name"] }).end();
  },
  "/echo": (request, response) => request.pipe(response),
  "/large": (_, response) => Readable.from(Array(50).fill(PART)).pipe(response),
  "/moved": (_, response) => response.writeHead(302, { location: "/plain" }).end(),
  "/cut": (_, response) => response.write("part", () => setTimeout(() => response.destroy(), 20)),
  "/never": (_, response) =>
    response.on("close", () => server.emit("left", response.writableFinished)) && server.emit("waiting"),
  "/bad": (_, response) => {
    try {
      response.setHeader("a", "b\r\nc: d");
    } catch (error) {
      response.end(error.code);
    }
  },
};
const server = http.createServer((request, response) => routes[request.url](request, response));

async function main() {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const base = `http://127.0.0.1:${server.address().port}`;
  async function ask(path, options = {}, body = undefined) {
    const [response] = await once(http.request(base + path, options).end(body), "response");
    const { date, ...headers } = response.headers;
    const content = await text(response).catch((error) => error.code);
    console.log(
      path,
      response.statusCode,
      response.statusMessage,
      headers,
      content.length > 50 ? content.length : content,
    );
  }
  await ask("/plain");
  await ask("/plain", { method: "HEAD" });
  await ask("/head", { headers: { "X-Name": "me" } });
  await ask("/echo", { method: "POST" }, "x".repeat(2_000_000));
  await ask("/plain", { method: "POST" }, "unread");
  for (const path of ["/large", "/cut", "/bad"]) await ask(path);

  const moved = await fetch(`${base}/moved`);
  console.log(
    moved.status,
    moved.ok,
    moved.redirected,
    moved.url.endsWith("/plain"),
    await moved.clone().text(),
    await moved.text(),
  );
  console.log((await fetch(`${base}/moved`, { redirect: "manual" })).headers.get("location"));
  console.log(await (await fetch(`${base}/echo`, { method: "POST", body: '{"a":1}' })).json());
  console.log((await fetch(`${base}/head`, { headers: { "x-name": "me" } })).headers.getSetCookie());
  let length = 0;
  for await (const chunk of (await fetch(`${base}/large`)).body) length += chunk.length;
  console.log(length);

  const controller = new AbortController();
  const left = once(server, "left");
  server.once("waiting", () => controller.abort());
  await fetch(`${base}/never`, { signal: controller.signal }).catch((error) => console.log(error.name));
  console.log(await left);

  const closed = once(server.close(), "close");
  server.closeAllConnections();
  await closed;
  console.log((await once(http.get(base, { agent: false }), "error"))[0].code);
  await fetch(base).catch((error) => console.log(error.name, error.message));
}
main();
