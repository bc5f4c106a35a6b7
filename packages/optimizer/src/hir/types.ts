import type { Broker } from "@flatplane/interpreter";
import {
  FALSE,
  FIRST_FIXED_SHAPE,
  HOLE,
  LAST_FIXED_SHAPE,
  MAX_SMI,
  MIN_SMI,
  NULL,
  Shape,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";

/** How a value is held. A bit is 0 or 1, and stands for a boolean. */
export type Representation = "tagged" | "int32" | "uint32" | "float64" | "bit" | "none";

/** What a value may be, as a set of bits. It does not depend on how the value is held. */
export const Kind = {
  Smi: 1,
  /** An int32 that is no small integer. */
  WideInt: 2,
  /** Any other number. */
  Double: 4,
  InternedString: 8,
  OtherString: 16,
  Symbol: 32,
  BigInt: 64,
  Boolean: 128,
  Undefined: 256,
  Null: 512,
  Hole: 1024,
  /** What no guest sees: environments, backing stores, shapes. */
  Internal: 2048,
  Receiver: 4096,
} as const;

export const INT32 = Kind.Smi | Kind.WideInt;
export const BOXED_NUMBER = Kind.WideInt | Kind.Double;
export const NUMBER = INT32 | Kind.Double;
export const STRING = Kind.InternedString | Kind.OtherString;
export const NULLISH = Kind.Undefined | Kind.Null;
export const ODDBALL = NULLISH | Kind.Boolean;
export const ANY = 2 * Kind.Receiver - 1;
export const POINTER = ANY & ~Kind.Smi;
/** Each of these is strictly equal to itself and to nothing else. */
export const UNIQUE = ODDBALL | Kind.Hole | Kind.Symbol | Kind.Receiver | Kind.Internal;
/** The collector never moves or frees these, so storing one needs no barrier. */
export const IMMORTAL = Kind.Smi | ODDBALL | Kind.Hole;

export const MIN_INT32 = -(2 ** 31);
export const MAX_INT32 = 2 ** 31 - 1;

export function within(type: number, bound: number): boolean {
  return (type & ~bound) === 0;
}

export function typeOfNumber(value: number): number {
  if (!Object.is(value | 0, value)) return Kind.Double;
  return value >= MIN_SMI && value <= MAX_SMI ? Kind.Smi : Kind.WideInt;
}

/** By instance type, from Symbol's on. */
const PRIMITIVES = [Kind.Symbol, Kind.BigInt, BOXED_NUMBER, Kind.Boolean, Kind.Undefined, Kind.Null, Kind.Hole];

export function typeOfInstance(instanceType: number): number {
  if (instanceType >= Type.JSProxy) return Kind.Receiver;
  if (instanceType <= Type.InternedUtf16) return Kind.InternedString;
  // Any other string may be interned in place.
  if (instanceType < Type.Symbol) return STRING;
  if (instanceType > Type.Hole) return Kind.Internal;
  return PRIMITIVES[instanceType - Type.Symbol];
}

export function typeOfValue(broker: Broker, value: Value): number {
  const type = broker.typeOf(value);
  return type < 0 || type === Type.HeapNumber ? typeOfNumber(broker.numberOf(value)) : typeOfInstance(type);
}

export function typeOfShape(shape: number): number {
  return shape > LAST_FIXED_SHAPE ? Kind.Receiver : typeOfInstance((shape - FIRST_FIXED_SHAPE) / Shape.SIZE);
}

export const ODDBALLS: ReadonlyMap<number, { readonly type: number; readonly name: string }> = new Map([
  [UNDEFINED, { type: Kind.Undefined, name: "undefined" }],
  [NULL, { type: Kind.Null, name: "null" }],
  [TRUE, { type: Kind.Boolean, name: "true" }],
  [FALSE, { type: Kind.Boolean, name: "false" }],
  [HOLE, { type: Kind.Hole, name: "hole" }],
]);

const UNIONS = { any: ANY, pointer: POINTER, number: NUMBER, int32: INT32, string: STRING };

export function printType(type: number): string {
  const names: string[] = [];
  let rest = type;
  for (const [name, bits] of [...Object.entries(UNIONS), ...Object.entries(Kind)]) {
    if ((rest & bits) !== bits) continue;
    names.push(name[0].toLowerCase() + name.slice(1));
    rest &= ~bits;
  }
  return names.join("|") || "nothing";
}
