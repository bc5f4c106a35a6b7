import { join } from "node:path";
import { defineConfig } from "tsup";
import { entryPoints, packageFolders } from "./workspace.ts";

// Mapped to their sources, the workspace's packages are inlined rather than left as imports.
const paths = Object.fromEntries(
  packageFolders().flatMap((folder) =>
    entryPoints(folder).map(({ specifier, source }) => [specifier, [join(folder, source)]]),
  ),
);

export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  dts: { only: true, compilerOptions: { paths } },
});
