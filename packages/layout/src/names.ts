/** The strings that kernel code uses, as `Names.length`. Each is interned, at a fixed address. */
export const NAMES = [
  "",
  "bigint",
  "boolean",
  "callee",
  "configurable",
  "constructor",
  "defineProperty",
  "done",
  "enumerable",
  "false",
  "function",
  "get",
  "getOwnPropertyDescriptor",
  "has",
  "Infinity",
  "lastIndex",
  "length",
  "Maximum call stack size exceeded",
  "name",
  "NaN",
  "next",
  "null",
  "number",
  "object",
  "prototype",
  "return",
  "set",
  "string",
  "symbol",
  "then",
  "toJSON",
  "toString",
  "true",
  "undefined",
  "value",
  "valueOf",
  "writable",
] as const;

export const WELL_KNOWN_SYMBOLS = [
  "asyncDispose",
  "asyncIterator",
  "dispose",
  "hasInstance",
  "isConcatSpreadable",
  "iterator",
  "match",
  "matchAll",
  "replace",
  "search",
  "species",
  "split",
  "toPrimitive",
  "toStringTag",
  "unscopables",
] as const;

/** Assumptions about built-in objects, in every realm, that fast paths check. */
export const PROTECTORS = [
  /** Never breaks: the validity of a handler that depends on no prototype. */
  "always",
  "arrayIterator",
  "arraySpecies",
  "concatSpreadable",
  /** A Date is converted to a number by the built-in methods. */
  "dateValue",
  "noPrototypeElements",
  /** Object.prototype has none of the names that a property descriptor is read by. */
  "plainDescriptors",
  "promise",
  "regExp",

  /** No buffer has been resized or detached, and no view tracks the length of one. */
  "steadyBuffers",
  "typedArrayLength",
  "typedArraySpecies",
] as const;
