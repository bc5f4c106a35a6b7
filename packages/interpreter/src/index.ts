export * from "./tier.ts";
export * from "./tier-up.ts";
