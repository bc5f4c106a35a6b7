import { parse } from "acorn";
import type { IsolateOptions, PlainParser } from "flatplane";

export const acornParser: PlainParser = {
  parse: (source, { sourceType }) => parse(source, { ecmaVersion: "latest", sourceType }),
};

export default { parser: acornParser } satisfies IsolateOptions;
