import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { parseExpectations } from "../src/expectations.ts";

const root = mkdtempSync(join(tmpdir(), "conformance-"));
afterAll(() => rmSync(root, { recursive: true }));

const FILES = {
  "harness/assert.js": "function assert(ok) { if (!ok) throw new Error('assertion'); }",
  "harness/sta.js": "",
  "harness/doneprintHandle.js": "function $DONE() { print('Test262:AsyncTestComplete'); }",
  "test/good/async.js": "/*---\nflags: [async]\n---*/ Promise.resolve().then($DONE);",
  "test/good/negative.js": "/*---\nnegative: { phase: parse, type: SyntaxError }\n---*/ var var;",
  "test/good/realm.js": "assert($262.createRealm().evalScript('Array') !== Array); $262.gc();",
  "test/good/module.js": "/*---\nflags: [module]\n---*/ import one from './one_FIXTURE.js'; assert(one === 1);",
  "test/good/one_FIXTURE.js": "export default 1;",
  "test/bad/strict.js": "undeclared = 1;",
  "test/bad/never-done.js": "/*---\nflags: [async]\n---*/",
  "test/bad/no-error.js": "/*---\nnegative: { phase: runtime, type: TypeError }\n---*/",
};
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

function conformance(expected, ...more) {
  writeFileSync(join(root, "expected.txt"), expected);
  const main = fileURLToPath(new URL("../src/main.ts", import.meta.url));
  const flags = ["--test262", root, "--expected", join(root, "expected.txt"), "--jobs", "1", ...more];
  return spawnSync(process.execPath, ["--import=tsx", "--conditions=source", main, ...flags], { encoding: "utf8" });
}

test("it passes when exactly the listed tests fail", () => {
  const { status, stdout } = conformance("# On purpose\nbad/strict.js\nbad/never-done.js\nbad/no-error.js\n");
  expect(stdout).toContain("4 of 7 passed");
  expect(status).toBe(0);
});

test("it reports surprises in both directions", () => {
  const { status, stdout } = conformance("# On purpose\ngood/async.js\nbad/never-done.js\nbad/no-error.js\n");
  expect(stdout).toContain("ReferenceError: undeclared is not defined\n    bad/strict.js");
  expect(stdout).toContain("Passes, but is listed as failing: good/async.js");
  expect(status).toBe(1);
});

test("an engine module replaces a stage", () => {
  writeFileSync(join(root, "engine.js"), "export default { parser: { parse() { throw new SyntaxError('Mine'); } } };");
  expect(conformance("", "--engine", join(root, "engine.js"), "good/realm").stdout).toContain("SyntaxError: Mine");
});

test("an expected failure needs a reason", () => {
  expect(() => parseExpectations("# Why\na.js\n\nb.js")).toThrow("b.js has no reason");
});
