export { truncateBigInt } from "./bits.ts";
export { bigIntBitLength, compareBigInts } from "./limbs.ts";
export * from "./numbers.ts";
export * from "./operators.ts";
export * from "./text.ts";
