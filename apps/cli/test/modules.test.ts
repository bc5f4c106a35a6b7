import { builtinModules } from "node:module";
import { expect, test } from "vitest";
import { flatplane, folderWith, node } from "./run.ts";

const json = JSON.stringify;
const ATTEMPT = `async function attempt(action) {
  try { console.log(await action()); } catch (error) { console.log(error.name, error.code); }
}`;

const cwd = folderWith({
  "package.json": json({ name: "self", exports: { "./own": "./lib/own.cjs" }, imports: { "#inner": "./lib/own.cjs" } }),
  "lib/own.cjs": "exports.own = 1; exports.default = 2;",
  "lib/index.js": 'module.exports = require("./cycle-a").seen;',
  "lib/cycle-a.js": 'exports.early = 1; exports.seen = require("./cycle-b"); exports.late = 1;',
  "lib/cycle-b.js": 'module.exports = Object.keys(require("./cycle-a"));',
  "lib/again.cjs": 'module.exports = require("./own.cjs");',
  "lib/data é.json": '\ufeff{ "a": 1 }\r\n',
  "lib/bad.json": "{",
  "lib/throws.js": "throw new RangeError();",
  "lib/detected.js": "export default 1; export let live = 0; export const bump = () => ++live;",
  "lib/waits.mjs": "export const waited = await 1;",
  "lib/100% #1.mjs": "export default import.meta.url.split('/').pop();",
  "node_modules/dual/package.json": json({
    exports: { ".": { import: "./a.mjs", require: "./a.cjs" }, "./parts/*": "./src/*.js" },
  }),
  "node_modules/dual/a.mjs": 'export default "imported";',
  "node_modules/dual/a.cjs": 'module.exports = "required " + require("nested");',
  "node_modules/dual/src/one.js": "module.exports = 1;",
  "node_modules/dual/node_modules/nested/index.js": 'module.exports = "nested";',
  "node_modules/@scope/old/package.json": json({ main: "lib" }),
  "node_modules/@scope/old/lib/index.json": "[1]",
  "node_modules/single.js": "module.exports = 'single';",
  "main.cjs": `${ATTEMPT}
    (async () => {
      for (const name of ["./lib", "./lib/", "./lib/data é", "./lib/bad", "./lib/throws", "./lib/detected", "./lib/waits.mjs",
        "dual", "dual/parts/one", "dual/a.cjs", "nested", "@scope/old", "single", "self/own", "#inner", "./none", "node:none", ""])
        await attempt(() => { const exports = require(name); return exports.__esModule ? { ...exports } : exports; });
      delete require.cache[require.resolve("./lib/own.cjs")];
      require("./lib/own.cjs").own++;
      require.extensions[".cjs"] = (module, filename) => module._compile("exports.hooked = true", filename);
      console.log(require("./lib/again.cjs"), module.children.length, module.paths, this === exports, require.resolve("fs"));
    })();`,
  "main.mjs": `${ATTEMPT}
    import { createRequire } from "node:module";
    import { bump, live } from "./lib/detected.js";
    import data from "./lib/data é.json" with { type: "json" };
    console.log(bump(), live, data, createRequire(import.meta.url)("dual"), import.meta.filename, import.meta.resolve("dual"));
    for (const name of ["./lib/own.cjs", "./lib/again.cjs", "./lib/waits.mjs", "./lib/100%25%20%231.mjs", "./lib/100%25%20%231.mjs?a",
      "./lib", "./lib/cycle-a", "./lib/throws.js", "dual", "dual/parts/one", "dual/a.cjs", "self/own", "#inner", "none", "ftp://a/b"])
      await attempt(async () => { const { "module.exports": sinceNode23, ...names } = await import(name); return names; });`,
  "typed.ts":
    'import { twice, type Count } from "./lib/twice.mts"; const n: Count = twice<number>(2); console.log(n satisfies Count);',
  "lib/twice.mts": "export type Count = number; export function twice<T>(n: T): Count { return 2 * (n as Count); }",
});

test.each(["main.cjs", "main.mjs"])("%s loads what Node does, with no permission", async (file) => {
  const expected = await node(["--no-warnings", file], { cwd });
  expect(expected.status).toBe(0);
  expect(await flatplane([file], { cwd })).toEqual(expected);
});

test("types are stripped", async () => {
  expect(await flatplane(["typed.ts"], { cwd })).toEqual({ stdout: "4\n", stderr: "", status: 0 });
});

test("a package may load a module that we lack, until it uses it", async () => {
  const folder = folderWith({
    "node_modules/tool/index.mjs": 'export { spawn } from "node:child_process"; export { watch } from "node:fs";',
    "node_modules/tool/names.js": 'console.log(require("http2").constants.HTTP2_HEADER_PATH);',
  });
  const program = `import * as tool from "./node_modules/tool/index.mjs";
    for (const action of Object.values(tool)) try { action(); } catch (error) { console.log(error.message); }`;
  expect((await flatplane(["-e", program], { cwd: folder })).stdout).toBe(
    "Flatplane does not have the module node:child_process\nFlatplane does not have watch of node:fs\n",
  );
  expect((await flatplane(["-e", 'require("tool/names")'], { cwd: folder })).stdout).toBe(":path\n");
});

test("a package may load each of Node 20's modules, and the old names are the real ones", async () => {
  const names = [...builtinModules, "test", "test/reporters", "sea"].filter((name) => !/^node:/.test(name));
  const program = `for (const name of ${JSON.stringify(names)}) require("node:" + name);
    console.log(require("sys") === require("util"), require("_stream_duplex") === require("stream").Duplex);
    const { PassThrough } = require("stream");
    const plain = new PassThrough();
    const secure = new (require("tls").TLSSocket)(plain);
    secure.on("error", (error) => console.log(error.message, plain.read())).write("secret");
    const uses = [secure._handle._parentWrap.constructor, require("node:test"), require("domain").create];
    for (const use of uses) try { use(); } catch (error) { console.log(error.message.split(" ").pop()); }`;
  const folder = folderWith({ "node_modules/tool/index.js": program });
  expect((await flatplane(["-e", 'require("tool")'], { cwd: folder })).stdout).toBe(
    "true true\nnode:_stream_wrap\nnode:test\nnode:domain\nFlatplane does not have the module node:tls null\n",
  );
});

test("a CommonJS module's frame is a method of its exports", async () => {
  const folder = folderWith({ "main.cjs": 'console.log(new Error().stack.split("\\n")[1]);' });
  expect(await flatplane(["main.cjs"], { cwd: folder })).toEqual(await node(["main.cjs"], { cwd: folder }));
});

test("TypeScript that is too deep or too long is refused, and the next file loads", async () => {
  const folder = folderWith({
    "deep.ts": "[".repeat(50_000) + "]".repeat(50_000),
    "long.ts": ";".repeat(2 ** 22 + 1),
    "fine.ts": "console.log(1 as number);",
  });
  const program = `for (const name of ["deep", "deep", "long", "fine"])
    try { require("./" + name + ".ts"); } catch (error) { console.log(error.message.split(".ts ")[1]); }`;
  expect((await flatplane(["-e", program], { cwd: folder })).stdout).toBe(
    "is nested too deeply\nis nested too deeply\nhas over 4194304 characters\n1\n",
  );
});
