/** Declares the fields of heap objects. Offsets, instance types and what the collector visits all come from here. */

declare const taggedField: unique symbol;

/** The offset, from a tagged pointer, of a field that holds a Value. */
export type Field = number & { readonly [taggedField]: true };

const FIELD_BYTES = { value: 4, i32: 4, u16: 2, u8: 1, f64: 8 } as const;

export type FieldKind = keyof typeof FIELD_BYTES;
export type Fields = Readonly<Record<string, FieldKind>>;

export interface Declaration {
  /** Raw fields come first: from its first Value to its end, an object holds nothing else. */
  readonly fields: Fields;
  /** The kind of the items that follow the fields. The first field, `length`, counts them. */
  readonly tail?: FieldKind;
}

export type Layout<Declared extends Declaration> = {
  readonly [Name in keyof Declared["fields"]]: Declared["fields"][Name] extends "value" ? Field : number;
} & {
  /** In bytes, with the shape, without the tail and without in-object properties. */
  readonly SIZE: number;
  /** The offset of what follows the fields. */
  readonly TAIL: Field;
};

export interface Description extends Declaration {
  readonly name: string;
  readonly offsets: Readonly<Record<string, number>>;
  readonly size: number;
  /** Bytes from the object's start to its first Value; 0 when it holds none. */
  readonly firstValue: number;
  readonly tailItemBytes: number;
}

/** A tagged pointer is one below the object's address, so every offset from it is positive and folds into a load. */
export const POINTER_BIAS = 1;

export function describe(name: string, declaration: Declaration): Description {
  const offsets: Record<string, number> = {};
  let size = 4;
  let firstValue = 0;
  for (const [field, kind] of Object.entries(declaration.fields)) {
    if (kind === "value") {
      size = (size + 3) & ~3;
      firstValue ||= size;
    } else if (firstValue) throw new Error(`${name}.${field} is raw, so it must come before every Value`);
    offsets[field] = size + POINTER_BIAS;
    size += FIELD_BYTES[kind];
  }
  size = (size + 3) & ~3;
  const { tail } = declaration;
  if (tail === "value") firstValue ||= size;
  else if (tail && firstValue) throw new Error(`${name} has a raw tail, so it can hold no Value`);
  return { ...declaration, name, offsets, size, firstValue, tailItemBytes: tail ? FIELD_BYTES[tail] : 0 };
}

const declarations = new WeakMap<object, Declaration>();

export function layout<const Declared extends Declaration>(declaration: Declared): Layout<Declared> {
  const { offsets, size } = describe("A layout", declaration);
  const result = { ...offsets, SIZE: size, TAIL: size + POINTER_BIAS };
  declarations.set(result, declaration);
  return result as Layout<Declared>;
}

export function declarationOf(declared: object): Declaration {
  return declarations.get(declared)!;
}

/** Gives consecutive numbers to names. */
export function enumerate<const Name extends string>(
  names: readonly Name[],
  first = 0,
  step = 1,
): Readonly<Record<Name, number>> {
  const distinct = [...new Set(names)];
  return Object.fromEntries(distinct.map((name, index) => [name, first + index * step])) as Record<Name, number>;
}
