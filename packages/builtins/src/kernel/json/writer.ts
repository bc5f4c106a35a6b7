/**
 * https://tc39.es/ecma262/#sec-serializejsonproperty, without recursion. Whenever getting at a value could run guest
 * code, the library is asked for that one value, and writing then goes on here.
 */

import { allocate, store, storeItem } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  ByteArray,
  EMPTY_BYTES,
  FALSE,
  FixedArray,
  HOLE,
  JSArray,
  JSObject,
  JSRecordHolder,
  JsonWriter,
  KeyFilter,
  MISS,
  Names,
  NULL,
  Oddball,
  ShapeFlag,
  Shapes,
  State,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
  WriteStatus,
} from "@flatplane/layout";
import {
  charge,
  hasShape,
  initialize,
  initializeItem,
  isCallable,
  isNumber,
  isReceiver,
  isSentinel,
  isSmi,
  isString,
  lengthOf,
  load,
  loadItem,
  shapeOf,
  smi,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import {
  ABSENT,
  allocateFilled,
  copyWords,
  createArrayWith,
  fieldAt,
  fieldAttributes,
  fieldKey,
  foundValue,
  hasIndices,
  hasShapeFlag,
  holesAreAbsent,
  isExoticShape,
  isPlainlyAbsent,
  isSymbol,
  loadFastElement,
  NONE,
  numberValue,
  ownAttributes,
  ownKeys,
  propertyCount,
  readField,
  stringFromCharacters,
  toKey,
} from "@flatplane/objects/kernel";
import { Char } from "./characters.ts";
import {
  outputLength,
  outputWidth,
  put,
  reserve,
  setOutputLength,
  writeFiniteNumber,
  writeQuoted,
  writeText,
} from "./output.ts";

/** An open array or object. Its `members` are an array's length, or an object's shape, or an array of its keys. */
const Level = { holder: 0, members: 1, next: 2, key: 3, WORDS: 4 } as const;
const MAX_DEPTH = 10_000;
/** No array so long has a text that fits in a string. */
const MAX_COUNTED = 2 ** 29;

/** The root value must be supplied before the first turn. */
export function createJsonWriter(gap: Value, filter: Value): Value {
  const writer = allocate(Shapes.JsonWriter, JsonWriter.SIZE);
  store32(writer, JsonWriter.used, 0);
  store32(writer, JsonWriter.width, 0);
  store32(writer, JsonWriter.depth, 0);
  initialize(writer, JsonWriter.buffer, EMPTY_BYTES);
  initialize(writer, JsonWriter.stack, allocateFilled(Shapes.FixedArray, 4 * Level.WORDS, NONE));
  initialize(writer, JsonWriter.gap, gap);
  initialize(writer, JsonWriter.filter, filter);
  initialize(writer, JsonWriter.holder, UNDEFINED);
  initialize(writer, JsonWriter.key, UNDEFINED);
  initialize(writer, JsonWriter.value, HOLE);
  initialize(writer, JsonWriter.members, UNDEFINED);
  return writer;
}

/** An array of each open holder and the key that is being written in it, outermost first. May be RETRY. */
export function openJsonHolders(writer: Value): Value {
  const count = 2 * load32(writer, JsonWriter.depth);
  const items = allocateFilled(Shapes.FixedArray, count, NONE);
  if (isSentinel(items)) return items;
  for (let index = 0; index < count; index++) {
    const word = (index >> 1) * Level.WORDS + ((index & 1) === 0 ? Level.holder : Level.key);
    initializeItem(items, index, loadItem(load(writer, JsonWriter.stack), word));
  }
  return createArrayWith(items, count);
}

/** Whether the value is written as it is: no `toJSON`, no unwrapping, no traps. @inline */
function isPlain(value: Value): boolean {
  if (!isReceiver(value)) return !hasShape(value, Shapes.BigInt);
  const type = typeOf(value);
  return type !== Type.JSWrapper && type !== Type.JSStringWrapper && isPlainlyAbsent(value, Names.toJSON);
}

/** @inline */
function isOmitted(value: Value): boolean {
  return value === UNDEFINED || isSymbol(value) || isCallable(value);
}

/** A new line, indented, if there is a gap. */
function writeIndent(writer: Value, depth: i32): Value {
  const gap = load(writer, JsonWriter.gap);
  let result = reserve(writer, 1);
  if (!isSentinel(result)) put(writer, Char.Newline);
  for (let level = 0; level < depth && !isSentinel(result); level++) result = writeText(writer, gap);
  charge(depth);
  return result;
}

/** @inline */
function hasGap(writer: Value): boolean {
  return lengthOf(load(writer, JsonWriter.gap)) !== 0;
}

/** @inline */
function writeUnit(writer: Value, unit: i32): Value {
  const room = reserve(writer, 1);
  if (!isSentinel(room)) put(writer, unit);
  return room;
}

/** What goes before a member's value. `key` is a number in an array. @inline */
function writeLead(writer: Value, depth: i32, isFirst: boolean, key: Value): Value {
  let result = isFirst ? NONE : writeUnit(writer, Char.Comma);
  if (!isSentinel(result) && hasGap(writer)) result = writeIndent(writer, depth);
  if (isSentinel(result) || isSmi(key)) return result;
  result = writeQuoted(writer, key);
  if (!isSentinel(result)) result = writeUnit(writer, Char.Colon);
  return !isSentinel(result) && hasGap(writer) ? writeUnit(writer, Char.Space) : result;
}

function membersOf(writer: Value, object: Value): Value {
  const shape = shapeOf(object);
  const given = typeOf(object) === Type.JSArray ? load(object, JSArray.length) : load(writer, JsonWriter.members);
  if (typeOf(object) === Type.JSArray || (isExoticShape(shape) && isNumber(given)))
    return isSmi(given) ? given : smi(MAX_COUNTED);
  const filter = load(writer, JsonWriter.filter);
  if (isReceiver(filter)) return filter;
  if (isExoticShape(shape)) return given;
  if (!hasShapeFlag(shape, ShapeFlag.Dictionary) && !hasIndices(object)) return shape;
  return ownKeys(object, KeyFilter.Strings | KeyFilter.OnlyEnumerable);
}

/** Gives NONE, a sentinel, or a WriteStatus that ends the writing. */
function openLevel(writer: Value, object: Value): Value {
  const depth = load32(writer, JsonWriter.depth);
  let stack = load(writer, JsonWriter.stack);
  const base = depth * Level.WORDS;
  for (let level = 0; level < base; level += Level.WORDS) {
    if (loadItem(stack, level) !== object) continue;
    store(writer, JsonWriter.value, object);
    return smi(WriteStatus.Circular);
  }
  charge(depth >> 2);
  if (depth === MAX_DEPTH) return smi(WriteStatus.TooDeep);
  if (base === lengthOf(stack)) {
    const old = stack;
    stack = allocateFilled(Shapes.FixedArray, 2 * base, NONE);
    if (isSentinel(stack)) return stack;
    copyWords(stack + FixedArray.TAIL, old + FixedArray.TAIL, base);
    store(writer, JsonWriter.stack, stack);
  }
  const members = membersOf(writer, object);
  if (isSentinel(members)) return members;
  const room = writeUnit(writer, isSmi(members) ? Char.OpenBracket : Char.OpenBrace);
  if (isSentinel(room)) return room;
  storeItem(stack, base + Level.holder, object);
  storeItem(stack, base + Level.members, members);
  initializeItem(stack, base + Level.next, smi(0));
  initializeItem(stack, base + Level.key, HOLE);
  store32(writer, JsonWriter.depth, depth + 1);
  return NONE;
}

/** Of a value that needs nothing more done to it. As `openLevel`. @inline */
function writeValue(writer: Value, value: Value): Value {
  let result = NONE;
  if (isString(value)) result = writeQuoted(writer, value);
  else if (isSmi(value) || (isNumber(value) && Math.abs(numberValue(value)) < Number.POSITIVE_INFINITY)) {
    result = writeFiniteNumber(writer, value);
  } else if (value === TRUE || value === FALSE) result = writeText(writer, load(value, Oddball.text));
  else if (value === NULL || isNumber(value) || isOmitted(value)) result = writeText(writer, Names.null);
  else if (typeOf(value) === Type.JSRawJson) result = writeText(writer, load(value, JSRecordHolder.record));
  else return openLevel(writer, value);
  return isSentinel(result) ? result : NONE;
}

function closeLevel(writer: Value, isArray: boolean, isEmpty: boolean): Value {
  const depth = load32(writer, JsonWriter.depth) - 1;
  let result = !isEmpty && hasGap(writer) ? writeIndent(writer, depth) : NONE;
  if (!isSentinel(result)) result = writeUnit(writer, isArray ? Char.CloseBracket : Char.CloseBrace);
  if (isSentinel(result)) return result;
  store32(writer, JsonWriter.depth, depth);
  return NONE;
}

/** An own data property; MISS for anything else. May be RETRY. */
function peekOwn(holder: Value, name: Value): Value {
  const key = isExoticShape(shapeOf(holder)) ? MISS : toKey(name);
  if (isSentinel(key)) return key;
  const attributes = ownAttributes(holder, key);
  return attributes === ABSENT || (attributes & Attribute.Accessor) !== 0 ? MISS : foundValue(holder);
}

/** @inline */
function peekElement(array: Value, index: i32): Value {
  const value = loadFastElement(load(array, JSObject.elements), index);
  if (value !== HOLE) return value;
  return holesAreAbsent(array) ? UNDEFINED : MISS;
}

/** @inline */
function isListed(field: Value): boolean {
  return (fieldAttributes(field) & Attribute.Enumerable) !== 0 && !isSymbol(fieldKey(field));
}

/** Writes the innermost holder's next member, or its end. After a sentinel, only the output has changed. @inline */
function writeMember(writer: Value): Value {
  const depth = load32(writer, JsonWriter.depth);
  const base = (depth - 1) * Level.WORDS;
  const stack = load(writer, JsonWriter.stack);
  const holder = loadItem(stack, base + Level.holder);
  const members = loadItem(stack, base + Level.members);
  const isFirst = loadItem(stack, base + Level.key) === HOLE;
  let index = smiValue(loadItem(stack, base + Level.next));
  let key = smi(index);
  let value = MISS;
  if (isSmi(members)) {
    if (index === smiValue(members)) return closeLevel(writer, true, isFirst);
    value = peekElement(holder, index);
  } else if (shapeOf(members) === Shapes.Shape) {
    while (index < propertyCount(members) && !isListed(fieldAt(members, index))) index++;
    if (index === propertyCount(members)) return closeLevel(writer, false, isFirst);
    const field = fieldAt(members, index);
    key = fieldKey(field);
    if (shapeOf(holder) === members && (fieldAttributes(field) & Attribute.Accessor) === 0)
      value = readField(holder, field);
  } else {
    if (key === load(members, JSArray.length)) return closeLevel(writer, false, isFirst);
    key = loadItem(load(members, JSObject.elements), index);
    value = peekOwn(holder, key);
  }
  if (load(writer, JsonWriter.value) !== HOLE) value = load(writer, JsonWriter.value);
  else if (isSentinel(value) && value !== MISS) return value;
  else if (value === MISS || load(writer, JsonWriter.filter) === TRUE || !isPlain(value)) {
    store(writer, JsonWriter.holder, holder);
    store(writer, JsonWriter.key, key);
    return smi(WriteStatus.NeedsValue);
  }
  if (isSmi(members) || !isOmitted(value)) {
    let result = writeLead(writer, depth, isFirst, key);
    if (!isSentinel(result)) result = writeValue(writer, value);
    if (isSentinel(result)) return result;
    // Opening a level may have replaced the stack.
    storeItem(load(writer, JsonWriter.stack), base + Level.key, key);
    if (result !== NONE) return result;
  }
  initializeItem(load(writer, JsonWriter.stack), base + Level.next, smi(index + 1));
  initialize(writer, JsonWriter.value, HOLE);
  return NONE;
}

function writeRoot(writer: Value): Value {
  const result = writeValue(writer, load(writer, JsonWriter.value));
  if (result === NONE) initialize(writer, JsonWriter.value, HOLE);
  return result;
}

/** Writes on until the budget runs out, or the library is needed. Gives a WriteStatus or a sentinel. */
export function writeJson(writer: Value): Value {
  while (load32(writer, JsonWriter.depth) !== 0 || load(writer, JsonWriter.value) !== HOLE) {
    const length = outputLength(writer);
    const result = load32(writer, JsonWriter.depth) === 0 ? writeRoot(writer) : writeMember(writer);
    if (isSentinel(result)) setOutputLength(writer, length);
    charge(2);
    if (result !== NONE || load32(State.budget) <= 0) return result;
  }
  const text = stringFromCharacters(
    load(writer, JsonWriter.buffer) + ByteArray.TAIL,
    outputWidth(writer),
    outputLength(writer),
  );
  if (isSentinel(text)) return text;
  store(writer, JsonWriter.value, text);
  return smi(WriteStatus.Done);
}
