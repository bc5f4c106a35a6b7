import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../samples.ts";

const FENCED = /^( *)```(\S*) *(.*)\n([\s\S]*?)^\1```/gm;

function readPage(path) {
  const text = readFileSync(join(root, path), "utf8");
  const samples = Array.from(text.matchAll(FENCED), ({ 1: indent, 2: language, 3: mark, 4: code, index }) => ({
    language,
    mark,
    code: code.replace(new RegExp(`^${indent}`, "gm"), ""),
    line: text.slice(0, index).split("\n").length,
  }));
  return { path, samples, prose: text.replace(FENCED, "") };
}

export const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"), { recursive: true }).map((name) => `docs/${name}`),
]
  .filter((path) => path.endsWith(".md"))
  .map(readPage);
