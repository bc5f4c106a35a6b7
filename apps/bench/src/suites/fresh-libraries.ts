import { library } from "../library.ts";

/** Nothing is tuned against these. */
export const benchmarks = [
  library("prettier", ["prettier/standalone.js", "prettier/parser-babel.js"], ["marked/lib/marked.umd.js"]),
  library("pako", ["pako/dist/pako.js"], ["lodash/lodash.js"]),
  library("dagre", ["@dagrejs/dagre/dist/dagre.js"]),
];
