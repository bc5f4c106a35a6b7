import { type Fields, layout } from "../define.ts";

/** Guest objects. Every field is a Value, and in-object properties follow the fields. */

const objectFields = { properties: "value", elements: "value" } as const;
/** Whatever can be called has these, so a call never asks what kind of callable it has. */
const callableFields = { executable: "value", environment: "value" } as const;
const viewFields = {
  buffer: "value",
  byteOffset: "value",
  /** The view is out of bounds when this exceeds its buffer's byteLength. */
  byteEnd: "value",
  /** In elements. A view that tracks its buffer's length has 0, so that fast paths pass it by. */
  length: "value",
  tracksLength: "value",
} as const;

const receiver = <const Own extends Fields>(fields: Own) => layout({ fields: { ...objectFields, ...fields } });

export const JSObject = receiver({});
/** Elements from `length` on are holes. */
export const JSArray = receiver({ length: "value" });
/** `prototype` is the hole until it is first needed. `instanceShape` is what `new` starts from, once it has run. */
export const JSFunction = receiver({ ...callableFields, prototype: "value", instanceShape: "value" });
export const JSBoundFunction = receiver({
  ...callableFields,
  target: "value",
  boundThis: "value",
  boundArguments: "value",
});
export const JSProxy = receiver({ ...callableFields, target: "value", handler: "value" });
/** A Boolean, Number, String, Symbol or BigInt object. */
export const JSWrapper = receiver({ value: "value" });
export const JSError = receiver({ frames: "value", stack: "value" });
export const JSDate = receiver({ time: "value" });
/** The first seven are in the order of the Date constructor's arguments. */
export const DateField = {
  FullYear: 0,
  Month: 1,
  Date: 2,
  Hours: 3,
  Minutes: 4,
  Seconds: 5,
  Milliseconds: 6,
  Day: 7,
} as const;
/** `flags` has the bits of @flatplane/regexp's Flag. `realm` is undefined in an instance of a subclass. */
export const JSRegExp = receiver({ source: "value", flags: "value", pattern: "value", realm: "value" });
export const JSCollection = receiver({ table: "value" });
export const JSIterator = receiver({ subject: "value", position: "value", kind: "value" });
/** What a built-in iterator gives. */
export const IterationKind = { Keys: 0, Values: 1, Entries: 2 } as const;

/** Closures of the library, which share the helper's state. */
export const JSIteratorHelper = receiver({ step: "value", close: "value" });
export const JSPromise = receiver({ state: "value", result: "value", reactions: "value", handled: "value" });
export const PromiseState = { Pending: 0, Fulfilled: 1, Rejected: 2 } as const;
/** Also the activation of an async function or a module. `registers` is a FixedArray. */
export const JSGenerator = receiver({
  function: "value",
  registers: "value",
  resumePoint: "value",
  /** An async generator's state, or the resume point of a generator whose delegate is running. */
  state: "value",
  /** The promise of an async function, the queue of an async generator, or what a generator delegates to. */
  pending: "value",
});
/** `data` is a ByteArray. A detached buffer has a byteLength of -1, which puts every view of it out of bounds. */
export const JSArrayBuffer = receiver({ data: "value", byteLength: "value", maxByteLength: "value" });
export const JSView = receiver(viewFields);
/** An object whose internal slots are in one record that the library declares. */
export const JSRecordHolder = receiver({ record: "value" });
