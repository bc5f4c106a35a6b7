/** Puts a site's feedback into words. The README of `objects` has the formats. */

import type { Instruction, OpcodeName } from "@flatplane/bytecode";
import {
  ElementFeedback,
  Executable,
  Feedback,
  FIRST_TYPED_ARRAY_TYPE,
  FixedArray,
  MEGAMORPHIC,
  type MemoryView,
  OperandFeedback,
  PropertySite,
  Type,
  type Value,
} from "@flatplane/layout";
import { type HeapReader, TYPE_NAMES } from "./heap-reader.ts";
import type { CacheState, SiteReport } from "./types.ts";

const KEYED_WORDS = 4;

function kindOf(opcode: OpcodeName): SiteReport["kind"] | undefined {
  if (/Named|Keyed|^TestIn/.test(opcode)) return "property";
  if (/^(Call|Construct)/.test(opcode)) return "call";
  return /^(Lda|Sta|Create|Jump|Iterator)/.test(opcode) ? undefined : "operator";
}

/** From the first word of a property site. */
export function cacheStateOf(view: MemoryView, word: Value): CacheState {
  if (word === 0) return "uninitialized";
  if (word === MEGAMORPHIC) return "megamorphic";
  return view.typeOf(word) === Type.FixedArray ? "polymorphic" : "monomorphic";
}

function shapesOf(view: MemoryView, word: Value): Value[] {
  const state = cacheStateOf(view, word);
  if (state !== "polymorphic") return state === "monomorphic" ? [word] : [];
  const length = view.load32(word, FixedArray.length) / 2;
  return Array.from({ length }, (_, index) => view.load(word, FixedArray.TAIL, 2 * index)).filter(Boolean);
}

function namesOfBits(bits: number, names: Readonly<Record<string, number>>): string[] {
  return Object.keys(names).filter((name) => bits & names[name]);
}

function elementKinds(bits: number): string[] {
  const { FirstTypedArray, ...plain } = ElementFeedback;
  const typed = TYPE_NAMES.slice(FIRST_TYPED_ARRAY_TYPE, Type.JSDataView);
  return [...namesOfBits(bits, plain), ...typed.filter((_, index) => bits & (FirstTypedArray << index))];
}

function describeCall(reader: HeapReader, word: Value): SiteReport {
  const { view } = reader;
  if ((word & 1) === 0) return { kind: "call", state: cacheStateOf(view, word), callee: undefined };
  const isShared = view.typeOf(word) === Type.Executable;
  const info = isShared ? view.load(word, Executable.info) : view.infoOfFunction(word);
  return { kind: "call", state: isShared ? "polymorphic" : "monomorphic", callee: reader.nameOf(info) };
}

/** `feedback` is undefined for a function that has not run. */
export function describeSite(
  reader: HeapReader,
  at: Instruction,
  constants: Value,
  feedback: Value | undefined,
): SiteReport | undefined {
  const { view } = reader;
  const kind = at.layout.feedbackWords > 0 ? kindOf(at.name) : undefined;
  if (!kind) return undefined;
  const word = (index: number): Value =>
    feedback ? view.load(feedback, Feedback.TAIL, at.operand("slot") + index) : (0 as Value);
  if (kind === "call") return describeCall(reader, word(0));
  if (kind === "operator") return { kind, types: namesOfBits(word(0), OperandFeedback) };
  const isKeyed = at.layout.feedbackWords === KEYED_WORDS;
  let key = isKeyed ? word(PropertySite.key) : (0 as Value);
  if (at.layout.byName.name) key = view.load(constants, FixedArray.TAIL, at.operand("name"));
  return {
    kind,
    state: cacheStateOf(view, word(PropertySite.shape)),
    property: key & 1 ? reader.key(key) : undefined,
    shapes: shapesOf(view, word(PropertySite.shape)).map((shape) => reader.describeShape(shape)),
    elements: isKeyed ? elementKinds(word(PropertySite.elements)) : [],
  };
}
