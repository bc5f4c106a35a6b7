import {
  AnyString,
  Dictionary,
  ENTRY_WORDS,
  FixedArray,
  ForwardString,
  FunctionInfo,
  HeapNumber,
  HOLE,
  JSObject,
  JSSymbol,
  LAST_FIXED_SHAPE,
  LAST_STRING_SHAPE,
  LAST_STRING_TYPE,
  Latin1String,
  Location,
  type MemoryView,
  Names,
  NULL,
  POINTER_BIAS,
  PropertyCell,
  RopeString,
  Shape,
  ShapeFlag,
  SliceString,
  SymbolFlag,
  Type,
  UNDEFINED,
  UniqueShape,
  type Value,
} from "@flatplane/layout";
import { readCharacters } from "@flatplane/objects";
import type { ShapeReport } from "./types.ts";

export const TYPE_NAMES = Object.keys(Type);

const MAX_TEXT_LENGTH = 1024;
/** How far up a prototype chain a constructor is looked for. */
const MAX_PROTOTYPES = 4;
/** A prototype is given its `constructor` early, and may be given a million other properties later. */
const MAX_ENTRIES_SEARCHED = 64;

/** Reads names and properties straight from memory. It calls no kernel function, so it is safe in the middle of one. */
export class HeapReader {
  constructor(readonly view: MemoryView) {}

  /** The start of a string of any kind. */
  text(string: Value): string {
    const { view } = this;
    let text = "";
    for (const pending = [string]; pending.length > 0 && text.length < MAX_TEXT_LENGTH; ) {
      const next = pending.pop()!;
      const kind = view.typeOf(next) & ~1;
      if (kind === Type.RopeLatin1) pending.push(view.load(next, RopeString.right), view.load(next, RopeString.left));
      else if (kind === Type.ForwardLatin1) pending.push(view.load(next, ForwardString.target));
      else text += this.flatText(next, Math.min(view.load32(next, AnyString.length), MAX_TEXT_LENGTH - text.length));
    }
    return text;
  }

  key(key: Value): string {
    const { view } = this;
    const type = view.typeOf(key);
    if (type === -1) return `${key >> 1}`;
    if (type === Type.HeapNumber) return `${view.loadF64(key, HeapNumber.value)}`;
    if (type !== Type.Symbol) return this.text(key);
    const description = view.load(key, JSSymbol.description);
    const text = description === UNDEFINED ? "" : this.text(description);
    return view.load32(key, JSSymbol.flags) & SymbolFlag.PrivateName ? text : `Symbol(${text})`;
  }

  nameOf(info: Value): string {
    return this.text(this.view.load(info, FunctionInfo.name));
  }

  /** The shapes that added each of a shape's properties, in order. */
  fieldsOf(shape: Value): Value[] {
    const { view } = this;
    const descriptors = view.load(shape, Shape.descriptors);
    const length = view.loadU16(shape, Shape.propertyCount);
    return Array.from({ length }, (_, index) => view.load(descriptors, FixedArray.TAIL, 2 * index + 1));
  }

  /** The key of each named property of a guest object, and the address of its value. */
  *propertiesOf(object: Value): Generator<[key: Value, slot: number]> {
    const { view } = this;
    const shape = view.shapeOf(object);
    const properties = view.load(object, JSObject.properties);
    if (view.loadU16(shape, Shape.flags) & ShapeFlag.Dictionary) yield* this.entriesOf(properties);
    for (const field of this.fieldsOf(shape)) {
      const location = view.loadU16(field, Shape.location);
      const holder = location & Location.OutOfLine ? properties : object;
      yield [view.load(field, Shape.key), holder + (location & Location.Offset) + POINTER_BIAS];
    }
  }

  *entriesOf(dictionary: Value): Generator<[key: Value, slot: number]> {
    const { view } = this;
    const first = dictionary + Dictionary.TAIL + 4 * view.load32(dictionary, Dictionary.capacity);
    for (let index = 0; index < view.load32(dictionary, Dictionary.used); index++) {
      const entry = first + 4 * ENTRY_WORDS * index;
      if (view.loadAt(entry) === HOLE) continue;
      const value = view.loadAt(entry + 4);
      const isInCell = (value & 3) === 3 && view.typeOf(value) === Type.PropertyCell;
      yield [view.loadAt(entry), isInCell ? value + PropertyCell.value : entry + 4];
    }
  }

  className(shape: Value): string {
    const { view } = this;
    if (shape <= LAST_STRING_SHAPE) return "string";
    const type = view.loadU8(shape, Shape.type);
    if (shape <= LAST_FIXED_SHAPE) return type === Type.HeapNumber ? "number" : TYPE_NAMES[type].toLowerCase();
    if (type === Type.JSGlobalObject) return "global";
    if (view.loadU16(shape, Shape.flags) & ShapeFlag.Prototype) {
      const own = this.constructorName(view.load(shape, UniqueShape.object));
      if (own) return `${own}.prototype`;
    }
    let prototype = view.load(shape, Shape.prototype);
    for (let depth = 0; prototype !== NULL && depth < MAX_PROTOTYPES; depth++) {
      const name = this.constructorName(prototype);
      if (name && (name !== "Object" || type === Type.JSObject)) return name;
      prototype = view.load(view.shapeOf(prototype), Shape.prototype);
    }
    return TYPE_NAMES[type].replace(/^JS/, "");
  }

  describeShape(shape: Value): ShapeReport {
    const { view } = this;
    const properties = this.fieldsOf(shape).map((field) => this.key(view.load(field, Shape.key)));
    return {
      id: shape,
      parent: properties.length > 0 ? view.load(shape, Shape.parent) : undefined,
      className: this.className(shape),
      properties,
      isDictionary: (view.loadU16(shape, Shape.flags) & ShapeFlag.Dictionary) !== 0,
    };
  }

  /** Several functions may come from one literal, and be given their names later. */
  functionName(callee: Value): string {
    const own = this.ownValue(callee, Names.name);
    return own !== undefined && this.view.typeOf(own) <= LAST_STRING_TYPE
      ? this.text(own)
      : this.nameOf(this.view.infoOfFunction(callee));
  }

  private constructorName(prototype: Value): string | undefined {
    const value = this.ownValue(prototype, Names.constructor);
    return value !== undefined && this.view.typeOf(value) === Type.JSFunction ? this.functionName(value) : undefined;
  }

  /** Only a heap object, among the first properties. */
  private ownValue(object: Value, name: Value): Value | undefined {
    let searched = 0;
    for (const [key, slot] of this.propertiesOf(object)) {
      if (searched++ === MAX_ENTRIES_SEARCHED) break;
      if (key === name && (this.view.loadAt(slot) & 3) === 3) return this.view.loadAt(slot);
    }
    return undefined;
  }

  private flatText(string: Value, length: number): string {
    const { view } = this;
    const width = view.typeOf(string) & 1;
    if ((view.typeOf(string) & ~1) !== Type.SliceLatin1)
      return readCharacters(view, string + Latin1String.TAIL, width, length);
    let parent = view.load(string, SliceString.parent);
    while ((view.typeOf(parent) & ~1) === Type.ForwardLatin1) parent = view.load(parent, ForwardString.target);
    const parentWidth = view.typeOf(parent) & 1;
    const start = parent + Latin1String.TAIL + (view.load32(string, SliceString.start) << parentWidth);
    return readCharacters(view, start, parentWidth, length);
  }
}
