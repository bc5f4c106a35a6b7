import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { buildSync } from "esbuild";

// Bundled, as it ships: that inlines the enums.
const outfile = join(import.meta.dirname, "generated/measure.js");
buildSync({
  entryPoints: [join(import.meta.dirname, "measure.ts")],
  bundle: true,
  platform: "node",
  format: "esm",
  outfile,
});

for (const specifier of ["lodash", "lodash/lodash.min.js", "typescript"]) {
  const cells = ["meriyah", "full", "preparse"].map((mode) => {
    const runs = [1, 2, 3].map(() =>
      JSON.parse(execFileSync(process.execPath, [outfile, mode, specifier], { encoding: "utf8" })),
    );
    const best = (key: string): string => Math.min(...runs.map((run) => run[key])).toFixed(1);
    return `${mode} ${best("cold")} / ${best("warm")}`;
  });
  console.log(`${specifier}, cold / warm ms: ${cells.join(", ")}`);
}
