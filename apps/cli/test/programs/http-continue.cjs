const { once } = require("node:events");
const http = require("node:http");
const { text } = require("node:stream/consumers");

class Request extends http.IncomingMessage {
  get isAllowed() {
    return this.url === "/open";
  }
}

class Response extends http.ServerResponse {
  refuse() {
    this.writeHead(403).end();
  }
}

const server = http.createServer({ IncomingMessage: Request, ServerResponse: Response });
server.on("checkContinue", (request, response) => {
  if (!request.isAllowed) return response.refuse();
  response.writeContinue();
  request.pipe(response);
});

server.listen(0, "127.0.0.1", async () => {
  for (const path of ["/open", "/shut"]) {
    const options = { method: "POST", agent: false, headers: { expect: "100-continue" } };
    const request = http.request(`http://127.0.0.1:${server.address().port}${path}`, options);
    request.on("continue", () => request.end("body"));
    const [response] = await once(request, "response");
    console.log(response.statusCode, request.writableEnded, await text(response));
    request.destroy();
  }
  server.close();
});
