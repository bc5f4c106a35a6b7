export { CALL_WARMTH, ENTERED, LOOPED } from "./kernel/signals.ts";
export * from "./tier.ts";
export * from "./tier-up.ts";
