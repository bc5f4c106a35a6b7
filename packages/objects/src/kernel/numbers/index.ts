export * from "./arithmetic.ts";
export * from "./boxing.ts";
export { composeDecimal, EXACT_DIGITS } from "./decimal.ts";
export * from "./text.ts";
