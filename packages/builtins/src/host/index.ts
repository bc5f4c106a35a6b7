export * from "./dates.ts";
export * from "./locales.ts";
export * from "./math.ts";
export * from "./number-text.ts";
