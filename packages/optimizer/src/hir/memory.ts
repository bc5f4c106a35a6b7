/** What loads, stores, allocations and calls say about the memory that they touch. */

import { HeapNumber, LAST_FIXED_SHAPE, POINTER_BIAS } from "@flatplane/layout";
import { representations, TYPE_OF_REPRESENTATION } from "./ops.ts";
import { Kind, type Representation } from "./types.ts";

/** Parts of the heap that never overlap, as bits. A field in no area never changes. */
export const Area = {
  Shapes: 1 << 0,
  PropertyStores: 1 << 1,
  /** Which backing store an object has, and the kind and capacity of each. */
  ElementStores: 1 << 2,
  ArrayLengths: 1 << 3,
  Elements: 1 << 4,
  DoubleElements: 1 << 5,
  Buffers: 1 << 6,
  BufferData: 1 << 7,
  Cells: 1 << 8,
  /** Internal slots, and the engine's own state. */
  Internals: 1 << 9,
  /** A function's `prototype`, and the shape of what it constructs. */
  Functions: 1 << 10,
} as const;

const FIRST_SLOT_AREA = 11;
const SLOT_AREAS = 6;
const FIRST_PROPERTY_AREA = FIRST_SLOT_AREA + SLOT_AREAS;
const PROPERTY_AREAS = 13;
export const EVERYTHING = (1 << (FIRST_PROPERTY_AREA + PROPERTY_AREAS)) - 1;

export const areaOfSlot = (index: number): number => 1 << (FIRST_SLOT_AREA + (index % SLOT_AREAS));
/** Two properties can share memory only if they share a position. */
export const areaOfProperty = (position: number): number => 1 << (FIRST_PROPERTY_AREA + (position % PROPERTY_AREAS));

export const STORAGE = {
  tagged: { shift: 2, held: "tagged" },
  /** A property that holds a small integer or its own number box. */
  double: { shift: 2, held: "float64" },
  /** A property that holds any Value or its own number box. */
  mixed: { shift: 2, held: "tagged" },
  /** The same, read as a pointer to its own box if it has one. Only ToFloat64 may use that. */
  boxed: { shift: 2, held: "tagged" },
  /** A raw word that is a small integer and not negative. */
  count: { shift: 2, held: "int32" },
  i8: { shift: 0, held: "int32" },
  u8: { shift: 0, held: "int32" },
  i16: { shift: 1, held: "int32" },
  u16: { shift: 1, held: "int32" },
  i32: { shift: 2, held: "int32" },
  u32: { shift: 2, held: "uint32" },
  f32: { shift: 2, held: "float64" },
  f64: { shift: 3, held: "float64" },
} as const satisfies Record<string, { shift: number; held: Representation }>;

export type Storage = keyof typeof STORAGE;

export interface Field {
  readonly name: string;
  readonly offset: number;
  readonly storage: Storage;
  readonly held: Representation;
  readonly area: number;
  /** Of what it holds. */
  readonly type: number;
  /** Once an object has it, it never changes. */
  readonly constant: boolean;
  /** Its most significant byte comes first. */
  readonly isBigEndian: boolean;
  /** It is mostly given the value that it has, so comparing first saves the barrier. */
  readonly seldomChanges: boolean;
}

export function field(name: string, offset: number, area: number, storage: Storage = "tagged", type?: number): Field {
  const { held, shift } = STORAGE[storage];
  const usual = shift < 2 || storage === "count" ? Kind.Smi : TYPE_OF_REPRESENTATION[held];
  return {
    name,
    offset,
    storage,
    held,
    area,
    type: type ?? usual,
    constant: false,
    isBigEndian: false,
    seldomChanges: false,
  };
}

export const SHAPE = field("shape", POINTER_BIAS, Area.Shapes, "tagged", Kind.Internal);

/** Room in an object that no property has taken yet. */
export const unusedField = (offset: number, area: number): Field => field("unused", offset, area, "tagged", 0);
export const isUnused = ({ type }: Field): boolean => type === 0;

const ELEMENTS_KIND = { ...SHAPE, area: Area.ElementStores };

/** The shapes of guest objects and those of backing stores change on different occasions. */
export const fieldOfShapes = (shapes: readonly number[]): Field =>
  shapes[0] > LAST_FIXED_SHAPE ? SHAPE : ELEMENTS_KIND;

export interface Allocation {
  readonly name: string;
  readonly instanceType: number;
  readonly bytes: number;
  /** Every word of the object, in order, from its shape on. */
  readonly fields: readonly Field[];
  /** The word that says whether it is tenured, and the object that the word is in. */
  readonly site?: { readonly address: number; readonly holder: number };
}

/** With the boxes of its double fields, which follow it. */
export function totalBytes({ bytes, fields }: Allocation): number {
  return fields.reduce((total, { storage }) => (storage === "double" ? total + HeapNumber.SIZE : total), bytes);
}

export function fieldIndex({ fields }: Allocation, { offset }: Field): number {
  return fields.findIndex((each) => each.offset === offset);
}

export function withField(allocation: Allocation, index: number, replacement: Field): Allocation {
  return { ...allocation, fields: allocation.fields.with(index, replacement) };
}

export interface KernelFunction {
  readonly name: string;
  readonly parameters: readonly Representation[];
  readonly result: Representation;
  readonly type: number;
  /** The areas that it may change. */
  readonly writes: number;
  /** Its result depends on its arguments alone. */
  readonly pure: boolean;
}

/** `signature` is as in "ti>b": see `representations`. */
export function kernelFunction(
  name: string,
  signature: string,
  { writes = 0, pure = false, type }: { writes?: number; pure?: boolean; type?: number } = {},
): KernelFunction {
  const [parameters, [result]] = signature.split(">").map(representations);
  return { name, parameters, result, type: type ?? TYPE_OF_REPRESENTATION[result], writes, pure };
}

/** How a Call reaches its callee: through the kernel, which for `construct` makes the receiver, or directly. */
export type Callee =
  | { readonly via: "call" | "construct" | "self" }
  /** The callee is known to have this Executable, and to need nothing but its code. */
  | { readonly via: "executable"; readonly executable: number };
