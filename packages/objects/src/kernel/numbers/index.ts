export * from "./arithmetic.ts";
export * from "./boxing.ts";
export * from "./characters.ts";
export { EXACT_DIGITS } from "./exact.ts";
export * from "./read-decimal.ts";
export * from "./text.ts";
export { writeDigits, writeFixed, writeSignificant } from "./write-decimal.ts";
