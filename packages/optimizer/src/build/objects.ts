/** Allocates guest objects. */

import {
  DoubleArray,
  ElementFeedback,
  EMPTY_ARRAY,
  EMPTY_ELEMENTS,
  Feedback,
  FixedArray,
  JSObject,
  POINTER_BIAS,
  Realm,
  Shapes,
  type Value,
} from "@flatplane/layout";
import type { Node } from "../hir/graph.ts";
import { areaOfProperty, type Field, SHAPE, unusedField } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";
import { Kind, NUMBER, within } from "../hir/types.ts";
import type { Builder } from "./builder.ts";
import { fitToKind, itemOfKinds, shapesOfKinds } from "./elements.ts";
import { CAPACITY, ELEMENTS, FAST_LENGTH, PROPERTIES } from "./fields.ts";

/** `fields` are those that follow the ones that every object has. The rest of its room is left unused. */
export function allocateObject(
  b: Builder,
  shape: Value,
  fields: readonly Field[],
  values: readonly Node[],
  elements: Node = b.constant(EMPTY_ELEMENTS),
): Node {
  const all = [SHAPE, PROPERTIES, ELEMENTS, ...fields];
  const inputs = [b.constant(shape), b.constant(EMPTY_ARRAY), elements, ...values];
  const size = b.broker.settleSize(shape);
  for (let offset = JSObject.SIZE + 4 * fields.length; offset < size; offset += 4) {
    all.push(unusedField(offset + POINTER_BIAS, areaOfProperty(offset >> 2)));
    inputs.push(b.constant(Shapes.WordFiller));
  }
  return b.allocate("Object", b.broker.typeOfShape(shape), all, inputs);
}

/** Ties a new object, and any elements that were made for it, to the AllocationSite at `offset` in `holder`. */
export function atSite(object: Node | null, holder: number, offset: number): Node | null {
  for (const node of object === null ? [] : [object, object.inputs[2]]) {
    if (node?.op === Op.Allocate) node.detail = { ...node.allocation, site: { address: holder + offset, holder } };
  }
  return object;
}

export function atLiteralSite(b: Builder, object: Node | null): Node | null {
  return atSite(object, b.scope.view.feedback, Feedback.TAIL + 4 * (b.operand("slot") + 1));
}

/** `kind` is one of ElementFeedback's. Only tagged kinds take holes. */
export function allocateElements(b: Builder, kind: number, values: readonly Node[]): Node {
  const item = itemOfKinds(kind);
  const isDouble = kind === ElementFeedback.Double;
  const first = isDouble ? DoubleArray.TAIL : FixedArray.TAIL;
  const fields = values.map((_, index) => ({ ...item, offset: first + index * (isDouble ? 8 : 4) }));
  const fitted = values.map((value) => (value.type === Kind.Hole ? value : fitToKind(b, kind, value)));
  const [shape] = shapesOfKinds(kind);
  const inputs = [b.constant(shape), b.number(values.length), ...fitted];
  return b.allocate("Elements", b.broker.typeOfShape(shape), [SHAPE, CAPACITY, ...fields], inputs);
}

/** The widest of the kinds that were seen and of those that the values are known to need. */
function kindFor(seen: number, values: readonly Node[]): number {
  const { Smi, Double, Tagged } = ElementFeedback;
  if (seen & Tagged || values.some(({ type }) => (type & (NUMBER | Kind.Hole)) === 0)) return Tagged;
  if ((seen & Double) === 0) return Smi;
  return values.some(({ type }) => type === Kind.Hole) ? Tagged : Double;
}

/** `seen` is the site's feedback; zero if there is none. */
export function allocateArray(b: Builder, values: readonly Node[], seen: number): Node {
  const guess = values.every(({ type }) => within(type, Kind.Smi)) ? ElementFeedback.Smi : ElementFeedback.Tagged;
  const kind = kindFor(seen || guess, values);
  b.variant = kind;
  const elements = values.length === 0 ? undefined : allocateElements(b, kind, values);
  const shape = b.broker.load(b.broker.realm, Realm.arrayShape);
  const array = allocateObject(b, shape, [FAST_LENGTH], [b.number(values.length)], elements);
  if (values.every(({ type }) => type !== Kind.Hole)) b.lists.set(array, { length: FAST_LENGTH, values, kind });
  return array;
}
