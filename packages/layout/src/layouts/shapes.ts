import { layout } from "../define.ts";

/**
 * A hidden class. Shapes never move. One that adds a property to its `parent` is also that property's descriptor, its
 * *field*, for all of its descendants. A Value here that has nothing to hold is zero.
 */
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
    propertyCount: "u16",
    /** Where the field is: see Location. */
    location: "u16",
    /** The field's Attribute bits. */
    attributes: "u8",
    /** The field's Representation. */
    representation: "u8",
    /** How many more instances are made before the unused room in them is given up. */
    slackCountdown: "u8",
    /** How often megamorphic sites have met it and found no handler, up to a few. */
    sharedMisses: "u8",
    /** The entries of `transitions` that were ever filled. */
    transitionCount: "i32",
    /** The AllocationSite of a constructor's instances, in the shape that they start with. */
    allocationSite: "i32",
    prototype: "value",
    parent: "value",
    /** The field's name or, in a shape with no parent, a small integer that sums the shape up. */
    key: "value",
    /** A FixedArray that starts with a pair of name and field for each property. Descendants may share it. */
    descriptors: "value",
    /** A WeakArray of children, placed by their keys' hashes. A prototype's has the root shapes that inherit from it. */
    transitions: "value",
    /** Breaks when the field's representation widens or it becomes mutable. */
    assumption: "value",
    /** The enumerable string keys, once someone has asked. */
    enumerableKeys: "value",
    /** A ring of the shapes whose `instanceSize` may yet shrink, all together. */
    nextWithSlack: "value",
  },
});

/** What a shape with ShapeFlag.Unique keeps where others describe a field. */
export const UniqueShape = {
  object: Shape.parent,
  /** A list of Watchers. */
  watchers: Shape.descriptors,
  /** Breaks when the object, or one that it inherits from, gains, loses or redefines a name, or changes its prototype. */
  validity: Shape.assumption,
} as const;

export const ShapeFlag = {
  Callable: 1,
  Constructor: 2,
  /** `properties` is a NameDictionary. */
  Dictionary: 4,
  NonExtensible: 8,
  /** A function whose `length` and `name` are still read from its FunctionInfo. */
  LazyNames: 16,
  /** A function whose `prototype` property is JSFunction.prototype. */
  HasPrototype: 32,
  /** That `prototype`, or an array's `length`, cannot be written. */
  ReadOnlyIntrinsic: 64,
  /** Of one dictionary object alone, such as a prototype or a global object. Its flags and prototype change in place. */
  Unique: 128,
  /** An index that `elements` lacks may still be found: the object is exotic, or inherits from one that has indices. */
  HiddenElements: 256,
  /** Unique, and something inherits from it. */
  Prototype: 512,
  /** A prototype whose heirs have HiddenElements. Any other that gains an index breaks `noPrototypeElements`. */
  LendsElements: 1024,
  /** Unique, and some realm's Object.prototype. */
  ImmutablePrototype: 2048,
  /** Unique, and a function that has had its `length`, or its `name`, deleted. One added since follows `prototype`. */
  LostLength: 4096,
  LostName: 8192,
} as const;

export const Attribute = {
  Writable: 1,
  Enumerable: 2,
  Configurable: 4,
  /** What an assignment gives a new property. */
  Default: 7,
  /** The value is an Accessor. */
  Accessor: 8,
  /** The four that a guest can see. */
  Visible: 15,
  /** Of a field or a PropertyCell: it has been overwritten, so nobody may take it for a constant. */
  Mutable: 16,
  /** Of a dictionary's entry: the value is in a PropertyCell. */
  InCell: 32,
} as const;

/** What a field may hold, in any object. It only ever gains bits, and objects are not rewritten when it does. */
export const Representation = {
  Smi: 1,
  /** The object's own number box. It comes only with Smi. */
  Box: 2,
  /** Any pointer, a shared HeapNumber included. */
  HeapObject: 4,
  Double: 3,
  Tagged: 5,
  Mixed: 7,
} as const;

/** A field is at `holder + (location & Offset) + POINTER_BIAS`. The holder is the object, or its `properties`. */
export const Location = { OutOfLine: 2, Offset: 0xfffc, RepresentationShift: 16 } as const;

/**
 * Something that inline caches and compiled code take to be true. Once broken, it stays so. It never moves.
 * `dependents` is undefined, or a WeakArray of OptimizedCode and of Assumptions that break with it.
 */
export const Assumption = layout({ fields: { holds: "i32", dependents: "value" } });

/**
 * A global variable, or a property of a prototype, that a cache has asked for. It never moves. Its value is the hole
 * before a lexical binding is initialized, and after the property is deleted or redefined.
 */
export const PropertyCell = layout({
  fields: {
    attributes: "i32",
    value: "value",
    /** Zero, or what breaks when the cell dies, or its value changes while it is not Mutable. */
    assumption: "value",
  },
});

/** Never changed once it is made. */
export const Accessor = layout({ fields: { getter: "value", setter: "value" } });

/** `protector` breaks when the property `key` appears, changes or goes. */
export const Watcher = layout({ fields: { key: "value", protector: "value", next: "value" } });

/** An element of a sloppy `arguments` object that stands for a parameter. */
export const Alias = layout({ fields: { slot: "i32", environment: "value" } });

/** Of an entry of a Dictionary. */
export const ENTRY_WORDS = 3;
/** An insertion-ordered hash table. The tail is `capacity` buckets, then as many entries of key, value and link. */
export const Dictionary = layout({
  fields: {
    length: "i32",
    capacity: "i32",
    count: "i32",
    /** Entries that were ever filled. A deleted one has the hole for a key. */
    used: "i32",
    /** Mixed into the hashes of indices. */
    seed: "i32",
    /** The owner's identity hash, as a small integer. */
    hash: "value",
  },
  tail: "value",
});

/** What an inline cache does for one shape, where that is more than reading or writing a field. */
export const Handler = layout({
  fields: {
    kind: "i32",
    /** A Location, with a Representation above it. */
    location: "i32",
    /** The handler applies while this Assumption holds. */
    validity: "value",
    target: "value",
  },
});

export const HandlerKind = {
  /** Read or write the PropertyCell in `target`. */
  Cell: 0,
  /** Write the field at `location`, and change to the shape in `target`. */
  Add: 1,
  /** Undefined, or false for `in`. */
  Absent: 2,
  /** True for `in`. For `instanceof`, the target has the ordinary Symbol.hasInstance. */
  Present: 3,
  /** Call one half of the Accessor in `target`. */
  Accessor: 4,
  /** Call one half of the Accessor in the field at `location`. */
  FieldAccessor: 5,
  StringLength: 6,
  TypedArrayLength: 7,
  /** JSFunction.prototype, which may still be the hole. */
  FunctionPrototype: 8,
  /** Look in the object's own dictionary. */
  Dictionary: 9,
  /** Nothing can be cached. */
  Generic: 10,
} as const;

/** What a handler is for. */
export const Access = { Get: 0, Set: 1, Define: 2, Has: 3, InstanceOf: 4 } as const;

/** Which own keys to list. Strings include the indices. */
export const KeyFilter = {
  Strings: 1,
  Symbols: 2,
  OnlyEnumerable: 4,
  IndicesAsNumbers: 8,
  WithoutIndices: 16,
} as const;
