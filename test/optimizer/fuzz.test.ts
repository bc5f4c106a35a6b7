// The quick run of the differential fuzzer. `pnpm fuzz` is the long one, and shrinks what it finds.
import { expect, test } from "vitest";
import { differenceIn, MODES, runInNode } from "./fuzz/modes.ts";
import { generate, print, shrink } from "./fuzz/programs.ts";

test.each(Object.keys(MODES).map((mode, index) => [mode, index]))(
  "random programs do as in Node: %s",
  async (mode, index) => {
    const tiers = new Set();
    const listen = (isolate) => isolate.on("tier", ({ tier }) => tiers.add(tier));
    for (let count = 0; count < (mode === "optimizer" ? 40 : 5); count++) {
      const seed = 1000 * index + count;
      const source = print(generate(seed));
      const command = `pnpm fuzz --from ${seed} --count 1 --modes ${mode}`;
      expect(await differenceIn(mode, source, runInNode(source), listen), command).toBeNull();
    }
    expect(tiers.has("optimizer")).toBe(mode !== "interpreter" && mode !== "baseline");
  },
);

test("a seed always gives one program, and shrinking keeps only what fails", async () => {
  const program = generate(7);
  expect(print(generate(7))).toBe(print(program));
  const shrunk = await shrink(program, (source) => source.includes("start("));
  expect(shrunk.length).toBeLessThan(print(program).length / 2);
});
