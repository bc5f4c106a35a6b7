// Writes, in the current folder, a project that depends on one package and holds the first example of its README.
// The packages are not in a registry, so any that it needs in turn come from the folder of tarballs too.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";

const [name, folder] = process.argv.slice(2);
const tarballs = Object.fromEntries(
  readdirSync(folder).flatMap((file) => {
    const packed = /^flatplane-([a-z-]+)-\d.*\.tgz$/.exec(file)?.[1];
    return packed ? [[`@flatplane/${packed}`, `file:${join(folder, file)}`]] : [];
  }),
);
const { [`@flatplane/${name}`]: own, ...overrides } = tarballs;
writeFileSync(
  "package.json",
  JSON.stringify({ type: "module", dependencies: { [`@flatplane/${name}`]: own }, overrides }),
);

const readme = readFileSync(new URL(`../packages/${name}/README.md`, import.meta.url), "utf8");
writeFileSync("example.js", transformSync(/^```ts\n(.*?)^```/ms.exec(readme)[1], { loader: "ts" }).code);
