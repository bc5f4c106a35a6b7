export * from "./dates.ts";
export { formatLocaleDate, formatLocaleNumber } from "./locales.ts";
export * from "./math.ts";
export * from "./number-text.ts";
export * from "./regexp.ts";
export * from "./specifiers.ts";
export * from "./text.ts";
