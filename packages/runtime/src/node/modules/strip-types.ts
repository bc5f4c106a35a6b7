import type { CompileFailure } from "../../bindings/core.ts";
import { loadOnHost } from "../load.ts";

export const isTypeScript = (path: string): boolean => /\.[cm]?ts$/.test(path);

interface Diagnostic {
  message: string;
  snippet?: string;
  startLine?: number;
  startColumn?: number;
}

/** Types become spaces, so lines and columns stay where they were. */
export function stripTypes(source: string, script: string): string | CompileFailure {
  const { transformSync } = loadOnHost<typeof import("@swc/wasm-typescript")>("@swc/wasm-typescript");
  try {
    return transformSync(source, { mode: "strip-only" }).code;
  } catch (error) {
    const { message, snippet = "", startLine = 1, startColumn = 0 } = error as Diagnostic;
    const location = { script, line: startLine, column: startColumn + 1, codeFrame: snippet.trimEnd() };
    return { name: "SyntaxError", message, location };
  }
}
