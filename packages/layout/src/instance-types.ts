import { type Description, declarationOf, describe, enumerate } from "./define.ts";
import * as functions from "./layouts/functions.ts";
import * as json from "./layouts/json.ts";
import * as primitives from "./layouts/primitives.ts";
import * as receivers from "./layouts/receivers.ts";
import * as shapes from "./layouts/shapes.ts";
import * as storage from "./layouts/storage.ts";

/** Types with one shape each, at a fixed address. The order makes ranges. A string's type is odd when it is UTF-16. */
const FIXED_TYPES = {
  InternedLatin1: primitives.Latin1String,
  InternedUtf16: primitives.Utf16String,
  Latin1String: primitives.Latin1String,
  Utf16String: primitives.Utf16String,
  SliceLatin1: primitives.SliceString,
  SliceUtf16: primitives.SliceString,
  RopeLatin1: primitives.RopeString,
  RopeUtf16: primitives.RopeString,
  ForwardLatin1: primitives.ForwardString,
  ForwardUtf16: primitives.ForwardString,
  Symbol: primitives.JSSymbol,
  BigInt: primitives.JSBigInt,
  HeapNumber: primitives.HeapNumber,
  Boolean: primitives.Oddball,
  Undefined: primitives.Oddball,
  Null: primitives.Oddball,
  Hole: primitives.Oddball,

  // An object's elements kind is the type of its backing store, and no part of its own shape.
  SmiElements: storage.FixedArray,
  FixedArray: storage.FixedArray,
  DoubleArray: storage.DoubleArray,
  /** Tagged elements, none writable or configurable. An empty one only keeps fast paths from adding any. */
  FrozenElements: storage.FixedArray,
  /** Tagged elements, of which some are Aliases. */
  AliasedElements: storage.FixedArray,
  IndexDictionary: shapes.Dictionary,
  NameDictionary: shapes.Dictionary,
  ByteArray: storage.ByteArray,
  Cell: storage.Cell,
  WeakArray: storage.WeakArray,
  EphemeronTable: storage.EphemeronTable,
  WeakCell: storage.WeakCell,
  Job: storage.Job,
  Filler: storage.Filler,
  WordFiller: storage.WordFiller,

  Shape: shapes.Shape,
  Assumption: shapes.Assumption,
  PropertyCell: shapes.PropertyCell,
  Accessor: shapes.Accessor,
  Watcher: shapes.Watcher,
  Alias: shapes.Alias,
  Handler: shapes.Handler,
  JsonReader: json.JsonReader,
  JsonWriter: json.JsonWriter,

  Environment: functions.Environment,
  Script: functions.Script,
  StoredScope: functions.StoredScope,
  FunctionInfo: functions.FunctionInfo,
  CompiledBody: functions.CompiledBody,
  Executable: functions.Executable,
  Feedback: functions.Feedback,
  OptimizedCode: functions.OptimizedCode,
  Realm: functions.Realm,
};

/** Types of guest objects, which have many shapes. */
const RECEIVER_TYPES = {
  // The library implements every internal method of these three.
  JSProxy: receivers.JSProxy,
  JSModuleNamespace: receivers.JSRecordHolder,
  JSInterceptedObject: receivers.JSRecordHolder,

  Int8Array: receivers.JSView,
  Uint8Array: receivers.JSView,
  Uint8ClampedArray: receivers.JSView,
  Int16Array: receivers.JSView,
  Uint16Array: receivers.JSView,
  Int32Array: receivers.JSView,
  Uint32Array: receivers.JSView,
  Float32Array: receivers.JSView,
  Float64Array: receivers.JSView,
  Float16Array: receivers.JSView,
  BigInt64Array: receivers.JSView,
  BigUint64Array: receivers.JSView,
  JSDataView: receivers.JSView,
  JSArrayBuffer: receivers.JSArrayBuffer,
  JSSharedArrayBuffer: receivers.JSArrayBuffer,

  JSStringWrapper: receivers.JSWrapper,
  JSWrapper: receivers.JSWrapper,
  JSGlobalObject: receivers.JSObject,
  JSArguments: receivers.JSObject,
  JSArray: receivers.JSArray,
  JSObject: receivers.JSObject,
  JSFunction: receivers.JSFunction,
  JSBoundFunction: receivers.JSBoundFunction,
  JSError: receivers.JSError,
  JSDate: receivers.JSDate,
  JSRegExp: receivers.JSRegExp,
  JSPromise: receivers.JSPromise,

  JSMap: receivers.JSCollection,
  JSSet: receivers.JSCollection,
  JSWeakMap: receivers.JSCollection,
  JSWeakSet: receivers.JSCollection,
  JSArrayIterator: receivers.JSIterator,
  JSStringIterator: receivers.JSIterator,
  JSMapIterator: receivers.JSIterator,
  JSSetIterator: receivers.JSIterator,

  JSGenerator: receivers.JSGenerator,
  JSAsyncGenerator: receivers.JSGenerator,
  JSAsyncActivation: receivers.JSGenerator,

  JSRegExpStringIterator: receivers.JSRecordHolder,
  JSIteratorHelper: receivers.JSIteratorHelper,
  JSIteratorWrapper: receivers.JSRecordHolder,
  JSAsyncFromSyncIterator: receivers.JSRecordHolder,
  JSWeakRef: receivers.JSRecordHolder,
  JSFinalizationRegistry: receivers.JSRecordHolder,
  JSDisposableStack: receivers.JSRecordHolder,
  JSAsyncDisposableStack: receivers.JSRecordHolder,
  JSRawJson: receivers.JSRecordHolder,
};

const ALL_TYPES = { ...FIXED_TYPES, ...RECEIVER_TYPES };

export type FixedTypeName = keyof typeof FIXED_TYPES;
export type TypeName = keyof typeof ALL_TYPES;

export const FIXED_TYPE_NAMES = Object.keys(FIXED_TYPES) as FixedTypeName[];
export const Type = enumerate(Object.keys(ALL_TYPES) as TypeName[]);

/** Indexed by instance type. */
export const DESCRIPTIONS: readonly Description[] = Object.entries(ALL_TYPES).map(([name, declared]) =>
  describe(name, declarationOf(declared)),
);

export const LAST_STRING_TYPE = Type.ForwardUtf16;
export const FIRST_RECEIVER_TYPE = FIXED_TYPE_NAMES.length;
export const LAST_RECEIVER_TYPE = DESCRIPTIONS.length - 1;
export const LAST_LIBRARY_EXOTIC_TYPE = Type.JSInterceptedObject;
export const FIRST_TYPED_ARRAY_TYPE = Type.Int8Array;
export const LAST_TYPED_ARRAY_TYPE = Type.BigUint64Array;
