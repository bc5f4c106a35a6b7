import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";

/** A module that has `export *` from so many others. */
function barrelOf(count) {
  const names = Array.from({ length: count }, (_, index) => `part${index}`);
  const parts = Object.fromEntries(names.map((name) => [name, `export const ${name} = 1;`]));
  return { ...parts, barrel: names.map((name) => `export * from "${name}";`).join("") };
}

test("the namespace of many `export *` takes fuel in proportion", async () => {
  const fuelFor = async (count) => {
    const context = new Isolate({ deterministic: true }).createContext({ modules: barrelOf(count) });
    expect(Object.keys(await context.import("barrel"))).toHaveLength(count);
    return context.isolate.usage.fuel;
  };
  expect(await fuelFor(400)).toBeLessThan(6 * (await fuelFor(100)));
});

test("a namespace has each name that resolves to one binding", async () => {
  const modules = {
    main: `import * as all from "root"; export default [Object.keys(all), all.hidden, all.self.self === all, all.far];`,
    root: `export * from "left"; export * from "right"; export const hidden = "root"; export * as self from "root";`,
    left: `export * from "root"; export * from "leaf"; export const hidden = "left", clash = 1; export default 1;`,
    right: `export { shared } from "leaf"; export const clash = 2;`,
    leaf: `export const shared = 1, far = "leaf";`,
  };
  const result = await new Isolate().createContext({ modules }).import("main");
  expect(result.default).toEqual([["far", "hidden", "self", "shared"], "root", true, "leaf"]);
});

test("a namespace that was terminated as it was made is whole afterwards", async () => {
  const start = () => new Isolate({ deterministic: true }).createContext({ modules: barrelOf(40) });
  const first = start();
  await first.import("barrel");
  const whole = first.isolate.usage.fuel;
  for (let fuel = whole; fuel > whole * 0.7; fuel -= Math.ceil(whole / 60)) {
    const context = start();
    await context.import("barrel", { limits: { fuel } }).catch(() => {});
    const outcome = await context.import("barrel").then(
      (namespace) => Object.keys(namespace).length,
      (error) => error.message,
    );
    expect(`${outcome}`).toMatch(/^40$|was terminated/);
  }
});
