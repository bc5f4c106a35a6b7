export * from "./arithmetic.ts";
export * from "./boxing.ts";
export { composeDecimal, EXACT_DIGITS, writeDigits, writeFixed } from "./decimal.ts";
export * from "./text.ts";
