import { layout } from "../define.ts";

/** Everything here but Environment, Script and StoredScope never moves. */

export const Environment = layout({ fields: { length: "i32", parent: "value" }, tail: "value" });

export const Script = layout({
  fields: {
    id: "i32",
    /** For eval code: the bytecode offset of the call that made it. */
    callerOffset: "i32",
    /** For eval code: the FunctionInfo that made that call; otherwise undefined. */
    caller: "value",
    source: "value",
    name: "value",
    /** The library's record, for a module; otherwise undefined. */
    module: "value",
  },
});

/** A ScopeInfo of the bytecode generator. `id` keys the host's cache of them. */
export const StoredScope = layout({ fields: { id: "i32", parent: "value", encoded: "value" } });

/** A function literal, in any realm. */
export const FunctionInfo = layout({
  fields: {
    flags: "i32",
    start: "i32",
    end: "i32",
    parseStart: "i32",
    length: "u16",
    /** The frameless kernel function that a call tries first; 0 for none. */
    entry: "u16",
    name: "value",
    script: "value",
    /** A StoredScope or undefined; null if it was compiled with its parent, and cannot be compiled alone. */
    outerScope: "value",
    /** A CompiledBody, or undefined before the first call and after it is released. */
    body: "value",
  },
});

export const CompiledBody = layout({
  fields: {
    flags: "i32",
    feedbackWords: "i32",
    parameterCount: "u16",
    registerCount: "u16",
    /** A ByteArray that never moves. */
    code: "value",
    constants: "value",
    /** A FixedArray of small integers: start, end and target. */
    handlers: "value",
    positions: "value",
    /** Undefined, or a FixedArray of some FramePlaces that stack traces have asked for. */
    places: "value",
  },
});

/** A function literal in one realm: what all of its closures share, and all that a call reads. */
export const Executable = layout({
  fields: {
    /** Its compiled code's index in the kernel's table; 0 while it is interpreted. */
    code: "i32",
    /** ExecutableFlag: zero when a call has nothing special to do. */
    flags: "u8",
    /** How many closures were made of it: 0, 1, or 2 for more. */
    closures: "u8",
    entry: "u16",
    info: "value",
    realm: "value",
    /** Undefined before the first call. */
    feedback: "value",
  },
});

export const ExecutableFlag = {
  NeedsFeedback: 1,
  HasEntry: 2,
  KeepsArguments: 4,
  ClassConstructor: 8,
  /** It grew warm in a loop, and is compiled when it is next called. */
  WantsTierUp: 16,
  /** Until its next call. If that is long in coming, its feedback and its code are released. */
  Uncalled: 32,
} as const;

/** What a frame names as its `unit` starts with these, so that the stack can be walked without asking which it is. */
const unitFields = { length: "i32", frameBytes: "i32", keepsArguments: "i32" } as const;

export const Unit = layout({ fields: unitFields });

/** The unit of an interpreted or baseline frame. The tail is the feedback of its sites. */
export const Feedback = layout({
  fields: {
    ...unitFields,
    parameterCount: "i32",
    /** The address of the first instruction. */
    start: "i32",
    /** The table index of its baseline code, which runs again when optimized code is dropped; or 0. */
    baseline: "i32",
    /** Falls by the bytes of bytecode that run. At zero the tier-up policy is asked. */
    warmth: "i32",
    /** What its warmth started at. */
    firstWarmth: "i32",
    /** The tier-up policy's own. */
    history: "i32",
    executable: "value",
    realm: "value",
    constants: "value",
    /** Zero, or a FixedArray of the objects whose addresses are in its baseline code. */
    embedded: "value",
    /** Its OptimizedCode, or undefined. */
    optimized: "value",
  },
  tail: "value",
});

/** The unit of an optimized frame. The tail is the pool of objects that the code uses. */
export const OptimizedCode = layout({
  fields: {
    ...unitFields,
    /** Set when an Assumption that it depends on breaks. */
    invalidated: "i32",
    /** Its index in the kernel's table. */
    code: "i32",
    takesOverLoop: "i32",
    /** How often it has let the host in, which is a measure of the time that it has taken. */
    safepoints: "i32",
    /** The count of them at which its compiler wants to hear that it is HOT; zero for never. */
    hotAt: "i32",
    feedback: "value",
    /** A ByteArray that says, for each site, which interpreter frames an activation stands for. */
    sites: "value",
  },
  tail: "value",
});

/** The tail is the library's top-level variables. */
export const Realm = layout({
  fields: {
    length: "i32",
    globalObject: "value",
    /** The global object, unless `node:vm` has put a proxy before it. */
    globalThis: "value",
    /** The top-level let, const and class bindings of scripts. */
    globalLexicals: "value",
    objectPrototype: "value",
    functionPrototype: "value",
    arrayPrototype: "value",
    arrayShape: "value",
    /** A FixedArray: the root shape of plain objects for each count of in-object properties, or zero. */
    literalShapes: "value",
    /** Of arrows, methods and the library's functions. */
    methodShape: "value",
    constructorShape: "value",
    /** Both zero until they are needed. */
    sloppyArgumentsShape: "value",
    strictArgumentsShape: "value",
  },
  tail: "value",
});
