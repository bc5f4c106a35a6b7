import { library } from "../library.ts";

const LODASH = "lodash/lodash.js";
const MARKED = "marked/lib/marked.umd.js";
const ACORN = "acorn/dist/acorn.js";
const YAML = "js-yaml/dist/js-yaml.js";

export const benchmarks = [
  library("lodash", [LODASH]),
  library(
    "marked",
    [MARKED],
    ["acorn/README.md", "acorn/CHANGELOG.md", "js-yaml/README.md", "marked/README.md", "quickjs-emscripten/README.md"],
  ),
  library("acorn", [ACORN], [LODASH, MARKED, ACORN, YAML]),
  library("js-yaml", [YAML]),
  library(
    "typescript",
    ["typescript/lib/typescript.js"],
    ["typescript/lib/lib.es5.d.ts", "marked/lib/marked.d.ts", MARKED],
  ),
];
