const fs = require("node:fs");
const { pipeline } = require("node:stream/promises");

const show = (error) => console.log(error.message, error.code, error.errno, error.syscall, error.path);
const attempt = (action) => {
  try {
    action();
  } catch (error) {
    show(error);
  }
};

async function main() {
  fs.mkdirSync("a/b/c", { recursive: true });
  fs.writeFileSync("a/né w.txt", "héllo\n");
  fs.appendFileSync("a/né w.txt", Buffer.from("more"));
  console.log(
    fs.readFileSync("a/né w.txt", "utf8"),
    fs.readFileSync("a/né w.txt"),
    fs.readFileSync("a/né w.txt", "hex"),
  );
  console.log(
    fs.statSync("a/né w.txt").size,
    fs.statSync("a").isDirectory(),
    fs.existsSync("none"),
    fs.statSync("none", { throwIfNoEntry: false }),
  );
  fs.symlinkSync("né w.txt", "a/link");
  fs.cpSync("a/b", "copy/b", { recursive: true });
  console.log(fs.readdirSync(".", { recursive: true }).sort(), fs.readlinkSync("a/link"));
  console.log(
    fs.readdirSync("a", { withFileTypes: true }).map((entry) => [entry.name, entry.isFile(), entry.isSymbolicLink()]),
  );
  attempt(() => fs.readFileSync("none"));
  attempt(() => fs.mkdirSync("a"));
  attempt(() => fs.rmdirSync("a"));
  attempt(() => fs.readFileSync("a"));
  attempt(() => fs.writeFileSync("a/link", "", { flag: "wx" }));

  const fd = fs.openSync("raw", "w+");
  const into = Buffer.alloc(4);
  console.log(fs.writeSync(fd, "abcdef"), fs.readSync(fd, into, 1, 3, 2), into, fs.fstatSync(fd).size);
  fs.closeSync(fd);
  attempt(() => fs.closeSync(fd));

  await new Promise((done) => fs.readFile("none", (error) => done(show(error))));
  await new Promise((done) => fs.writeFile("later", "text", (...results) => done(console.log(results))));
  await fs.promises.rename("later", "moved");
  const handle = await fs.promises.open("moved", "r+");
  console.log(await handle.write("T"), await handle.read(Buffer.alloc(2), 0, 2, 0), (await handle.stat()).size);
  await handle.close();
  console.log(new Set(await Promise.all(Array.from({ length: 200 }, () => fs.promises.readFile("moved", "utf8")))));

  const large = Buffer.alloc(3_000_001, "0123456789é");
  await fs.promises.writeFile("large", large);
  await pipeline(fs.createReadStream("large"), fs.createWriteStream("large copy"));
  console.log((await fs.promises.readFile("large copy")).equals(large));
  for await (const part of fs.createReadStream("large", { start: 2, end: 5, encoding: "utf8" })) console.log(part);
  await pipeline(fs.createReadStream("none"), fs.createWriteStream("out")).catch(show);
  await fs.promises.rm("a", { recursive: true });
  fs.rmSync("none", { force: true });
  console.log(fs.readdirSync("."));
}
main();
