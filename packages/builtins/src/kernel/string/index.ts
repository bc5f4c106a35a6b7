export { appendRange, appendString, createBuilder, finishBuilder } from "./builder.ts";
export { changeSimpleCase } from "./case.ts";
export { findLoneSurrogate, stringCodePointAt, stringFromCodePoints } from "./code-points.ts";
export { isAsciiAlphanumeric, percentDecode, percentEncode } from "./percent.ts";
export { hasStringAt, stringIndexOf, stringLastIndexOf } from "./search.ts";
export { cycleString, isAllBelow, splitSome } from "./transform.ts";
export { trimString } from "./trim.ts";
