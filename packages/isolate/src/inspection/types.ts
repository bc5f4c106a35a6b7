import type { OpcodeName } from "@flatplane/bytecode";

/** Lines and columns count from one. A built-in's script is "native", and its line is zero. */
export interface Place {
  readonly script: string;
  readonly line: number;
  readonly column: number;
}

/** A hidden class. */
export interface ShapeReport {
  /** Its address. Shapes never move, but a dead one's address is used again. */
  readonly id: number;
  /** The shape that lacks the last property. */
  readonly parent: number | undefined;
  /** The name of its objects' constructor, or the type of a primitive. */
  readonly className: string;
  /** In the order that they were added. A dictionary's shape has none. */
  readonly properties: readonly string[];
  readonly isDictionary: boolean;
}

export type FieldRepresentation = "small integer" | "number" | "object" | "any";

export type ShapeEvent = { readonly shape: ShapeReport; readonly property: string | undefined } & (
  | {
      /**
       * - `transition`: `shape` is new, and adds the property to its parent.
       * - `dictionary`: an object gives `shape` up for a hash table.
       * - `prototype`: a prototype that caches rely on has gained, lost or redefined the property.
       */
      readonly kind: "transition" | "dictionary" | "prototype";
    }
  | { readonly kind: "widened"; readonly representation: FieldRepresentation }
);

export type CacheState = "uninitialized" | "monomorphic" | "polymorphic" | "megamorphic";

/** A property access has missed its inline cache, and updated it. */
export interface CacheEvent extends Place {
  readonly function: string;
  readonly opcode: OpcodeName;
  /** Of the instruction, in the function's bytecode. */
  readonly offset: number;
  readonly property: string;
  readonly from: CacheState;
  readonly to: CacheState;
  /** The receiver's. Undefined when the cause was a second name in `object[key]`. */
  readonly shape: ShapeReport | undefined;
}

/** What an instruction has met so far. */
export type SiteReport =
  | {
      readonly kind: "property";
      readonly state: CacheState;
      readonly property: string | undefined;
      readonly shapes: readonly ShapeReport[];
      /** For access by index: names from the layout's `ElementFeedback`, and of typed arrays. */
      readonly elements: readonly string[];
    }
  /** It is polymorphic when it has called several closures of one function literal. */
  | { readonly kind: "call"; readonly state: CacheState; readonly callee: string | undefined }
  /** Names from the layout's `OperandFeedback`. With none, it has met only small integers, or has not run. */
  | { readonly kind: "operator"; readonly types: readonly string[] };

export interface InstructionReport {
  readonly offset: number;
  readonly opcode: OpcodeName;
  /** As `--print-bytecode` shows it. */
  readonly text: string;
  readonly line: number;
  readonly column: number;
  readonly site: SiteReport | undefined;
}

export interface FunctionReport extends Place {
  readonly name: string;
  /** What its next call runs in. A function is `lazy` until it has bytecode. */
  readonly tier: "lazy" | "interpreter" | "baseline" | "optimized";
  readonly bytecode: readonly InstructionReport[];
  /** The function literals directly inside it. */
  readonly functions: readonly FunctionReport[];
}
