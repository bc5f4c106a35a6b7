import fc from "fast-check";
import { expect, test } from "vitest";
import { bothBuilds, withSource } from "./builds.ts";

/** Writes functions of nested statements over a few variables, each free to call or inline the ones before it. */
function writeProgram(choices) {
  let cursor = 0;
  const below = (count) => choices[cursor++ % choices.length] % count;
  const pick = (...options) => options[below(options.length)];
  const earlier = { i32: [], boolean: [] };
  let names = 0;
  const variable = () => pick("a", "b", "r.x", "r.y");
  const call = (type, depth, fallback) =>
    earlier[type].length ? `${pick(...earlier[type].slice(-4))}(${number(depth)}, ${number(depth)}, r)` : fallback;

  function number(depth) {
    if (depth-- <= 0) return pick(variable(), variable(), "c", String(below(9) - 2));
    return pick(
      () => `((${number(depth)} ${pick("+", "-", "&", "|", "^", "<<", ">>")} ${number(depth)}) | 0)`,
      () => `(${condition(depth)} ? ${number(depth)} : ${number(depth)})`,
      () => `(${variable()} = ${number(depth)})`,
      () => `load32(256 + (${number(depth)} & 12), 4)`,
      () => `Math.max(${number(depth)}, ${number(depth)})`,
      () => call("i32", 0, "1"),
      () => number(0),
    )();
  }

  function condition(depth) {
    if (depth-- <= 0) return `${number(0)} ${pick("<", "===", ">=", "!==")} ${number(0)}`;
    return pick(
      () => `(${condition(depth)} ${pick("&&", "||")} ${condition(depth)})`,
      () => `!(${condition(depth)})`,
      () => `(${condition(depth)} ? ${condition(depth)} : ${pick("true", "false")})`,
      () => `${number(depth)} > ${number(depth)}`,
      () => call("boolean", 0, "true"),
    )();
  }

  function statement(depth, result, loops) {
    const simple = [
      () => `${variable()} ^= ${number(2)};`,
      () => `store32(260, ${number(1)} & 12, ${number(1)});`,
      () => `if (${condition(1)}) ${loops.length ? `${pick("break", "continue")} ${pick(...loops)};` : "a = c;"}`,
      () => `if (${condition(1)}) return ${result(1)};`,
    ];
    if (depth-- <= 0) return pick(...simple)();
    const name = `n${names++}`;
    const body = (within = loops) => `${statement(depth, result, within)} ${statement(depth, result, within)}`;
    return pick(
      ...simple,
      () => `if (${condition(2)}) { ${body()} } else { ${pick(body(), "", `return ${result(1)};`)} }`,
      () => `{ const ${name} = ${number(1)}; ${body()} r.y ^= ${name}; }`,
      () => `${name}: for (let i = 0; i < 2; i++) { b ^= i; ${body([...loops, name])} }`,
      () => `{ let i = 0; ${name}: do { ${body([...loops, name])} } while (i++ < 1); }`,
      () => `switch (${number(1)} & 3) { case 0: ${body()} case 1: a ^= 5; break; default: b ^= 9; case 3: ${body()} }`,
    )();
  }

  let source = `import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
    interface Pair { x: i32; y: i32 }\n`;
  for (let index = 0; index < 5; index++) {
    const type = index === 4 ? "i32" : pick("i32", "boolean");
    const result = type === "i32" ? number : condition;
    source += `/** @inline */ function f${index}(a: i32, b: i32, r: Pair): ${type} {
      const c = b; ${statement(below(3), result, [])} ${statement(below(2), result, [])} return ${result(2)}; }\n`;
    earlier[type].push(`f${index}`);
  }
  return `${source}export function main(x: i32, y: i32): i32 {
    const r: Pair = { x, y }; return f4(y, 3, r) ^ f4(x, y, r) ^ r.x ^ (r.y << 1); }`;
}

test("random programs mean the same in wasm and in JavaScript", async () => {
  const choices = fc.noBias(fc.array(fc.nat(5039), { minLength: 499, maxLength: 499 }));
  const agree = fc.asyncProperty(choices.map(writeProgram), (source) =>
    withSource(source, async (entry) => {
      const { wasm, js } = await bothBuilds(entry);
      for (let x = -3; x < 6; x++) for (let y = -3; y < 6; y++) expect(wasm.main(x, y)).toBe(js.main(x, y));
    }),
  );
  await fc.assert(agree, { seed: 3, numRuns: 60, endOnFailure: true });
});
