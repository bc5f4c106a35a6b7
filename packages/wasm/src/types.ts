export const I32 = 0x7f;
export const I64 = 0x7e;
export const F32 = 0x7d;
export const F64 = 0x7c;
export const V128 = 0x7b;
export const FUNCREF = 0x70;
/** The type of a block that leaves nothing on the stack. */
export const VOID = 0x40;

export type ValueType = typeof I32 | typeof I64 | typeof F32 | typeof F64 | typeof V128 | typeof FUNCREF;

/** A block's result, or the index of a function type for a block with parameters or several results. */
export type BlockType = ValueType | typeof VOID | { readonly typeIndex: number };

/** In 64 KiB pages for a memory, in entries for a table. A shared memory needs a maximum. */
export interface Limits {
  readonly minimum: number;
  readonly maximum?: number;
  readonly shared?: boolean;
}

/** The target of a branch: the end of a block or an `if`, or the head of a loop. Valid until its `end`. */
export interface Label {
  readonly depth: number;
}

/** A function that `ModuleBuilder.linkFunction` brought in. */
export interface Link {
  readonly slot: number;
  readonly type: number;
}
