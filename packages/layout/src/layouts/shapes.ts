import { layout } from "../define.ts";

/** A hidden class. Shapes never move. */
export const Shape = layout({
  fields: {
    type: "u8",
    /** The bytes of one item of the tail; 0 when there is no tail. */
    tailItemBytes: "u8",
    /** Bytes from an instance's start to its first Value; 0 when it holds none. */
    firstValue: "u16",
    /** An instance's bytes without its tail. With it, the size is rounded up to a multiple of four. */
    instanceSize: "u16",
    flags: "u16",
    prototype: "value",
  },
});

export const ShapeFlag = { Callable: 1, Constructor: 2 } as const;

/** Something that inline caches and compiled code take to be true. Once broken, it stays so. It never moves. */
export const Assumption = layout({ fields: { holds: "i32", dependents: "value" } });

/** A global variable. It never moves. */
export const PropertyCell = layout({ fields: { value: "value" } });

export const Accessor = layout({ fields: { getter: "value", setter: "value" } });
