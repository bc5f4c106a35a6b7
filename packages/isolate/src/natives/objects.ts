/** The `%` functions that show how a value is held, and those that act on the heap. */

import { FixedArray, JSObject, Shape, ShapeFlag, Shapes, Type, type Value } from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { formatShape } from "../inspection/format.ts";
import { HeapReader } from "../inspection/heap-reader.ts";
import { type Native, type Natives, truth } from "./native.ts";

const isObject = ({ view }: Engine, value: Value): boolean => view.typeOf(value) > Type.JSProxy;

const hasElements =
  (...shapes: Value[]): Native =>
  ({ engine }, value) =>
    truth(isObject(engine, value) && shapes.includes(engine.view.shapeOf(engine.view.load(value, JSObject.elements))));

const hasType =
  (first: number, last = first): Native =>
  ({ engine: { view } }, value) =>
    truth(view.typeOf(value) >= first && view.typeOf(value) <= last);

/** Zero for a small integer. */
const shapeOf = ({ view }: Engine, value: Value): number => (view.typeOf(value) < 0 ? 0 : view.shapeOf(value));

function describe(engine: Engine, value: Value): string {
  const { view, values } = engine;
  const type = view.typeOf(value);
  if (type < 0) return `Smi ${value >> 1}`;
  const nameOf = (object: Value): string => Object.keys(Type)[view.typeOf(object)];
  const heading = `${nameOf(value)} at 0x${value.toString(16)}`;
  if (type < Type.Symbol) return `${heading}: ${JSON.stringify(values.readString(value))}`;
  if (type === Type.Symbol || type === Type.JSProxy) return heading;
  if (type < Type.JSProxy) return `${heading}: ${values.read(value)}`;
  const elements = view.load(value, JSObject.elements);
  const shape = view.shapeOf(value);
  return [
    heading,
    ` - shape: 0x${shape.toString(16)} ${formatShape(new HeapReader(view).describeShape(shape))}`,
    ` - elements: ${nameOf(elements)}[${view.load32(elements, FixedArray.length)}]`,
  ].join("\n");
}

export const OBJECTS: Natives = {
  IsSmi: hasType(-1),
  IsArray: hasType(Type.JSArray),
  IsJSProxy: hasType(Type.JSProxy),
  IsInternalizedString: hasType(Type.InternedLatin1, Type.InternedUtf16),
  HaveSameMap: ({ engine }, one, other) => truth(shapeOf(engine, one) === shapeOf(engine, other)),
  HasFastProperties({ engine }, value) {
    const { view } = engine;
    return truth(
      isObject(engine, value) && (view.loadU16(view.shapeOf(value), Shape.flags) & ShapeFlag.Dictionary) === 0,
    );
  },
  HasSmiElements: hasElements(Shapes.SmiElements),
  HasDoubleElements: hasElements(Shapes.DoubleArray),
  HasObjectElements: hasElements(Shapes.FixedArray),
  HasSmiOrObjectElements: hasElements(Shapes.SmiElements, Shapes.FixedArray),
  HasFastElements: hasElements(Shapes.SmiElements, Shapes.DoubleArray, Shapes.FixedArray),
  HasDictionaryElements: hasElements(Shapes.IndexDictionary),
  HasSloppyArgumentsElements: hasElements(Shapes.AliasedElements),
  FlattenString({ engine }, value) {
    const type = engine.view.typeOf(value);
    if (type < 0 || type >= Type.Symbol) throw new TypeError("The argument must be a string");
    return engine.withValue(value, engine.kernel.flatten);
  },
  ArrayBufferDetach: (boundary, buffer) => boundary.perform("detachBuffer", buffer),
  CollectGarbage: ({ engine }) => engine.heap.collect("testing"),
  HeapObjectVerify({ engine }) {
    engine.heap.verify();
    return truth(true);
  },
  DebugPrint({ engine }, value) {
    engine.print(`DebugPrint: ${describe(engine, value)}`);
    return value;
  },
};
