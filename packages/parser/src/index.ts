export { dynamicFunctionSource } from "./dynamic-function.ts";
export { NestingError, ParseError } from "./errors.ts";
export type * from "./types.ts";
