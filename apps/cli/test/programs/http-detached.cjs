const { ServerResponse } = require("node:http");
const { PassThrough } = require("node:stream");
const { inherits, isBuffer, isDate } = require("node:util");

function Recorded(request) {
  ServerResponse.call(this, request);
}
inherits(Recorded, ServerResponse);

function show(Kind, method, handle) {
  const socket = new PassThrough();
  const response = new Kind({ method, httpVersionMajor: 1, httpVersionMinor: 1, headers: {} });
  response.assignSocket(socket);
  response.sendDate = false;
  response.on("finish", () => console.log(JSON.stringify(`${socket.read()}`)));
  handle(response);
  return new Promise(setImmediate);
}

async function main() {
  await show(ServerResponse, "GET", (response) => response.setHeader("A", ["1", "2"]).end("é"));
  await show(Recorded, "GET", (response) => response.writeHead(201).end("é"));
  await show(Recorded, "HEAD", (response) => response.end("dropped"));

  const bytes = Buffer.of(0, 0, 0, 0);
  console.log(bytes.utf8Write("éé", 1), bytes.latin1Slice(1, 3), bytes.hexSlice(), isBuffer(bytes), isDate(bytes));
}

main();
