import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileKernel, readSignatures } from "../src/index.ts";
import { bothBuilds, withSource } from "./builds.ts";

const entry = join(import.meta.dirname, "fixtures/features.ts");
const host = { isEven: (value, loud) => (loud === 1 && value % 2 === 0 ? 1 : 0) };

describe.each([{ checked: true }, { optimize: true }])("with %o", async (options) => {
  const { wasm, js, compiled } = await bothBuilds(entry, host, options);

  test.each(["interpret", "switches", "specialized", "doubles", "unsigned", "staysUnsigned", "memory", "countDown"])(
    "%s",
    (name) => {
      const outcome = (build, a, b) => build[name](a, b);
      const agree = fc.property(fc.integer(), fc.integer(), (a, b) => {
        expect(outcome(wasm, a, b)).toBe(outcome(js, a, b));
      });
      fc.assert(agree, { seed: 7, numRuns: 300 });
    },
  );

  test("only unlinked externals are imports", () => expect(compiled.hostImports).toEqual(["isEven"]));

  test("compiled code is called through the table", () => {
    const index = wasm.table.grow(1, wasm.unsigned);
    expect(wasm.throughTable(index)).toBe(wasm.unsigned(3, 4));
  });

  test("assertions are kept only when checked", () => {
    if (options.checked) expect(() => wasm.requirePositive(0)).toThrow(WebAssembly.RuntimeError);
    else expect(wasm.requirePositive(0)).toBeUndefined();
  });
});

test("signatures keep their annotations", () => {
  expect(readSignatures(entry).find(({ name }) => name === "requirePositive")).toEqual({
    name: "requirePositive",
    parameters: [{ name: "value", typeName: "i32", type: "i32" }],
    resultName: "void",
    result: "void",
  });
});

test.each([
  ["return a / 2;", "needs `| 0`"],
  ["return a * 0.5;", "narrows only"],
  ["return a >>> 0;", "unsigned"],
  ["return 0x80000000;", "does not fit"],
  ["return state;", "must be const"],
  ["return [a][0];", "not in the kernel language"],
  ["return a > 0;", "expected i32, found boolean"],
  ["return Math.sin(a);", "no instruction"],
])("rejects %s", async (body, message) => {
  const source = `let state = 0;\nexport function f(a: i32): i32 { ${body} }`;
  const error = await withSource(source, (file) => compileKernel({ entry: file })).catch((thrown) => thrown);
  expect(error.message).toContain("entry.ts:2:");
  expect(error.message).toContain(message);
});
