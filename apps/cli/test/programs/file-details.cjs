const fs = require("node:fs");
const { once } = require("node:events");
const { Readable } = require("node:stream");
const { promisify } = require("node:util");

async function show(action) {
  try {
    console.log(await action());
  } catch (error) {
    console.log(error.name, error.code, error.syscall);
  }
}

async function main() {
  await fs.promises.writeFile("a", Readable.from(["one", Buffer.from("two")]));
  await fs.promises.appendFile("a", ["3", "4"]);
  await show(() => fs.readFileSync("a", "latin1"));
  const fd = fs.openSync("a", "r+");
  await show(() => fs.writevSync(fd, [Buffer.from("O"), Buffer.from("N")], 0));
  await show(() => promisify(fs.read)(fd, Buffer.alloc(3), 0, 3, 0));
  await show(() => new Promise((done) => fs.read(fd, { buffer: Buffer.alloc(2), position: 3 }, (...all) => done(all))));
  fs.fchmodSync(fd, 0o600);
  fs.futimesSync(fd, 1, new Date(2500));
  await show(() => [fs.statSync("a").mode.toString(8), fs.statSync("a").mtime, fs.fstatSync(fd, { bigint: true }).mtimeNs]);
  await show(() => Object.keys(fs.statSync("a")));
  await show(() => fs.readSync(fd, Buffer.alloc(2), 0, 3));
  fs.closeSync(fd);
  await show(() => promisify(fs.exists)("a"));
  await show(() => fs.readFileSync("a\0"));
  await show(() => fs.readFileSync("a", "nope"));
  await show(() => fs.readFileSync({}));
  await show(() => fs.writeFileSync("a", 5));
  await show(() => fs.promises.readFile("a", { signal: AbortSignal.abort() }));
  await show(() => fs.readFileSync(new URL(`file://${process.cwd()}/a`), "utf8"));

  fs.mkdirSync("d/e", { recursive: true });
  for (const name of ["d/keep", "d/drop", "d/e/keep"]) fs.writeFileSync(name, name);
  await fs.promises.cp("d", "c", { recursive: true, filter: async (from) => !from.endsWith("drop") });
  await show(() => fs.readdirSync("c", { recursive: true }).sort());
  await fs.promises.cp("a", "a").catch((error) => console.log(error.code));
  await fs.promises.cp("a", "c/keep", { force: false, errorOnExist: true }).catch((error) => console.log(error.code));
  await show(() => fs.renameSync("d", "c"));
  await show(() => fs.unlinkSync("none"));
  await show(() => fs.readdirSync("a"));
  const names = [];
  for await (const entry of await fs.promises.opendir("d")) names.push([entry.name, entry.isDirectory()]);
  console.log(names.sort());

  function Derived(...values) {
    fs.ReadStream.apply(this, values);
  }
  Object.setPrototypeOf(Derived.prototype, fs.ReadStream.prototype);
  await show(() => new Derived("a", { highWaterMark: 3, encoding: "utf8" }).toArray());
  const out = fs.createWriteStream("w", { highWaterMark: 4 });
  for (const event of ["open", "ready", "drain", "finish", "close"]) out.on(event, () => console.log(event));
  console.log(out.pending, out.write("abc"), out.write("def"));
  await once(out, "drain");
  await once(out.end("g"), "close");
  console.log(out.bytesWritten);
}
main();
