/** The data behind `\p{…}`. Under the export condition `flatplane-no-unicode`, a bundler takes `no-tables.ts` instead. */

export { loneProperties, scripts, sequences } from "../../generated/unicode.ts";
