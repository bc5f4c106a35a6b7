/** Stands in for `tables.ts` in a smaller bundle, where every `\p{…}` is then a SyntaxError. */

export const loneProperties: Record<string, string> = {};
export const scripts: Record<string, string[]> = {};
export const sequences: Record<string, string> = {};
