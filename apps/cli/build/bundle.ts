/** How the command line is bundled: for the shortest start. See `src/launcher.ts`. */

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import type { Options } from "tsup";

const FOLDER = "dist/cli";
const LONG_LITERAL = /"(?=[^"\n]{64}|[^\n]{1000})[^"\\\n]*(?:\\.[^"\\\n]*)*"/g;
const SHORTEST_MOVED = 1000;

/** Moves the long strings of generated files to a file of their own, which V8 need not scan or cache. */
function embeddedData(): Plugin {
  const parts: string[] = [];
  let length = 0;
  function move(literal: string): string {
    const text: string = literal.length < SHORTEST_MOVED ? "" : JSON.parse(literal);
    if (text === "" || Buffer.byteLength(text) !== text.length) return literal;
    parts.push(text);
    length += text.length;
    return `__embedded.slice(${length - text.length}, ${length})`;
  }
  return {
    name: "embedded-data",
    setup(builder) {
      builder.onLoad({ filter: /generated.[\w-]+\.ts$/ }, ({ path }) => ({
        contents: readFileSync(path, "utf8").replace(LONG_LITERAL, move),
        loader: "ts",
      }));
      builder.onLoad({ filter: /wasm.src.base64\.ts$/ }, () => ({
        contents: 'export const decodeBase64 = (text) => new Uint8Array(Buffer.from(text, "base64"));',
      }));
      builder.onEnd(() => {
        mkdirSync(FOLDER, { recursive: true });
        writeFileSync(`${FOLDER}/embedded.txt`, parts.join(""));
      });
    },
  };
}

/** The launcher reads it as Latin-1, which needs no decoding. esbuild escapes all but regular expressions. */
function toAscii(code: string): string {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

async function writeCodeCache(): Promise<void> {
  const { status, stderr } = spawnSync(process.execPath, ["dist/cli.js", "apps/cli/build/warm-up.js"], {
    env: { FLATPLANE_WRITE_CODE_CACHE: "1" },
    timeout: 60_000,
  });
  if (status !== 0) console.error(`The command line failed to run its warm-up program:\n${stderr}`);
}

export function commandLineBundle(): Options {
  rmSync(FOLDER, { recursive: true, force: true });
  return {
    platform: "node",
    format: "cjs",
    splitting: false,
    minifySyntax: true,
    define: { "import.meta.url": "__filename" },
    banner: {
      js: '"use strict"; const __embedded = require("node:fs").readFileSync(__dirname + "/embedded.txt", "latin1");',
    },
    esbuildPlugins: [embeddedData()],
    plugins: [{ name: "ascii", renderChunk: (code) => ({ code: toAscii(code) }) }],
    onSuccess: writeCodeCache,
  };
}
