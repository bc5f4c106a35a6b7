import { once } from "node:events";
import { readdirSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { flatplane, folderWith } from "./run.ts";

function createProject() {
  const root = folderWith({
    "app/package.json": "{}",
    "app/notes.txt": "SECRET",
    "app/.config/auth.json": '"SECRET"',
    "open/file": "open",
    "out/file": "",
    "open-more/secret.txt": "SECRET",
    "closed/secret.txt": "SECRET",
    "closed/secret.json": '"SECRET"',
    "closed/secret.js": 'module.exports = "SECRET";',
    "app/node_modules/leads-out/package.json": '{ "main": "../../../closed/secret.json" }',
  });
  for (const folder of ["app", "app/node_modules", "open", "out"])
    symlinkSync(join(root, "closed"), join(root, folder, "link"));
  symlinkSync(join(root, "closed/new"), join(root, "out/dangling"));
  symlinkSync(join(root, "closed/secret.txt"), join(root, "app/disguised.js"));
  return root;
}

/** Evaluates each expression in one run. Gives its value, or the flag that its refusal names, or its error's code. */
async function outcomes(flags, expressions, options) {
  const program = `(async () => {
    const results = [];
    for (const action of [${expressions.map((expression) => `async () => ${expression}`)}])
      results.push(await action().catch(({ code, message }) => /--allow-\\w+/.exec(message)?.[0] ?? code ?? message));
    console.log(JSON.stringify(results));
  })()`;
  const { stdout, stderr } = await flatplane([...flags, "-e", program], options);
  expect(stderr).toBe("");
  return Object.fromEntries(JSON.parse(stdout).map((result, index) => [expressions[index], result]));
}

async function expectOutcomes(flags, expected, options = {}) {
  expect(await outcomes(flags, Object.keys(expected), options)).toEqual(expected);
}

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return server.address().port;
}

test("all is denied by default, and loading a module is no way to read a file", async () => {
  const root = createProject();
  await expectOutcomes(
    [],
    {
      'fs.readFileSync("notes.txt")': "--allow-read",
      'fs.promises.readdir(".")': "--allow-read",
      'fs.existsSync("none")': "--allow-read",
      'fs.createReadStream("notes.txt").toArray()': "--allow-read",
      'fs.writeFileSync("new", "")': "--allow-write",
      "fs.readFileSync(3)": "EBADF",
      'process.chdir("..")': "--allow-read",
      "process.env.TOKEN": "--allow-env",
      "Object.keys(process.env)": [],
      'require("./package.json")': {},
      'require("./notes.txt")': "--allow-read",
      'require("./.config/auth.json")': "--allow-read",
      'require("./disguised.js")': "--allow-read",
      'require("./link/secret.json")': "--allow-read",
      'require("link/secret.json")': "--allow-read",
      'require("leads-out")': "--allow-read",
      'require("../closed/secret.js")': "--allow-read",
      'require("../closed/none.js")': "--allow-read",
      'require("leads-out/../../../closed/secret.json")': "ERR_INVALID_MODULE_SPECIFIER",
      [`require("node:module").createRequire("${root}/closed/a.js")("./secret.json")`]: "--allow-read",
      'require.extensions[".js"](Object.assign(module, { _compile: console.error }), "notes.txt")': "ERR_ACCESS_DENIED",
      [`import("file://${root}/closed/secret.json", { with: { type: "json" } })`]: "--allow-read",
    },
    { cwd: join(root, "app"), env: { TOKEN: "SECRET" } },
  );
});

test("a program in no package may name code beside its folder, but not data", async () => {
  const cwd = folderWith({
    "bin/main.js": 'console.log(require("../lib/a.js")); require("../lib/a.json");',
    "lib/a.js": "module.exports = 1;",
    "lib/a.json": "2",
  });
  expect(await flatplane(["bin/main.js"], { cwd })).toEqual({
    stdout: "1\n",
    stderr: expect.stringContaining("--allow-read"),
    status: 1,
  });
});

test("a path cannot leave its grant", async () => {
  const cwd = createProject();
  const { mode } = statSync(join(cwd, "open/file"));
  await expectOutcomes(
    ["--allow-read=open,none", "--allow-write=out", "--allow-env=SHOWN"],
    {
      'fs.readFileSync("closed/../open/file", "utf8")': "open",
      'fs.promises.copyFile("open/file", "out/copy")': null,
      'fs.readFileSync("open/none")': "ENOENT",
      "({ ...process.env })": { SHOWN: "1" },
      'fs.readFileSync("open/../closed/secret.txt")': "--allow-read",
      'fs.readFileSync("open-more/secret.txt")': "--allow-read",
      'fs.promises.readFile("open/link/secret.txt")': "--allow-read",
      'fs.readFileSync("open/link/../closed/secret.txt")': "--allow-read",
      'fs.readFileSync("out/file")': "--allow-read",
      'fs.openSync("out/file", "r+")': "--allow-read",
      'fs.copyFileSync("closed/secret.txt", "out/copy")': "--allow-read",
      'fs.writeFileSync("out/dangling", "")': "--allow-write",
      'fs.writeFileSync("out/link/new", "")': "--allow-write",
      'fs.mkdirSync("out/new/../../closed/new", { recursive: true })': "--allow-write",
      'fs.mkdtempSync("out")': "--allow-write",
      'fs.openSync("open/file", fs.constants.O_TRUNC)': "--allow-write",
      'fs.fchmodSync(fs.openSync("open/file"), 0)': "--allow-write",
      'fs.linkSync("closed/secret.txt", "out/hard")': "--allow-write",
      'fs.renameSync("closed/secret.txt", "out/moved")': "--allow-write",
      'fs.symlinkSync("../closed", "out/made")': "--allow-read",
      'fs.rmSync("out/link/", { recursive: true })': "--allow-read",
      'fs.rmSync("out/link", { recursive: true })': null,
    },
    { cwd, env: { SHOWN: "1", TOKEN: "SECRET" } },
  );
  expect(readdirSync(join(cwd, "closed"))).toEqual(["secret.js", "secret.json", "secret.txt"]);
  expect(statSync(join(cwd, "open/file"))).toMatchObject({ mode, size: 4 });
});

test("a request cannot leave its grant, even by a redirect", async () => {
  let reached = 0;
  const closed = await listen((_, response) => response.end(`${++reached}`));
  const open = await listen(({ url }, response) =>
    url === "/"
      ? response.end("open")
      : response.writeHead(302, { location: url === "/in" ? "/" : `http://127.0.0.1:${closed}/` }).end(),
  );
  const once = 'require("node:events").once';
  await expectOutcomes([`--allow-net=127.0.0.1:${open}`], {
    [`(await fetch("http://127.0.0.1:${open}/in")).text()`]: "open",
    [`fetch("http://127.0.0.1:${open}/out")`]: "--allow-net",
    [`fetch("http://127.0.0.1:${open}@127.0.0.1:${closed}/")`]: "--allow-net",
    [`${once}(http.get("http://127.0.0.1:${closed}/"), "response")`]: "--allow-net",
    [`${once}(net.connect(${closed}, "127.0.0.1"), "connect")`]: "--allow-net",
    [`${once}(net.createServer().listen(0, "127.0.0.1"), "listening")`]: "--allow-net",
    'dns.promises.lookup("localhost")': "--allow-net",
  });
  expect(reached).toBe(0);
});

test.runIf(process.platform === "linux")("the environment cannot be read as a file or a module", async () => {
  await expectOutcomes(["--allow-read"], {
    'fs.readFileSync("/proc/self/environ")': "--allow-env",
    'require("/proc/self/environ")': "--allow-env",
  });
});

test("an option that would make something safer is refused, not ignored", async () => {
  await expectOutcomes([], {
    'https.request({ host: "127.0.0.1", ca: "pinned" })': "ENOSYS",
    'https.request({ host: "127.0.0.1", agent: new https.Agent({ checkServerIdentity() {} }) })': "ENOSYS",
    'http.request({ host: "127.0.0.1", lookup() {} })': "ENOSYS",
    'http.request({ host: "127.0.0.1", lookup: dns.lookup }).method': "GET",
    'net.connect({ host: "127.0.0.1", port: 1, lookup() {} })': "ENOSYS",
    'net.createServer().listen({ host: "::1", ipv6Only: true })': "ENOSYS",
    "http.createServer().listen({ fd: 3 })": "ENOSYS",
    'vm.runInNewContext("1", {}, { timeout: 1 })': "ENOSYS",
    'require("crypto").createSecretKey("-----BEGIN PUBLIC KEY-----")': "ENOSYS",
  });
});
