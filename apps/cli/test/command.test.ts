import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { FLAGS } from "../src/flags.ts";
import { CLI, flatplane, folderWith, node } from "./run.ts";

const cwd = folderWith({
  "script.js":
    'var top = 1; console.log(globalThis.top, typeof require); import("./é dir/b.mjs").then((b) => console.log(b.b));',
  "é dir/b.mjs": "\ufeff#!/usr/bin/env flatplane\r\nexport const b = `x\r\ny`.length;\r\n",
  "é dir/args.js": "console.log(process.argv.slice(2), require.main === module);",
  "misspelt.mjs": '// One is not there.\nimport { b, c } from "./é dir/b.mjs";',
  "throws.js": 'function fail() {\n  throw new RangeError("far");\n}\nfail();\n',
  "throws.ts": "interface A {\n  a: number;\n}\nconst a: A = null!;\nconsole.log(a.a as number);\n",
  "broken.mjs": "\nlet a = ;\n",
});

test.each([
  [["-p", "6 * 7"], "42\n"],
  [["-p", 'path.join("a", ...process.argv.slice(1))', "b"], "a/b\n"],
  [["-e", 'import { EOL } from "node:os"; console.log(await [EOL]);'], "[ '\\n' ]\n"],
  [["--script", "script.js"], "1 undefined\n3\n"],
  [["é dir/args", "--timeout", "-e"], "[ '--timeout', '-e' ] true\n"],
  [["--expose-gc", "--jitless", "-p", "gc() ?? 1"], "1\n"],
  [["--threads", "--max-tier=baseline", "-p", 'Buffer.from("é").toString()'], "é\n"],
  [["--expose-262", "-e", "Promise.reject(); print(typeof $262.evalScript)"], "function\n"],
])("%j prints %j", async (args, stdout) => {
  expect(await flatplane(args, { cwd })).toEqual({ stdout, stderr: "", status: 0 });
});

test.each([
  [
    ["throws.js"],
    1,
    /throws\.js:2\n {2}throw new RangeError.*\n +\^\n\nRangeError: far\n +at fail \(.*:2:9\)\n +at .*:4:1\)?\n$/,
  ],
  [["throws.ts"], 1, /TypeError: Cannot read properties of null.*\n +at .*throws\.ts:5:15/],
  [["broken.mjs"], 1, /broken\.mjs:2\nlet a = ;\n +\^\n\nSyntaxError: Unexpected token/],
  [["-e", 'Promise.reject(new Error("late"))'], 1, /Error: late\n +at \[eval\]:1:16/],
  [["-e", "throw 5"], 1, /Uncaught 5/],
  [["-e", 'require("node:dgram")'], 1, /does not have the module node:dgram/],
  [["--allow-read", "é dir", "throws.js"], 1, /é dir: it is a folder with no index\.js\. .* --allow-read=é dir\n/],
  [["misspelt.mjs"], 1, /misspelt\.mjs:2\nimport \{ b, c \}.*\n {12}\^\n\nSyntaxError: .* export named 'c'/],
  [["none.js"], 1, /cannot run none\.js: no such file/],
  [["-e", "try { process.exit(3); } finally { console.error(1); }"], 3, /^$/],
  [["-e", "await new Promise(() => {})"], 13, /top-level await/],
  [["--timout", "5"], 9, /unknown flag --timout\. Did you mean --timeout\?/],
  [["--timeout", "soon", "-e", "0"], 9, /--timeout must be a number/],
  [["--max-tier", "top", "-e", "0"], 9, /must be one of interpreter, baseline, optimizer/],
  [["--timeout", "100", "-e", "try { for (;;); } finally { console.error(1); }"], 124, /^flatplane: out of time/],
  [["--timeout", "100", "-e", "setTimeout(() => {}, 1e9)"], 124, /out of time/],
  [["--timeout", "100", "-e", "(function again() { process.nextTick(again); })()"], 124, /out of time/],
  [["--memory-limit", "8", "-e", "for (;;) setTimeout(() => {}, 1e6)"], 125, /out of memory, at the limit of 8 MiB/],
])("%j ends with %i", async (args, status, stderr) => {
  expect(await flatplane(args, { cwd })).toEqual({ stdout: "", stderr: expect.stringMatching(stderr), status });
});

test.each(["main", "optimizer"])("V8 accepts the code cache of %s", async (part) => {
  const program = `const [, path] = process.argv, cachedData = fs.readFileSync(path + ".cache");
    new vm.Script(fs.readFileSync(path, "latin1"), { cachedData }).cachedDataRejected`;
  expect((await node(["-p", program, join(CLI, `../cli/${part}.cjs`)])).stdout).toBe("false\n");
});

test("the help names every flag", async () => {
  const { stdout } = await flatplane(["--help"]);
  for (const name of FLAGS.keys()) expect(stdout).toContain(`--${name}`);
});

test("the input is a program, or a program's data", async () => {
  expect((await flatplane(["-", "a"], { input: "\ufeffconsole.log(process.argv.slice(1))" })).stdout).toBe(
    "[ '-', 'a' ]\n",
  );
  const input = "é".repeat(100_000);
  expect((await flatplane(["-e", "process.stdin.pipe(process.stdout)"], { input })).stdout).toBe(input);
  expect((await flatplane(["-p", 'fs.readFileSync(0, "utf8").length'], { input })).stdout).toBe("100000\n");
});

test.each(["", "process.exit(0)", "process.exit(3)"])("a slow reader gets everything before %j", async (ending) => {
  const program = `console.error("begun"); for (let n = 0; n < 2000; n++) console.log("é".repeat(499)); ${ending}`;
  const child = spawn(process.execPath, [CLI, "-e", program]);
  await once(child.stderr, "data");
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect((await text(child.stdout)).length).toBe(1_000_000);
});

test("a write that the system has been given is finished before the process ends", async () => {
  const program = 'fs.write(fs.openSync("late", "w"), Buffer.alloc(2 ** 20), () => {}); process.exit(0)';
  await flatplane(["--allow-write=.", "-e", program], { cwd });
  expect(statSync(join(cwd, "late")).size).toBe(2 ** 20);
});

test.each([
  ["--timeout=200", 'vm.runInNewContext("for (;;);")', 124],
  ["--memory-limit=8", "for (const kept = []; ; ) kept.push(vm.createContext())", 125],
  ["--memory-limit=8", 'for (let n = 0; n < 100; n++) vm.runInNewContext("var list = [1]")', 0],
  ["--memory-limit=8", 'for (let n = 0; n < 200; n++) vm.runInThisContext(n + " ".repeat(1e5))', 0],
])("%s holds for %s", async (flag, program, status) => {
  expect(await flatplane([flag, "-e", program])).toMatchObject({ status });
});

test("an endless writer ends quietly when its reader leaves", async () => {
  const child = spawn(process.execPath, [CLI, "-e", "for (;;) console.log(1)"]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
});

test("the REPL takes several lines, awaits, and goes on after an error", async () => {
  const lines = [
    "let a = {",
    "b: 1 }",
    "await a.b + 1",
    "_ * 2",
    "a.c.d",
    "const c = await 3",
    "{ c }",
    "`",
    "`",
    ".nope",
  ];
  const { stdout, status } = await flatplane(["-i"], { input: `${lines.join("\n")}\n` });
  expect(status).toBe(0);
  expect(stdout.split("\n").slice(1, -2)).toEqual([
    "> ... undefined",
    "> 2",
    "> 4",
    "> Uncaught TypeError: Cannot read properties of undefined (reading 'd')",
    "> undefined",
    "> { c: 3 }",
    "> ... '\\n'",
    "> There is no command .nope. Type .help for help.",
  ]);
});

test("Ctrl-C stops the REPL's loop and keeps its state", async () => {
  const child = spawn(process.execPath, [CLI, "-i"]);
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
    if (`${chunk}`.includes("looping")) child.kill("SIGINT");
    if (`${chunk}`.includes("Interrupted")) child.stdin.end("kept + 1\n");
  });
  child.stdin.write('var kept = 41; console.log("looping"); for (;;);\n');
  expect(await once(child, "close")).toEqual([0, null]);
  expect(output).toMatch(/Interrupted\n> 42\n/);
});
