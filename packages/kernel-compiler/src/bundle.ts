import { dirname } from "node:path";
import { build } from "esbuild";
import { exportedSignatures, type Signature, signatureOf } from "./source/annotations.ts";
import { Sources } from "./source/modules.ts";

export interface BundleOptions {
  readonly entry: string;
  /** Appends a source map, for breakpoints and coverage. */
  readonly sourceMap?: boolean;
}

/** The default export of the JavaScript build. Each call makes an instance with a machine of its own. */
export type KernelFactory = (
  memory: WebAssembly.Memory,
  hostImports: Record<string, (...values: never[]) => unknown>,
) => Record<string, (...values: number[]) => number>;

const boundaryOf = ({ name, parameters, result }: Signature): unknown[] => [
  name,
  parameters.map(({ type }) => type),
  result,
];

/** The JavaScript build of a kernel: the source of an ES module whose default export is a `KernelFactory`. */
export async function bundleKernel({ entry, sourceMap }: BundleOptions): Promise<string> {
  const sources = new Sources();
  const main = sources.get(entry);
  const contents = `
    import * as kernel from ${JSON.stringify(main.path)};
    import { linkJavaScriptBuild } from "@flatplane/kernel-compiler/link";
    export const link = (...values) => linkJavaScriptBuild(kernel, ...values);`;
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: dirname(main.path) },
    bundle: true,
    write: false,
    metafile: true,
    format: "iife",
    globalName: "bundle",
    target: "es2022",
    conditions: ["source"],
    define: { JAVASCRIPT_BUILD: "true" },
    logLevel: "silent",
    sourcemap: sourceMap ? "inline" : false,
    banner: { js: "export default function instantiate(memory, hostImports) {" },
    footer: { js: "return bundle.link(memory, hostImports, boundary);\n}" },
  });
  const externals = Object.keys(metafile.inputs)
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => [...sources.get(path).values.values()])
    .filter((symbol) => symbol.kind === "external");
  const boundary = {
    exports: exportedSignatures(main).map(boundaryOf),
    externals: externals.map(signatureOf).map(boundaryOf),
  };
  // On the first line, so that the source map stays true.
  return `const boundary = ${JSON.stringify(boundary)}; ${outputFiles[0].text}`;
}
