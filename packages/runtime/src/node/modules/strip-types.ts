import { codedError } from "../../binding.ts";
import type { CompileFailure } from "../../compile.ts";
import { loadOnHost, unloadFromHost } from "../load.ts";

export const isTypeScript = (path: string): boolean => /\.[cm]?ts$/.test(path);

const STRIPPER = "@swc/wasm-typescript";
/** It runs on the host, where no limit can stop it. */
const LONGEST_SOURCE = 2 ** 22;

interface Diagnostic {
  message: string;
  snippet?: string;
  startLine?: number;
  startColumn?: number;
}

/** Types become spaces, so lines and columns stay where they were. */
export function stripTypes(source: string, script: string): string | CompileFailure {
  if (source.length > LONGEST_SOURCE)
    throw codedError("ERR_FS_FILE_TOO_LARGE", `The TypeScript of ${script} has over ${LONGEST_SOURCE} characters`);
  const { transformSync } = loadOnHost<typeof import("@swc/wasm-typescript")>(STRIPPER);
  try {
    return transformSync(source, { mode: "strip-only" }).code;
  } catch (error) {
    if (error instanceof Error) {
      // Its wasm ran out of stack, and would fail from now on for every isolate.
      unloadFromHost(STRIPPER);
      throw new RangeError(`The TypeScript of ${script} is nested too deeply`);
    }
    const { message, snippet = "", startLine = 1, startColumn = 0 } = error as Diagnostic;
    const location = { script, line: startLine, column: startColumn + 1, codeFrame: snippet.trimEnd() };
    return { name: "SyntaxError", message, location };
  }
}
