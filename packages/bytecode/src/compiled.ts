/** What a generator hands to the engine. It is plain data, and belongs to no isolate or realm. */

export const FunctionFlag = {
  Strict: 1 << 0,
  /** `new` may call it. */
  Constructor: 1 << 1,
  /** Only `new` may call it. */
  ClassConstructor: 1 << 2,
  /** It makes its own `this`, and its bytecode checks what it returns. */
  DerivedConstructor: 1 << 3,
  Generator: 1 << 4,
  Async: 1 << 5,
  Arrow: 1 << 6,
  /** A method, an accessor or a field initializer. */
  Method: 1 << 7,
  /** The top level of a script, a module or eval code. */
  TopLevel: 1 << 8,
  /** Part of the library. Like a derived constructor, it makes its own `this`. */
  Native: 1 << 9,
  /** All of its arguments stay on the stack, below its frame. Only `Bytecode.flags` has this. */
  KeepsArguments: 1 << 10,
  /** A library function that a guest can name. */
  Exposed: 1 << 11,
  /** This and the bits above, up to the thirtieth, are the generator's own. */
  FirstPrivate: 1 << 12,
} as const;

/** What inner functions and eval code need to know of a scope. The engine stores `encoded` and hands it back. */
export interface ScopeInfo {
  readonly parent: ScopeInfo | null;
  readonly encoded: string;
}

/** A function, compiled or not. */
export interface FunctionCode {
  readonly name: string;
  /** The value of its `length` property. */
  readonly length: number;
  readonly flags: number;
  /** The text that `toString` gives. */
  readonly start: number;
  readonly end: number;
  /** Where a lazy parse of it begins. */
  readonly parseStart: number;
  /** Null if it came with its bytecode. */
  readonly outerScope: ScopeInfo | null;
  /** Absent until its first call. */
  readonly bytecode?: Bytecode;
  /** Library code only: the fast entry that a call tries first. */
  readonly entry?: number;
}

export interface Bytecode {
  readonly code: Uint8Array;
  readonly constants: readonly Constant[];
  readonly flags: number;
  /** How many arguments arrive in registers, padded with undefined. */
  readonly parameterCount: number;
  /** With the fixed registers and the parameters. */
  readonly registerCount: number;
  readonly feedbackWords: number;
  /** Triples of start, end and target, innermost first. The end is exclusive. */
  readonly handlers: readonly number[];
  /** Read with `findPosition`. */
  readonly positions: Uint8Array;
}

export type Primitive = undefined | null | boolean | number | bigint | string;

export type Constant =
  | number
  | bigint
  /** Interned. */
  | string
  | { readonly kind: "function"; readonly function: FunctionCode }
  /** For CreateObject. */
  | { readonly kind: "keys"; readonly keys: readonly string[] }
  /** For CreateConstantArray. */
  | { readonly kind: "elements"; readonly elements: readonly Primitive[] }
  | { readonly kind: "scope"; readonly scope: ScopeInfo };
