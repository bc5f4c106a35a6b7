const dns = require("node:dns");
const { once } = require("node:events");
const net = require("node:net");

async function main() {
  console.log(await dns.promises.lookup("127.0.0.1"), net.isIP("::1"), net.isIPv4("1.2.3.256"));
  const echo = net.createServer((socket) => socket.pipe(socket)).listen(0, "127.0.0.1");
  await once(echo, "listening");
  const { port } = echo.address();

  const [taken] = await once(net.createServer().listen(port, "127.0.0.1"), "error");
  console.log(taken.code, taken.syscall);

  const small = net.connect(port, "127.0.0.1").setEncoding("utf8");
  for (const event of ["connect", "data", "end", "close"]) small.on(event, (value) => console.log(event, value));
  small.end("héllo");
  await once(small, "close");

  const large = net.connect({ port, host: "127.0.0.1" });
  const chunk = Buffer.alloc(1 << 16, 7);
  let sent = 0;
  // Nothing reads yet, so the echo backs up until writing must wait.
  do sent += chunk.length;
  while (large.write(chunk));
  large.end(Buffer.alloc(8_000_000));
  let received = 0;
  for await (const part of large) received += part.length;
  console.log(received - sent, large.bytesRead === large.bytesWritten);

  const idle = net.connect(port, "127.0.0.1").setTimeout(5);
  await once(idle, "timeout");
  idle.destroy();
  await new Promise((done) => echo.close(done));
  const [refused] = await once(net.connect(port, "127.0.0.1"), "error");
  console.log(refused.code, refused.syscall, refused.address, refused.port === port);
}
main();
