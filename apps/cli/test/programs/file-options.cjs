const fs = require("node:fs");
const path = require("node:path");
const { once } = require("node:events");

async function show(label, action) {
  try {
    console.log(label, await action());
  } catch (error) {
    console.log(label, error.code);
  }
}
const modeOf = (name) => (fs.statSync(name).mode & 0o777).toString(8);
const text = (name) => fs.readFileSync(name, "utf8");

async function contents() {
  fs.writeFileSync("log", "kept");
  await show("no flag", () => (fs.appendFileSync("log", "1", { flag: undefined }), text("log")));
  await show("null flag", () => fs.promises.appendFile("log", "2", { flag: null }).then(() => text("log")));
  await show("null flag", () => (fs.writeFileSync("new", "3", { flag: null }), text("new")));
  await show("flush", () => (fs.writeFileSync("new", "4", { flush: true }), text("new")));
  await show("flush", () => fs.writeFileSync("new", "5", { flush: "yes" }));
  // Nothing can be flushed to this device, which shows that it was tried.
  await show("flush", () => fs.writeFileSync("/dev/null", "6", { flush: true }));
  await show("flush", () => once(fs.createWriteStream("/dev/null", { flush: true }).end("7"), "close"));
  await show("flush", () => once(fs.createWriteStream("new", { flush: true }).end("8"), "close").then(() => text("new")));
  for (const flags of ["rx", "ws", "xr+", "sax", "rs+", "sr", "xw", "as+", "sa"]) {
    await show(flags, () => fs.closeSync(fs.openSync("new", flags)));
  }
  for (const mode of ["abc", "", "68", -1, 1.5, true, undefined, "600"]) {
    await show(`mode ${mode}`, () => (fs.chmodSync("log", mode), modeOf("log")));
  }
  await show("times", () => (fs.utimesSync("log", -1, -1), fs.statSync("log").mtimeMs > 1e12));
  await show("times", () => fs.utimesSync("log", NaN, "soon"));
  await show("range", () => fs.createReadStream("log", { start: 3, end: 1 }).toArray());
  await show("range", () => fs.createReadStream("log", { start: -1 }).toArray());
  await show("range", () => once(fs.createWriteStream("log", { start: -1 }).end(), "close"));
  await show("kept", () => text("log"));
}

async function names() {
  fs.mkdirSync("d/e", { recursive: true });
  fs.symlinkSync("e", "d/l");
  await show("readlink", () => [fs.readlinkSync("d/l", "buffer"), fs.readlinkSync("d/l", { encoding: "hex" })]);
  await show("realpath", () => fs.realpathSync("d/l", "buffer").subarray(-3));
  await show("mkdtemp", () => fs.mkdtempSync("t-", "buffer").subarray(0, 2));
  await show("readdir", () => fs.readdirSync("d", "hex"));
  await show("readdir", () => fs.readdirSync("d", { encoding: "hex", withFileTypes: true })[0].name);
  await show("rmdir", () => fs.rmdirSync("log", { recursive: true }));
  await show("rmdir", () => fs.rmdirSync("d/l", { recursive: true }));
  await show("kept", () => [fs.existsSync("log"), fs.existsSync("d/l")]);
  await show("rm", () => fs.rmSync("d", { recursive: "no" }));
  await show("kept", () => fs.existsSync("d"));
}

async function copies() {
  fs.mkdirSync("private/inner", { recursive: true, mode: 0o700 });
  fs.writeFileSync("private/file", "one");
  fs.symlinkSync("nowhere", "private/dangling");
  fs.symlinkSync("file", "private/first");
  fs.symlinkSync("first", "private/second");
  await show("cp", () => fs.cpSync("private", "made/copy", { recursive: true }));
  await show("modes", () => [modeOf("made/copy"), modeOf("made/copy/inner"), modeOf("made") === modeOf("d")]);
  await show("links", () => ["dangling", "second"].map((name) => path.relative(".", fs.readlinkSync(`made/copy/${name}`))));
  fs.mkdirSync("sealed");
  fs.writeFileSync("sealed/file", "");
  fs.chmodSync("sealed", 0o555);
  await show("sealed", () => (fs.cpSync("sealed", "twin", { recursive: true }), [modeOf("twin"), fs.readdirSync("twin")]));
  for (const name of ["sealed", "twin"]) fs.chmodSync(name, 0o755);
  await show("folder on file", () => fs.promises.cp("private", "new", { recursive: true }));
  await show("file on folder", () => fs.promises.cp("new", "private"));
  fs.linkSync("new", "same");
  await show("hard link", () => (fs.cpSync("private/file", "new"), [text("new"), text("same")]));
  await show("options", () => fs.cpSync("private/file", "new", { force: 0 }));
}

async function handles() {
  const written = await fs.promises.open("large", "w");
  const writing = written.writeFile("x".repeat(2_100_000));
  await written.close();
  await show("close waits", () => writing.then(() => fs.statSync("large").size));
  await show("closed", () => written.stat());
  await show("closed again", () => written.close());
  const shared = await fs.promises.open("new");
  await once(fs.createReadStream(null, { fd: shared }).resume(), "close");
  const other = fs.openSync("new", "r+");
  await shared.close();
  await show("its number is another's", () => [shared.fd, fs.fstatSync(other).size]);
  await show("offset", () => fs.writeSync(other, Buffer.from("ab"), 1.5));
  await show("bytes as a path", () => (fs.writeFileSync(Buffer.from("é\ufffd"), "9"), text("é\ufffd")));
  // Node takes these two names, and Flatplane refuses them. Neither may take them for one.
  try {
    for (const byte of [0xfe, 0xff]) fs.writeFileSync(Buffer.from([byte]), "");
  } catch {}
  await show("merged", () => fs.existsSync("\ufffd"));
}

process.removeAllListeners("warning");
contents().then(names).then(copies).then(handles);
