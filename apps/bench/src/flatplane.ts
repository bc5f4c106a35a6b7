import type * as Flatplane from "../../../src/index.ts";

/** The built package, as users get it. */
export const flatplane: typeof Flatplane = await import(new URL("../../../dist/index.js", import.meta.url).href);
