const { AsyncLocalStorage, AsyncResource } = require("node:async_hooks");
const channels = require("node:diagnostics_channel");
const fs = require("node:fs");
const http = require("node:http");
const net = require("node:net");

const storage = new AsyncLocalStorage();
const read = () => storage.getStore();
const listen = (server) => new Promise((done) => server.listen(0, "127.0.0.1", () => done(server.address().port)));

async function follow(ways) {
  for (const [name, start] of Object.entries(ways)) {
    const inside = (store) => new Promise((done) => storage.run(store, start, () => done(read())));
    // More than the file calls that can be in flight at once.
    const seen = await Promise.all(Array.from({ length: 40 }, (_, store) => inside(store)));
    console.log(name, seen.every((store, at) => store === at), read());
  }
}

async function main() {
  const servers = [http.createServer((_, response) => response.end(read())), net.createServer((peer) => peer.end("x"))];
  const [web, raw] = await storage.run("server", () => Promise.all(servers.map(listen)));
  const shared = new Promise((done) => setTimeout(done, 1));
  await follow({
    shared: (done) => shared.then(done),
    tick: process.nextTick,
    microtask: queueMicrotask,
    timer: setTimeout,
    immediate: setImmediate,
    rejection: (done) => Promise.reject().catch(done),
    await: async (done) => done(await 1, await Promise.resolve()),
    generator: async (done) => {
      for await (const _ of (async function* () { yield 1; })()) done();
    },
    file: (done) => fs.readFile(__filename, done),
    stream: (done) => fs.createReadStream(__filename).resume().on("end", done),
    socket: (done) => net.connect(raw, "127.0.0.1").on("data", done),
    request: (done) => http.get({ host: "127.0.0.1", port: web, agent: false }, (response) => done(response.resume())),
  });
  console.log(await (await fetch(`http://127.0.0.1:${web}`)).text());
  for (const server of servers) server.close();

  const other = new AsyncLocalStorage();
  const [bound, restore] = storage.run(1, () => [AsyncResource.bind(read), AsyncLocalStorage.snapshot()]);
  storage.run(2, () => other.run(3, () => console.log(bound(), restore(read), storage.exit(read), read(), other.getStore())));
  setImmediate(() => storage.enterWith("entered"));
  await new Promise((done) => setImmediate(() => done(console.log(read()))));
  storage.run(4, () => console.log(storage.disable(), read()));

  const tracing = channels.tracingChannel("job");
  console.log(tracing.hasSubscribers, tracing.traceSync(Math.max, {}, null, 1, 2));
  const events = ["start", "end", "asyncStart", "asyncEnd", "error"];
  const handlers = Object.fromEntries(events.map((name) => [name, (trace) => console.log(name, { ...trace })]));
  tracing.subscribe(handlers);
  tracing.start.bindStore(storage, ({ id }) => id);
  tracing.traceSync(read, { id: 5 });
  await tracing.tracePromise(() => Promise.reject("no")).catch(console.log);
  await new Promise((done) => tracing.traceCallback((then) => setImmediate(then, null, 6), -1, {}, null, done));
  console.log(tracing.unsubscribe(handlers), tracing.unsubscribe(handlers), channels.hasSubscribers("tracing:job:end"));
}

main();
