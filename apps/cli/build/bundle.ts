/** How the command line is bundled: for the shortest start. See `src/launcher.ts`. */

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build, type Plugin } from "esbuild";
import type { Options } from "tsup";

const FOLDER = "dist/cli";
const STRING_LITERAL = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g;
const IMPORT = /^import [^;]*;$/gm;
const BASE64 = /^"[A-Za-z\d+/]+=*"$/;
const SHORTEST_MOVED = 300;
const BANNER = `(function (require, __filename, __dirname, __loadPart) { "use strict";
const __fs = require("node:fs");
const __file = __fs.openSync(__dirname + "/embedded.bin");
function __embedded(start, length) {
  const bytes = Buffer.allocUnsafeSlow(length);
  __fs.readSync(__file, bytes, 0, length, start);
  return bytes;
}
// Node's own loads a dozen modules.
const __hrtime = process.hrtime, __origin = __hrtime()[0];
const performance = { now() { const time = __hrtime(); return (time[0] - __origin) * 1e3 + time[1] / 1e6; } };`;

/** The long strings of generated files go to a file of their own, which V8 need not scan or cache. */
const embedded: Buffer[] = [];

function embed(bytes: Buffer): string {
  const start = embedded.reduce((sum, part) => sum + part.length, 0);
  embedded.push(bytes);
  return `__embedded(${start}, ${bytes.length})`;
}

function move(literal: string): string {
  if (literal.length < SHORTEST_MOVED || !JSON.parse(literal).isWellFormed()) return literal;
  // A binary is stored decoded, and the `decodeBase64` below lets it through.
  if (BASE64.test(literal)) return embed(Buffer.from(JSON.parse(literal), "base64"));
  return `${embed(Buffer.from(JSON.parse(literal)))}.toString()`;
}

const embeddedData: Plugin = {
  name: "embedded-data",
  setup(builder) {
    builder.onLoad({ filter: /generated.(build|guest|thread)\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(STRING_LITERAL, move),
      loader: "ts",
    }));
    builder.onLoad({ filter: /wasm.src.base64\.ts$/ }, () => ({
      contents: `export function decodeBase64(data) {
        const { buffer, byteOffset, length } = typeof data === "string" ? Buffer.from(data, "base64") : data;
        return new Uint8Array(buffer, byteOffset, length);
      }`,
    }));
  },
};

/**
 * The optimizer is a third of the code, and a short run never needs it. So it is a part of its own: a function whose
 * parameters are what it imports from other packages. The main part gets a tier that loads it on first use.
 */
const optimizerApart = (plugins: Plugin[]): Plugin => ({
  name: "optimizer-apart",
  setup(builder) {
    builder.onLoad({ filter: /optimizer.src.index\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        stdin: { contents: 'import { optimizer } from "./index.ts"; __give(optimizer);', resolveDir: dirname(path) },
        bundle: true,
        write: false,
        format: "esm",
        target: "es2023",
        minifySyntax: true,
        packages: "external",
        plugins,
      });
      const { text } = outputFiles[0];
      const imports = text.match(IMPORT) ?? [];
      const names = imports.flatMap((statement) => statement.match(/[\w$]+(?=,|\s*\}| from)/g) ?? []);
      const shared = [...names, "performance", "__embedded"].join(", ");
      const part = `(function (__give, ${shared}) { "use strict";\n${text.replace(IMPORT, "")}})`;
      writeFileSync(`${FOLDER}/optimizer.cjs`, toAscii(part));
      const contents = `${imports.join("\n")}
        let loaded;
        function attach(host) {
          if (!loaded) __loadPart("optimizer")((tier) => (loaded = tier), ${shared});
          return loaded.attach(host);
        }
        export const optimizer = { name: "optimizer", kind: "optimizing", attach };`;
      return { contents };
    });
  },
});

/** The launcher reads it as Latin-1, which needs no decoding. esbuild escapes all but regular expressions. */
function toAscii(code: string): string {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function writeCodeCache(part: string, flags: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, ["dist/cli.cjs", ...flags, "apps/cli/build/warm-up.js"], {
    env: { FLATPLANE_WRITE_CODE_CACHE: part },
    timeout: 60_000,
  });
  if (status !== 0) console.error(`The command line failed to run its warm-up program:\n${stderr}`);
}

async function finish(): Promise<void> {
  writeFileSync(`${FOLDER}/embedded.bin`, Buffer.concat(embedded));
  writeCodeCache("main", ["--max-tier=baseline"]);
  writeCodeCache("optimizer", ["--stress=tiers"]);
}

export function commandLineBundle(inlineTables: Plugin): Options {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  return {
    platform: "node",
    format: "cjs",
    splitting: false,
    minifySyntax: true,
    define: { "import.meta.url": "__filename" },
    banner: { js: BANNER },
    footer: { js: "})" },
    esbuildPlugins: [embeddedData, optimizerApart([embeddedData, inlineTables]), inlineTables],
    plugins: [{ name: "ascii", renderChunk: (code) => ({ code: toAscii(code) }) }],
    onSuccess: finish,
  };
}
