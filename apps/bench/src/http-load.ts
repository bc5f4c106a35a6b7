import { connect } from "node:net";

/** Sends requests on one connection, each after the last one's answer, and checks every answer. */
function keepAsking(port: number, name: string, count: number): Promise<void> {
  const request = `GET /hello/${name} HTTP/1.1\r\nHost: localhost\r\nUser-Agent: bench\r\nAccept: */*\r\n\r\n`;
  const ending = `\r\n\r\n{"hello":"${name}"}`;
  let left = count;
  let answer = "";
  return new Promise((resolve, reject) => {
    const buffer = Buffer.alloc(4096);
    function callback(length: number): boolean {
      answer += buffer.toString("latin1", 0, length);
      if (!answer.endsWith("}")) return true;
      if (!answer.startsWith("HTTP/1.1 200 ") || !answer.endsWith(ending))
        socket.destroy(new Error(`answered ${answer}`));
      else if (--left > 0) socket.write(request);
      else socket.end();
      answer = "";
      return true;
    }
    const socket = connect({ port, host: "127.0.0.1", onread: { buffer, callback } });
    socket.on("error", reject).on("close", () => (left === 0 ? resolve() : reject(new Error("closed a connection"))));
    socket.write(request);
  });
}

/** Bare sockets cost far less than an HTTP client, so the server is what is measured. */
export async function sendRequests(port: number, connections: number, requests: number): Promise<void> {
  const each = requests / connections;
  await Promise.all(Array.from({ length: connections }, (_, index) => keepAsking(port, `client-${index}`, each)));
}
