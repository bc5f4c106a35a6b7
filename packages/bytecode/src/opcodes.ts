/**
 * The only place where an opcode is declared.
 *
 * Every function's bytecode keeps these promises, which the verifier checks and the compilers lean on:
 * - A loop is the range from its header to its one `JumpLoop`, and is entered only at the header. Every other jump,
 *   and every exception handler, leads forward. Generators resume through a `Switch` at each loop's header.
 * - The accumulator is dead at a loop's header and at a function's entry. A handler receives the exception in it.
 * - An instruction calls out at most once, as its last act, and the callee's result becomes the accumulator.
 */

/** Operands have one width each, so there is no wide prefix to decode. All are little-endian and unaligned. */
export const OPERAND_BYTES = {
  /** A register that is read, stored as four times its index. */
  register: 2,
  registerOut: 2,
  registerInOut: 2,
  /** Last operand only: a count of at most 255, then that many registers to read. */
  registerList: 1,
  /** An index into the constant pool. */
  constant: 3,
  /** The index of a site's first word in the feedback vector. */
  feedback: 3,
  index: 3,
  count: 2,
  flag: 1,
  /** A signed integer within the small-integer range. */
  integer: 4,
  /** A signed distance from the start of this instruction. */
  jump: 4,
} as const;

export type OperandKind = keyof typeof OPERAND_BYTES;

export interface OpcodeDefinition {
  readonly operands?: Readonly<Record<string, OperandKind>>;
  /** "clobber" reads it and leaves an arbitrary value, since a setter may have run. */
  readonly accumulator?: "read" | "write" | "update" | "clobber";
  /** How many words of feedback the site owns, where that is not one. They start as zero. */
  readonly feedbackWords?: number;
  /** Set when control never falls through to the next instruction. */
  readonly ends?: true;
}

const load = { accumulator: "write" } as const;
const convert = { accumulator: "update" } as const;
const unary = { operands: { slot: "feedback" }, accumulator: "update" } as const;
/** accumulator = left ∘ accumulator */
const binary = { operands: { left: "register", slot: "feedback" }, accumulator: "update" } as const;
/** accumulator = accumulator ∘ right */
const binarySmi = { operands: { right: "integer", slot: "feedback" }, accumulator: "update" } as const;
const branch = { operands: { target: "jump" }, accumulator: "read" } as const;
const loadGlobal = { operands: { name: "constant", slot: "feedback" }, accumulator: "write" } as const;
const callByIndex = { operands: { index: "index", values: "registerList" }, accumulator: "write" } as const;

export const OPCODES = {
  LdaUndefined: load,
  LdaNull: load,
  LdaTrue: load,
  LdaFalse: load,
  LdaHole: load,
  LdaSmi: { operands: { value: "integer" }, accumulator: "write" },
  LdaConstant: { operands: { value: "constant" }, accumulator: "write" },
  Ldar: { operands: { source: "register" }, accumulator: "write" },
  Star: { operands: { destination: "registerOut" }, accumulator: "read" },
  Mov: { operands: { source: "register", destination: "registerOut" } },

  // Captured variables. Each environment that a function makes stays in a register of its own, so nothing is popped.
  // `depth` counts parents. `immutable` promises that a slot never changes once it is neither undefined nor the hole.
  LdaSlot: {
    operands: { environment: "register", depth: "count", index: "index", immutable: "flag" },
    accumulator: "write",
  },
  /** Throws a ReferenceError for the hole. */
  LdaLexicalSlot: {
    operands: { environment: "register", depth: "count", index: "index", immutable: "flag", name: "constant" },
    accumulator: "write",
  },
  StaSlot: { operands: { environment: "register", depth: "count", index: "index" }, accumulator: "read" },
  /** The first `holes` of its `size` slots start as the hole, and the others as undefined. */
  CreateEnvironment: { operands: { parent: "register", size: "index", holes: "index" }, accumulator: "write" },
  CloneEnvironment: { operands: { environment: "register", size: "index" }, accumulator: "write" },
  /** Modules share their bindings as cells. */
  LdaCell: convert,
  StaCell: { operands: { cell: "register" }, accumulator: "read" },
  ThrowIfHole: { operands: { name: "constant" }, accumulator: "read" },

  LdaGlobal: loadGlobal,
  LdaGlobalOrUndefined: loadGlobal,
  StaGlobal: { operands: { name: "constant", slot: "feedback", strict: "flag" }, accumulator: "clobber" },

  // A `name` is never an array index. The keyed forms, and TestIn, also take private names, with their semantics.
  GetNamed: {
    operands: { object: "register", name: "constant", slot: "feedback" },
    accumulator: "write",
    feedbackWords: 2,
  },
  /** The lookup starts at the object in the accumulator. */
  GetNamedFromSuper: {
    operands: { receiver: "register", name: "constant", slot: "feedback" },
    accumulator: "update",
    feedbackWords: 2,
  },
  GetKeyed: { operands: { object: "register", slot: "feedback" }, accumulator: "update", feedbackWords: 4 },
  SetNamed: {
    operands: { object: "register", name: "constant", slot: "feedback", strict: "flag" },
    accumulator: "clobber",
    feedbackWords: 2,
  },
  SetKeyed: {
    operands: { object: "register", key: "register", slot: "feedback", strict: "flag" },
    accumulator: "clobber",
    feedbackWords: 4,
  },
  /** CreateDataPropertyOrThrow. */
  DefineNamed: {
    operands: { object: "register", name: "constant", slot: "feedback" },
    accumulator: "clobber",
    feedbackWords: 2,
  },
  DefineKeyed: {
    operands: { object: "register", key: "register", slot: "feedback" },
    accumulator: "clobber",
    feedbackWords: 4,
  },
  /** Of an ordinary object: a home object or a class. */
  GetPrototype: convert,

  Add: binary,
  Subtract: binary,
  Multiply: binary,
  Divide: binary,
  Remainder: binary,
  Exponentiate: binary,
  BitAnd: binary,
  BitOr: binary,
  BitXor: binary,
  ShiftLeft: binary,
  ShiftRight: binary,
  ShiftRightUnsigned: binary,
  AddSmi: binarySmi,
  SubtractSmi: binarySmi,
  MultiplySmi: binarySmi,
  BitAndSmi: binarySmi,
  BitOrSmi: binarySmi,
  ShiftLeftSmi: binarySmi,
  ShiftRightSmi: binarySmi,
  ShiftRightUnsignedSmi: binarySmi,
  Increment: unary,
  Decrement: unary,
  Negate: unary,
  BitNot: unary,
  ToNumber: unary,
  ToNumeric: unary,
  ToString: unary,
  /** Leaves any primitive as it is: converting one later cannot be observed. */
  ToPropertyKey: convert,
  LogicalNot: convert,
  TypeOf: convert,
  /** Sloppy mode's `this`: the global object for null or undefined, and a wrapper for another primitive. */
  CoerceThis: convert,

  TestEqual: binary,
  TestStrictEqual: binary,
  TestLess: binary,
  TestLessOrEqual: binary,
  TestGreater: binary,
  TestGreaterOrEqual: binary,
  TestInstanceOf: { ...binary, feedbackWords: 2 },
  TestIn: { ...binary, feedbackWords: 4 },
  /** `type` indexes TYPE_NAMES. */
  TestTypeOf: { operands: { type: "flag" }, accumulator: "update" },
  TestNullish: convert,

  Jump: { operands: { target: "jump" }, ends: true },
  /** A safepoint. Its feedback holds the code that takes over a running loop. */
  JumpLoop: { operands: { target: "jump", slot: "feedback" }, ends: true },
  JumpIfTruthy: branch,
  JumpIfFalsy: branch,
  JumpIfUndefined: branch,
  JumpIfNotUndefined: branch,
  JumpIfNull: branch,
  JumpIfNotNull: branch,
  JumpIfNullish: branch,
  JumpIfNotNullish: branch,
  JumpIfHole: branch,
  JumpIfNotHole: branch,
  JumpIfObject: branch,
  /** Jumps for the index of a fast array's iteration, unless array iterators may since have got a `return` method. */
  JumpIfNothingToClose: branch,
  /** `count` Jump instructions follow. The integer `first + n` takes the n-th; any other value passes them all. */
  Switch: { operands: { first: "integer", count: "count" }, accumulator: "read" },
  Return: { accumulator: "read", ends: true },
  Throw: { accumulator: "read", ends: true },
  /** Throws again after `finally` or an iterator's closing, without becoming the place of the throw. */
  Rethrow: { accumulator: "read", ends: true },
  /** Breaks up long runs of straight-line code, which may allocate. */
  Safepoint: { accumulator: "read" },

  Call: { operands: { callee: "register", slot: "feedback", values: "registerList" }, accumulator: "write" },
  CallMethod: {
    operands: { callee: "register", receiver: "register", slot: "feedback", values: "registerList" },
    accumulator: "write",
  },
  /** The accumulator holds new.target. The feedback is the callee, then new.target. */
  Construct: {
    operands: { callee: "register", slot: "feedback", values: "registerList" },
    accumulator: "update",
    feedbackWords: 2,
  },
  /** `array` is a guest array in fast mode, whose holes pass as undefined. */
  CallWithArray: {
    operands: { callee: "register", receiver: "register", array: "register", slot: "feedback" },
    accumulator: "write",
  },
  ConstructWithArray: {
    operands: { callee: "register", array: "register", slot: "feedback" },
    accumulator: "update",
    feedbackWords: 2,
  },
  /** Calls the function in a slot of the realm's library. RUNTIME_FUNCTIONS names the first slots. */
  CallLibrary: callByIndex,

  /** Names the closure as its constant does. */
  CreateClosure: { operands: { environment: "register", code: "constant", slot: "feedback" }, accumulator: "write" },
  /** `keys` is a list of distinct names, one for each value. `spare` counts the properties that are defined next. */
  CreateObject: {
    operands: { keys: "constant", spare: "flag", slot: "feedback", values: "registerList" },
    accumulator: "write",
    feedbackWords: 2,
  },
  /** A value may be the hole. */
  CreateArray: { operands: { slot: "feedback", values: "registerList" }, accumulator: "write", feedbackWords: 2 },
  CreateConstantArray: { operands: { elements: "constant", slot: "feedback" }, accumulator: "write", feedbackWords: 2 },
  /** An unmapped arguments object. This and CreateRest need FunctionFlag.KeepsArguments. */
  CreateArguments: { operands: { strict: "flag" }, accumulator: "write" },
  CreateRest: { operands: { first: "count" }, accumulator: "write" },
  LdaArgumentCount: load,
  /** A cell that belongs to this site in this realm, and starts as undefined: for templates and patterns. */
  LdaSiteCell: { operands: { slot: "feedback" }, accumulator: "write" },

  /** Falls through for an array that nobody could tell from one that is iterated by index. */
  JumpIfNotFastArray: { operands: { target: "jump", slot: "feedback" }, accumulator: "read" },
  /**
   * The next value, or the hole when there is none. For a fast array `iterator` holds the index, which this advances,
   * and `next` holds the array. Otherwise it is IteratorStepValue(iterator, next).
   * The feedback is the next method, then ElementFeedback.
   */
  IteratorStep: {
    operands: { iterator: "registerInOut", next: "register", slot: "feedback" },
    accumulator: "write",
    feedbackWords: 2,
  },
  // A generator is resumed by an ordinary call of its function, with the hole as `this`. These two copy the first
  // `count` registers, but for the callee and new.target, to and from its `registers`, each at its own index.
  SuspendGenerator: { operands: { generator: "register", count: "count", resumePoint: "count" } },
  ResumeGenerator: { operands: { generator: "register", count: "count" } },
  LdaResumePoint: { operands: { generator: "register" }, accumulator: "write" },

  // Only the library may use these.
  LdaLibrary: { operands: { index: "index" }, accumulator: "write" },
  StaLibrary: { operands: { index: "index" }, accumulator: "read" },
  LoadField: { operands: { offset: "flag" }, accumulator: "update" },
  StoreField: { operands: { object: "register", offset: "flag" }, accumulator: "read" },
  /** Whether the accumulator is a heap object with an instance type in this range. */
  TestType: { operands: { first: "flag", last: "flag" }, accumulator: "update" },
  /** Calls a kernel function. */
  CallIntrinsic: callByIndex,
  /** Calls the host, at a safepoint. */
  CallHost: callByIndex,
} as const satisfies Record<string, OpcodeDefinition>;

export type OpcodeName = keyof typeof OPCODES;

export const OPCODE_NAMES = Object.keys(OPCODES) as OpcodeName[];

function tabulate<Row>(row: (definition: OpcodeDefinition, code: number) => Row): Record<OpcodeName, Row> {
  const rows = OPCODE_NAMES.map((name, code) => [name, row(OPCODES[name], code)]);
  return Object.fromEntries(rows);
}

function placeOperands({ operands = {} }: OpcodeDefinition): Record<string, number> {
  const places: Record<string, number> = {};
  let offset = 1;
  for (const [name, kind] of Object.entries(operands)) {
    places[name] = offset;
    offset += OPERAND_BYTES[kind];
  }
  places.SIZE = offset;
  return places;
}

/** The byte of each opcode. */
export const Op: Readonly<Record<OpcodeName, number>> = tabulate((_, code) => code);

type OperandName<Name extends OpcodeName> = (typeof OPCODES)[Name] extends { operands: infer Operands }
  ? keyof Operands
  : never;

/** Where each operand sits, as in `At.GetNamed.slot`. `SIZE` leaves out the registers of a list. */
export const At = tabulate(placeOperands) as {
  readonly [Name in OpcodeName]: Readonly<Record<OperandName<Name> | "SIZE", number>>;
};

export const TYPE_NAMES = [
  "undefined",
  "boolean",
  "number",
  "bigint",
  "string",
  "symbol",
  "function",
  "object",
] as const;

/** The registers that a call fills in. Parameters follow, then locals, which start as undefined. */
export const Register = { callee: 0, environment: 1, newTarget: 2, receiver: 3, firstParameter: 4 } as const;

export const MAX_REGISTERS = 0x3fff;
/** The most that a constant's or a feedback slot's operand can hold. */
export const MAX_INDEX = 0xffffff;
export const MAX_REGISTER_LIST = 255;
