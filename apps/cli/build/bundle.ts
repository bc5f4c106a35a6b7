/** How the command line is bundled: for the shortest start. See `src/launcher.ts`. */

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import type { Options } from "tsup";

const FOLDER = "dist/cli";
const STRING_LITERAL = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g;
const BASE64 = /^"[A-Za-z\d+/]+=*"$/;
const SHORTEST_MOVED = 300;
const BANNER = `"use strict";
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

/** Moves the long strings of generated files to a file of their own, which V8 need not scan or cache. */
function embeddedData(): Plugin {
  const parts: Buffer[] = [];
  let length = 0;
  function embed(bytes: Buffer): string {
    parts.push(bytes);
    length += bytes.length;
    return `__embedded(${length - bytes.length}, ${bytes.length})`;
  }
  function move(literal: string): string {
    if (literal.length < SHORTEST_MOVED || !JSON.parse(literal).isWellFormed()) return literal;
    // A binary is stored decoded, and the `decodeBase64` below lets it through.
    if (BASE64.test(literal)) return embed(Buffer.from(JSON.parse(literal), "base64"));
    return `${embed(Buffer.from(JSON.parse(literal)))}.toString()`;
  }
  return {
    name: "embedded-data",
    setup(builder) {
      builder.onLoad({ filter: /(isolate|runtime|optimizer).generated.(build|guest|thread)\.ts$/ }, ({ path }) => ({
        contents: readFileSync(path, "utf8").replace(STRING_LITERAL, move),
        loader: "ts",
      }));
      builder.onLoad({ filter: /wasm.src.base64\.ts$/ }, () => ({
        contents: `export function decodeBase64(data) {
          const { buffer, byteOffset, length } = typeof data === "string" ? Buffer.from(data, "base64") : data;
          return new Uint8Array(buffer, byteOffset, length);
        }`,
      }));
      builder.onEnd(() => {
        mkdirSync(FOLDER, { recursive: true });
        writeFileSync(`${FOLDER}/embedded.bin`, Buffer.concat(parts));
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
    banner: { js: BANNER },
    esbuildPlugins: [embeddedData()],
    plugins: [{ name: "ascii", renderChunk: (code) => ({ code: toAscii(code) }) }],
    onSuccess: writeCodeCache,
  };
}
