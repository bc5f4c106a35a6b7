import type { Value } from "@flatplane/layout";

export interface FieldAccess {
  readonly kind: "field";
  /** A Location. */
  readonly location: number;
  /** Representation bits. */
  readonly representation: number;
  /** Once an object has it, it never changes. */
  readonly constant: boolean;
  /** For a store that adds the property: the object's next shape. */
  readonly transition: Value | null;
}

/** What reading or writing a name does for every object of one shape. */
export type PropertyAccess =
  | FieldAccess
  | { readonly kind: "cell"; readonly cell: Value }
  | { readonly kind: "accessor"; readonly callee: Value }
  | { readonly kind: "absent" | "present" | "arrayLength" | "stringLength" | "typedLength" | "prototype" };
