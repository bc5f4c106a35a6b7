import { layout } from "../define.ts";

/** Where `JSON.parse` has got to, between two of its turns in the kernel. */
export const JsonReader = layout({
  fields: {
    /** In the text. */
    position: "i32",
    /** How many items of `stack` are in use. */
    height: "i32",
    /** The height at which the innermost open array or object began, doubled, plus one for an object; 0 for none. */
    open: "i32",
    /** What must come next. */
    expects: "i32",
    /** Whether each primitive is replaced by its source text. */
    keepsSource: "i32",
    text: "value",
    /** A FixedArray of the members so far of every open array and object, each list after the `open` that it hid. */
    stack: "value",
    /** The value, once it is done; after a failure, the position. */
    result: "value",
  },
});

/** Where `JSON.stringify` has got to. */
export const JsonWriter = layout({
  fields: {
    /** The bytes of `buffer` that are in use. */
    used: "i32",
    /** 0 while the text is Latin-1, and then 1. */
    width: "i32",
    /** How many arrays and objects are open. */
    depth: "i32",
    buffer: "value",
    /** A FixedArray with a frame for each of them. */
    stack: "value",
    gap: "value",
    /** An array of the keys to write, or true when a function must see every value, or else false. */
    filter: "value",
    /** The property that the library is asked to resolve. */
    holder: "value",
    key: "value",
    /** Its answer, or the hole; at the end, the text. */
    value: "value",
    /** With an answer that is a proxy or the like: its length, if it is an array, or else its keys. */
    members: "value",
  },
});

/** How a turn of a JsonReader ends. From EndOfInput on, with a failure. */
export const ReadStatus = {
  Unfinished: 0,
  Done: 1,
  EndOfInput: 2,
  UnexpectedToken: 3,
  TrailingText: 4,
  ExpectedFirstName: 5,
  ExpectedName: 6,
  ExpectedColon: 7,
  ExpectedMoreProperties: 8,
  ExpectedMoreElements: 9,
  UnterminatedString: 10,
  ControlCharacter: 11,
  BadEscape: 12,
  BadUnicodeEscape: 13,
  LoneMinus: 14,
  EmptyFraction: 15,
  EmptyExponent: 16,
} as const;

/** How a turn of a JsonWriter ends. */
export const WriteStatus = { Unfinished: 0, Done: 1, NeedsValue: 2, Circular: 3, TooDeep: 4 } as const;
