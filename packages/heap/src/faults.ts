import { DESCRIPTIONS, enumerate, type MemoryView, POINTER_BIAS, type Value } from "@flatplane/layout";

const EXPLANATIONS = {
  None: "is sound",
  Wild: "points to no page of objects",
  BadShape: "points to something without a shape: a freed or moved object, or a word that was never initialized",
  BadSize: "points to an object that does not fit its page",
  BadBox: "is tagged as a number box but points to something else",
  Unremembered: "points to a young object but is not remembered: a store missed the write barrier",
  Unmarked: "points to an object that marking missed: a store missed the write barrier",
};

/** What the verifier can find wrong with a slot. */
export const Fault = enumerate(Object.keys(EXPLANATIONS) as (keyof typeof EXPLANATIONS)[]);

export class HeapCorruptionError extends Error {
  override name = "HeapCorruptionError";

  constructor(view: MemoryView, fault: number, holder: Value, slot: number) {
    const hex = (word: number): string => `0x${(word >>> 0).toString(16)}`;
    const place = holder === 0 ? `The root at ${hex(slot)}` : `${fieldName(view, holder, slot)} of ${hex(holder)}`;
    super(`${place}, ${hex(view.load32(slot))}, ${Object.values(EXPLANATIONS)[fault]}`);
  }
}

function fieldName(view: MemoryView, holder: Value, slot: number): string {
  const { name, offsets, size } = DESCRIPTIONS[view.typeOf(holder)];
  const field = Object.keys(offsets).find((key) => holder + offsets[key] === slot);
  const offset = slot - holder - POINTER_BIAS;
  return field || offset === 0 ? `${name}.${field ?? "shape"}` : `${name}[${(offset - size) / 4}]`;
}
