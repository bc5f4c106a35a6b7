import type { IsolateOptions, PlainParser } from "flatplane";
import { parse } from "meriyah";

export const meriyahParser: PlainParser = {
  parse: (source, { sourceType }) =>
    parse(source, {
      sourceType,
      ranges: { start: true, end: true, range: false },
      // Without these it finds no redeclaration, and refuses Annex B.
      lexical: true,
      webcompat: true,
      // The engine checks patterns itself.
      validateRegex: false,
    }),
};

export default { parser: meriyahParser } satisfies IsolateOptions;
