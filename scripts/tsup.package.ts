import { defineConfig } from "tsup";
import { writeNoticesOfPackage } from "./notices.ts";
import { entryPoints } from "./workspace.ts";

/** Builds the package in the current folder: one file for each of its `exports` under `dist`. */
export default defineConfig({
  entry: Object.fromEntries(
    entryPoints(".").flatMap(({ source, built }) =>
      built ? [[built.slice("./dist/".length, -".js".length), source]] : [],
    ),
  ),
  format: "esm",
  target: "es2023",
  removeNodeProtocol: false,
  tsconfig: "../../tsconfig.base.json",
  external: [/^@flatplane\//],
  clean: true,
  onSuccess: async () => writeNoticesOfPackage(process.cwd()),
});
