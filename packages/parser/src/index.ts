import { parse, parseFunction } from "./parse.ts";
import type { Parser } from "./types.ts";

export { dynamicFunctionSource } from "./dynamic-function.ts";
export { withAllOptions } from "./enclosure.ts";
export { NestingError, ParseError } from "./errors.ts";
export { codeFrame, type LineColumn, LineIndex, lineColumn } from "./locations.ts";
export { DEFAULT_MAX_DEPTH } from "./state.ts";
export { type SourceToken, type TokenType, tokenize } from "./tokenize.ts";
export type * from "./types.ts";
export { parse, parseFunction };

export const parser: Required<Parser> = { parse, parseFunction };
