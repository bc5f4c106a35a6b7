import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { flatplane, folderWith } from "./run.ts";

const PROGRAM = `const area = (r) => 3 * r.size;
class Shape { grow() { return 1n; } }
for (let i = 0; i < 1e5; i++) area({ size: i });`;

async function run(...flags) {
  const cwd = folderWith({ "é a.js": PROGRAM });
  return { cwd, ...(await flatplane([...flags, "é a.js"], { cwd })) };
}

test("the print flags select functions by name", async () => {
  const { stdout } = await run("--print-ast=grow", "--print-bytecode=area");
  expect(stdout.split("\n").slice(0, 4)).toEqual([
    "FunctionExpression 50-67",
    "  body: BlockStatement 53-67",
    "    body[0]: ReturnStatement 55-65",
    '      argument: Literal 62-64 value=1n bigint="1"',
  ]);
  expect(stdout.match(/^function \S+/gm)).toEqual(["function area:"]);
});

test("printing and tracing show the program, and not the runtime", async () => {
  const { stdout } = await run("--print-ast", "--trace-ic", "--trace-maps");
  expect(stdout.match(/^Program/gm)).toHaveLength(1);
  expect(stdout.match(/^\[ic\].*/gm)).toEqual([
    expect.stringMatching(
      /area \(.*é a\.js:1:\d+\) GetNamed size: uninitialized -> monomorphic for \w+ Object \{size\}/,
    ),
  ]);
  expect(stdout).toMatch(/^\[map\] \w+ Object \{size\}: adds size/m);
});

test("profiles are written under Node's names", async () => {
  const { cwd, status } = await run("--cpu-prof", "--cpu-prof-interval=1", "--heap-snapshot");
  const [cpu, heap] = readdirSync(cwd).sort();
  expect([status, cpu, heap]).toEqual([
    0,
    expect.stringMatching(/^CPU\.\d{8}\.\d{6}\.\d+\.0\.001\.cpuprofile$/),
    expect.stringMatching(/^Heap\..*\.heapsnapshot$/),
  ]);
  expect(readFileSync(join(cwd, cpu), "utf8")).toMatch(/"url":"file:[^"]*%C3%A9%20a\.js"/);
  expect(JSON.parse(readFileSync(join(cwd, heap), "utf8")).snapshot.node_count).toBeGreaterThan(1000);
});

test("they are written when the program runs out of memory too", async () => {
  const cwd = folderWith();
  const flags = ["--cpu-prof", "--cpu-prof-dir=out", "--cpu-prof-name=a.json", "--heap-snapshot=out/b.json"];
  const hoard = "globalThis.all = []; for (;;) all.push(new Array(1e4).fill(0))";
  const { status } = await flatplane([...flags, "--memory-limit=8", "-e", hoard], { cwd });
  expect(status).toBe(125);
  for (const name of ["a.json", "b.json"])
    expect(JSON.parse(readFileSync(join(cwd, "out", name), "utf8"))).toHaveProperty("nodes");
});

test("a place that cannot be written is refused before the program runs", async () => {
  expect(await run("--cpu-prof=é a.js/profile")).toMatchObject({
    status: 9,
    stderr: expect.stringContaining("cannot write"),
  });
});
