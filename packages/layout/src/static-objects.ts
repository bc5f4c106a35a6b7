import { POINTER_BIAS } from "./define.ts";
import { Frame } from "./frames.ts";
import { DESCRIPTIONS, FIXED_TYPE_NAMES } from "./instance-types.ts";
import { Feedback } from "./layouts/functions.ts";
import { HeapNumber, JSSymbol, Latin1String, Oddball } from "./layouts/primitives.ts";
import { Assumption, Shape } from "./layouts/shapes.ts";
import { WELL_KNOWN_SYMBOLS } from "./names.ts";
import * as at from "./static-memory.ts";
import type { Value } from "./values.ts";

/** Writes the objects that have fixed addresses into a zeroed memory: the first step of making a heap from nothing. */
export function writeStaticObjects(buffer: ArrayBufferLike): void {
  const view = new DataView(buffer);
  const { Names, Shapes } = at;
  const word = (address: number, value: number): void => view.setInt32(address, value, true);

  function begin(object: Value, shape: Value): void {
    word(object + POINTER_BIAS, shape);
  }

  function writeString(string: Value, text: string): void {
    begin(string, Shapes.InternedLatin1);
    word(string + Latin1String.length, text.length);
    for (let index = 0; index < text.length; index++) {
      view.setUint8(string + Latin1String.TAIL + index, text.charCodeAt(index));
    }
  }

  for (let root = at.ROOTS_START; root < at.ROOTS_END; root += 4) word(root, at.UNDEFINED);
  for (const [type, { size }] of DESCRIPTIONS.entries()) view.setUint16(at.TYPE_SIZES + 2 * type, size, true);

  for (const [type, name] of FIXED_TYPE_NAMES.entries()) {
    const shape = Shapes[name];
    begin(shape, Shapes.Shape);
    view.setUint8(shape + Shape.type, type);
    view.setUint8(shape + Shape.tailItemBytes, DESCRIPTIONS[type].tailItemBytes);
    view.setUint16(shape + Shape.firstValue, DESCRIPTIONS[type].firstValue, true);
    view.setUint16(shape + Shape.instanceSize, DESCRIPTIONS[type].size, true);
    word(shape + Shape.prototype, at.NULL);
  }

  for (const [oddball, shape, number, text] of [
    [at.UNDEFINED, Shapes.Undefined, Number.NaN, Names.undefined],
    [at.NULL, Shapes.Null, 0, Names.null],
    [at.FALSE, Shapes.Boolean, 0, Names.false],
    [at.TRUE, Shapes.Boolean, 1, Names.true],
    [at.HOLE, Shapes.Hole, Number.NaN, Names.undefined],
  ] as const) {
    begin(oddball, shape);
    view.setFloat64(oddball + Oddball.number, number, true);
    word(oddball + Oddball.text, text);
  }

  begin(at.NAN, Shapes.HeapNumber);
  view.setFloat64(at.NAN + HeapNumber.value, Number.NaN, true);
  begin(at.EMPTY_ARRAY, Shapes.FixedArray);
  begin(at.EMPTY_ELEMENTS, Shapes.SmiElements);
  begin(at.EMPTY_BYTES, Shapes.ByteArray);
  begin(at.BOTTOM_UNIT, Shapes.Feedback);
  word(at.BOTTOM_UNIT + Feedback.frameBytes, Frame.registers);
  begin(at.WAITING_UNIT, Shapes.Feedback);
  word(at.WAITING_UNIT + Feedback.frameBytes, Frame.arguments);
  word(at.WAITING_UNIT + Feedback.keepsArguments, 1);

  for (const protector of Object.values(at.Protectors)) {
    begin(protector, Shapes.Assumption);
    word(protector + Assumption.holds, 1);
    word(protector + Assumption.dependents, at.UNDEFINED);
  }

  for (const [index, name] of WELL_KNOWN_SYMBOLS.entries()) {
    const symbol = at.Symbols[name];
    begin(symbol, Shapes.Symbol);
    word(symbol + JSSymbol.hash, (Math.imul(index + 1, 0x9e3779b1) >>> 2) | 1);
    word(symbol + JSSymbol.description, Names[`Symbol.${name}`]);
  }

  for (let code = 0; code < 256; code++) {
    writeString((at.CHARACTER_STRINGS + code * at.CHARACTER_STRING_BYTES) as Value, String.fromCharCode(code));
  }
  for (const [text, string] of Object.entries(Names)) writeString(string, text);
}
