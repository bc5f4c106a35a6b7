import { layout } from "../define.ts";

/** `hash` is zero until it is computed. Only a flat string's, and only a positive one, is a hash. */
const stringFields = { length: "i32", hash: "i32" } as const;

/** The fields that every kind of string has. */
export const AnyString = layout({ fields: stringFields });
export const Latin1String = layout({ fields: stringFields, tail: "u8" });
export const Utf16String = layout({ fields: stringFields, tail: "u16" });
/** Part of a sequential string. */
export const SliceString = layout({ fields: { ...stringFields, start: "i32", parent: "value" } });
export const RopeString = layout({ fields: { ...stringFields, left: "value", right: "value" } });
/** What a rope becomes when it is flattened, and a copy when its twin is interned. `target` is flat or forwards. */
export const ForwardString = layout({ fields: { ...stringFields, target: "value" } });

export const MAX_STRING_LENGTH = 2 ** 29 - 24;

/** Symbols never move, and keep their hash where strings do. */
export const JSSymbol = layout({ fields: { flags: "i32", hash: "i32", description: "value" } });

export const SymbolFlag = {
  /** Own, unlisted, and invisible to proxies. Alone, it is an internal slot, which reads as undefined when absent. */
  Private: 1,
  /** With Private, a class's #name: using one that is absent, or defining one twice, throws. */
  PrivateName: 2,
  /** Made by `Symbol.for`. */
  Registered: 4,
} as const;

/** Never holds a number that a small integer could, unless it is a field's own box. */
export const HeapNumber = layout({ fields: { value: "f64" } });
/** What a field's own box lacks of being a pointer. */
export const BOX_BIAS = 2;
/** The magnitude, least significant limb first, with no leading zero limb. */
export const JSBigInt = layout({ fields: { length: "i32", negative: "i32" }, tail: "i32" });
export const MAX_BIGINT_BITS = 2 ** 20;
export const Oddball = layout({ fields: { number: "f64", text: "value" } });
