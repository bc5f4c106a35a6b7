/** JSON's grammar, without recursion. Members wait on a stack, so that each array and object is made at its full size. */

import { allocate, store, storeItem } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  EXCEPTION,
  FALSE,
  FixedArray,
  JsonReader,
  MISS,
  Names,
  NULL,
  ReadStatus,
  Shapes,
  State,
  TRUE,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  chargeAndPoll,
  initialize,
  isSentinel,
  lengthOf,
  load,
  loadAt,
  loadItem,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  allocateFilled,
  charactersOf,
  copyWords,
  createArrayFrom,
  createDataProperty,
  createObjectFrom,
  createPlainObject,
  type FlatString,
  findField,
  findTransition,
  flatten,
  isIndexKey,
  NONE,
  plainShape,
  substring,
  tryChildShape,
  widthOf,
} from "@flatplane/objects/kernel";
import { Char } from "./characters.ts";
import { type Cursor, END, fail, isDigit, readNumber, readString, readWord, skipSpace } from "./tokens.ts";

/** What must come next. A `First…` may also be the closing bracket, and a `Separator` is a comma or that. */
const Expect = { Value: 0, FirstValue: 1, Name: 2, FirstName: 3, Separator: 4 } as const;
const FIRST_STACK_LENGTH = 32;
/** An object with more properties is taken for a hash table. */
const MAX_SHAPED_PROPERTIES = 127;
const CHARACTERS_PER_CHARGE = 8;

interface Reading extends Cursor {
  stack: Value;
  height: i32;
  open: i32;
  expects: i32;
}

export function createJsonReader(text: FlatString, keepsSource: boolean): Value {
  const reader = allocate(Shapes.JsonReader, JsonReader.SIZE);
  store32(reader, JsonReader.position, 0);
  store32(reader, JsonReader.height, 0);
  store32(reader, JsonReader.open, 0);
  store32(reader, JsonReader.expects, Expect.Value);
  store32(reader, JsonReader.keepsSource, keepsSource ? 1 : 0);
  initialize(reader, JsonReader.text, text);
  initialize(reader, JsonReader.stack, allocateFilled(Shapes.FixedArray, FIRST_STACK_LENGTH, NONE));
  initialize(reader, JsonReader.result, UNDEFINED);
  return reader;
}

function growStack(reader: Value): Value {
  const old = load(reader, JsonReader.stack);
  const stack = allocateFilled(Shapes.FixedArray, 2 * lengthOf(old), NONE);
  if (isSentinel(stack)) return stack;
  copyWords(stack + FixedArray.TAIL, old + FixedArray.TAIL, lengthOf(old));
  store(reader, JsonReader.stack, stack);
  return stack;
}

/** The shape for pairs of key and value at an address, or NONE if they are not distinct names that suit one. */
function shapeOfPairs(pairs: i32, count: i32): Value {
  if (count > MAX_SHAPED_PROPERTIES) return NONE;
  let shape = plainShape(count);
  for (let index = 0; index < count; index++) {
    const key = loadAt(pairs + (index << 3));
    if (isIndexKey(key)) return NONE;
    let child = findTransition(shape, key, Attribute.Default);
    if (child === NONE && findField(shape, key) === NONE) child = tryChildShape(shape, key, Attribute.Default, true);
    if (child === NONE) return NONE;
    shape = child;
  }
  return shape;
}

/** May be RETRY or EXCEPTION. */
function createObjectOfPairs(pairs: i32, count: i32): Value {
  const shape = shapeOfPairs(pairs, count);
  if (shape !== NONE) return createObjectFrom(shape, pairs + 4, 8);
  const object = createPlainObject();
  for (let index = 0; index < count; index++) {
    const result = createDataProperty(object, loadAt(pairs + (index << 3)), loadAt(pairs + (index << 3), 4), true);
    if (isSentinel(result)) return result;
    if (chargeAndPoll(4)) return EXCEPTION;
  }
  return object;
}

/** @inline */
function push(reading: Reading, value: Value, expects: i32): Value {
  storeItem(reading.stack, reading.height, value);
  reading.height++;
  reading.expects = expects;
  return value;
}

/** @inline */
function openList(reading: Reading, isObject: boolean): Value {
  reading.position++;
  push(reading, smi(reading.open), isObject ? Expect.FirstName : Expect.FirstValue);
  reading.open = (reading.height << 1) | (isObject ? 1 : 0);
  return NONE;
}

/** @inline */
function closeList(reading: Reading): Value {
  const base = reading.open >> 1;
  const members = reading.stack + FixedArray.TAIL + (base << 2);
  const count = reading.height - base;
  const list = (reading.open & 1) !== 0 ? createObjectOfPairs(members, count >> 1) : createArrayFrom(members, count);
  if (isSentinel(list)) return list;
  reading.position++;
  reading.height = base - 1;
  reading.open = smiValue(loadItem(reading.stack, base - 1));
  return push(reading, list, Expect.Separator);
}

/** @inline */
function readPrimitive(reading: Reading, width: i32, unit: i32): Value {
  if (unit === Char.Quote) return readString(reading, width, false);
  if (isDigit(unit) || unit === Char.Minus) return readNumber(reading, width);
  if (unit === Char.t) return readWord(reading, width, Names.true, TRUE);
  if (unit === Char.f) return readWord(reading, width, Names.false, FALSE);
  return readWord(reading, width, Names.null, NULL);
}

/** Reads a name and its colon. @inline */
function readName(reading: Reading, width: i32, unit: i32): Value {
  if (unit !== Char.Quote) {
    return fail(reading, reading.expects === Expect.FirstName ? ReadStatus.ExpectedFirstName : ReadStatus.ExpectedName);
  }
  const key = readString(reading, width, true);
  if (isSentinel(key)) return key;
  if (skipSpace(reading, width) !== Char.Colon) return fail(reading, ReadStatus.ExpectedColon);
  reading.position++;
  return push(reading, key, Expect.Value);
}

/** Takes one token, and pushes at most one item. After a sentinel, only the position has changed. @inline */
function step(reading: Reading, width: i32, reader: Value, text: FlatString): Value {
  const unit = skipSpace(reading, width);
  const expects = reading.expects;
  const isObject = (reading.open & 1) !== 0;
  const mayClose = expects !== Expect.Value && expects !== Expect.Name;
  if (mayClose && unit === (isObject ? Char.CloseBrace : Char.CloseBracket)) return closeList(reading);
  if (expects === Expect.Separator) {
    if (unit !== Char.Comma)
      return fail(reading, isObject ? ReadStatus.ExpectedMoreProperties : ReadStatus.ExpectedMoreElements);
    reading.position++;
    reading.expects = isObject ? Expect.Name : Expect.Value;
    return NONE;
  }
  if (expects >= Expect.Name) return readName(reading, width, unit);
  if (unit === Char.OpenBrace || unit === Char.OpenBracket) return openList(reading, unit === Char.OpenBrace);
  const start = reading.position;
  const value = readPrimitive(reading, width, unit);
  if (isSentinel(value)) return value;
  const keepsSource = load32(reader, JsonReader.keepsSource) !== 0;
  return push(reading, keepsSource ? substring(text, start, reading.position) : value, Expect.Separator);
}

/** @inline */
function takeTurn(reader: Value, text: FlatString, width: i32): Value {
  const reading: Reading = {
    characters: charactersOf(text),
    length: lengthOf(text),
    position: load32(reader, JsonReader.position),
    problem: ReadStatus.Unfinished,
    stack: load(reader, JsonReader.stack),
    height: load32(reader, JsonReader.height),
    open: load32(reader, JsonReader.open),
    expects: load32(reader, JsonReader.expects),
  };
  let outcome = NONE;
  while (reading.open !== 0 || reading.expects !== Expect.Separator) {
    const start = reading.position;
    if (reading.height === lengthOf(reading.stack)) reading.stack = growStack(reader);
    outcome = isSentinel(reading.stack) ? reading.stack : step(reading, width, reader, text);
    if (outcome === MISS) return finishReading(reader, reading.problem, smi(reading.position));
    if (isSentinel(outcome)) reading.position = start;
    charge(1 + (((reading.position - start) / CHARACTERS_PER_CHARGE) | 0));
    if (isSentinel(outcome) || load32(State.budget) <= 0) {
      store32(reader, JsonReader.position, reading.position);
      store32(reader, JsonReader.height, reading.height);
      store32(reader, JsonReader.open, reading.open);
      store32(reader, JsonReader.expects, reading.expects);
      return isSentinel(outcome) ? outcome : smi(ReadStatus.Unfinished);
    }
  }
  if (skipSpace(reading, width) !== END) return finishReading(reader, ReadStatus.TrailingText, smi(reading.position));
  return finishReading(reader, ReadStatus.Done, loadItem(reading.stack, 0));
}

function finishReading(reader: Value, status: i32, result: Value): Value {
  // For the last token, or the space after it, however long that was.
  charge(lengthOf(load(reader, JsonReader.text)) >> 4);
  store(reader, JsonReader.result, result);
  return smi(status);
}

function readLatin1(reader: Value, text: FlatString): Value {
  return takeTurn(reader, text, 0);
}

function readUtf16(reader: Value, text: FlatString): Value {
  return takeTurn(reader, text, 1);
}

/** Reads on until the budget runs out. Gives a ReadStatus, RETRY or EXCEPTION. */
export function readJson(reader: Value): Value {
  const text = flatten(load(reader, JsonReader.text));
  return widthOf(text) === 0 ? readLatin1(reader, text) : readUtf16(reader, text);
}
