export { type CompiledRegExp, compileRegExp } from "./compile.ts";
export { FLAG_LETTERS, Flag, MatchStatus } from "./program.ts";
export { MAX_PATTERN_DEPTH, MAX_PATTERN_LENGTH, parseFlags, validateRegExp } from "./syntax.ts";
export { compileToWasm } from "./wasm/compile.ts";
