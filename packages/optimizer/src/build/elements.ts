/** The fast elements of arrays and other objects. `kinds` is ElementFeedback. */

import { ElementFeedback, Protectors, ShapeFlag, Shapes, Type, type Value } from "@flatplane/layout";
import type { Node } from "../hir/graph.ts";
import { Area, type Field, kernelFunction, SHAPE } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";
import { ANY, Kind, NUMBER } from "../hir/types.ts";
import type { Reason } from "../history.ts";
import type { Builder, Case } from "./builder.ts";
import { CAPACITY, DOUBLE_ITEM, ELEMENTS, FAST_LENGTH, ITEM, SHAPE_FLAGS, SMI_ITEM } from "./fields.ts";
import type { Arm } from "./flow.ts";
import type { Path } from "./scope.ts";

const { Smi, Tagged, Double, Frozen, Absent, Grew, Widened } = ElementFeedback;

export const FAST_KINDS = Smi | Tagged | Double;
export const ELEMENT_AREAS = Area.ElementStores | Area.Elements | Area.DoubleElements | Area.ArrayLengths;

const EXTEND_ELEMENTS = kernelFunction("extendElements", "tit>t", { writes: ELEMENT_AREAS });

const SHAPES_OF_KINDS: readonly (readonly [kind: number, shape: Value])[] = [
  [Smi, Shapes.SmiElements],
  [Tagged, Shapes.FixedArray],
  [Double, Shapes.DoubleArray],
  [Frozen, Shapes.FrozenElements],
];

export const shapesOfKinds = (kinds: number): Value[] =>
  SHAPES_OF_KINDS.filter(([kind]) => kinds & kind).map(([, shape]) => shape);

export function itemOfKinds(kinds: number): Field {
  if (kinds === Double) return DOUBLE_ITEM;
  return kinds === Smi ? SMI_ITEM : ITEM;
}

/** Whether code may take a hole in this object to be an absent property, which it then checks. */
export function expectAbsentHoles(b: Builder, object: Node): boolean {
  if (b.failed("prototype") || !b.broker.rely(Protectors.noPrototypeElements)) return false;
  const isPlain = (shape: Value): boolean =>
    (b.broker.flagsOfShape(shape) & (ShapeFlag.HiddenElements | ShapeFlag.Unique)) === 0;
  const shapes = b.failed("shape") ? null : b.hintFor(object);
  if (shapes?.every(isPlain)) b.checkShapes(object, shapes);
  else {
    const flags = b.load(SHAPE_FLAGS, b.load(SHAPE, b.checkType(object, Kind.Receiver)));
    const hidden = b.add(Op.And, [flags, b.number(ShapeFlag.HiddenElements)]);
    b.check(b.add(Op.Equal, [hidden, b.number(0)]), "prototype");
  }
  return true;
}

/** Checks that a value is an array, unless it is expected to be something else. */
export function expectArray(b: Builder, value: Node): boolean {
  const shapes = b.hintFor(value);
  if (shapes === null) b.check(b.hasInstanceType(value, Type.JSArray), "type");
  else if (shapes.every((shape) => b.broker.typeOfShape(shape) === Type.JSArray)) b.checkShapes(value, shapes);
  else return false;
  return true;
}

function caseOfKinds(b: Builder, elements: Node, kinds: number, run: Arm): Case {
  const shapes = shapesOfKinds(kinds);
  return { test: () => b.hasShape(elements, shapes), guard: () => b.checkShapes(elements, shapes, "elements"), run };
}

/** Runs `read` for each way that the elements may be laid out. */
export function forLayouts(b: Builder, elements: Node, kinds: number, read: (item: Field) => Node | null): Node | null {
  const layouts = [kinds & (Smi | Tagged | Frozen), kinds & Double].filter((each) => each !== 0);
  return b.dispatch(layouts.map((each) => caseOfKinds(b, elements, each, () => read(itemOfKinds(each)))));
}

const isHole = (b: Builder, item: Field, value: Node): Node =>
  item === DOUBLE_ITEM ? b.add(Op.IsDoubleHole, [value]) : b.is(value, Kind.Hole);

/** An item that must not be a hole. */
export function present(b: Builder, item: Field, value: Node, reason: Reason = "hole"): Node {
  if (item === SMI_ITEM) return b.guard(Op.ToInt32, [value], reason, Kind.Smi, null, Kind.Smi);
  if (item === ITEM) return b.checkType(value, ANY & ~Kind.Hole, reason);
  b.check(b.not(isHole(b, item, value)), reason);
  return value;
}

export function presentOrUndefined(b: Builder, item: Field, value: Node): Node | null {
  const absent = (): Node => b.graph.undefined;
  return b.choose(isHole(b, item, value), absent, () => (item === SMI_ITEM ? present(b, item, value) : value));
}

/** Runs `inside` for an index below the length. Any other fails, unless there is an `outside` and it is not negative. */
export function withinBounds(b: Builder, index: Node, length: Node, inside: Arm, outside: Arm | null): Node | null {
  if (outside === null) {
    b.guard(Op.CheckBounds, [index, length], "bounds");
    return inside();
  }
  return b.choose(b.add(Op.Below, [index, length]), inside, () => {
    b.check(b.add(Op.LessOrEqual, [b.number(0), index]), "bounds");
    return outside();
  });
}

/** Holes must be absent, if `kinds` has met any. */
export function loadElement(b: Builder, object: Node, index: Node, kinds: number): Node | null {
  const elements = b.load(ELEMENTS, object);
  const mayBeAbsent = (kinds & Absent) !== 0;
  return forLayouts(b, elements, kinds, (item) => {
    const read = (): Node | null =>
      (mayBeAbsent ? presentOrUndefined : present)(b, item, b.load(item, elements, index));
    return withinBounds(b, index, b.load(CAPACITY, elements), read, mayBeAbsent ? () => b.graph.undefined : null);
  });
}

/** Holes must be absent, if `kinds` has met any. */
export function hasElement(b: Builder, object: Node, index: Node, kinds: number): Node | null {
  if ((kinds & Absent) === 0) return loadElement(b, object, index, kinds) && b.boolean(true);
  const elements = b.load(ELEMENTS, object);
  return forLayouts(b, elements, kinds, (item) => {
    const test = (): Node => b.not(isHole(b, item, b.load(item, elements, index)));
    return withinBounds(b, index, b.load(CAPACITY, elements), test, () => b.boolean(false));
  });
}

/** The value as elements of one kind hold it. */
export function fitToKind(b: Builder, kind: number, value: Node): Node {
  if (kind === Smi) return b.exactly(value, Kind.Smi);
  return kind === Double ? b.add(Op.Quiet, [b.float64(value)]) : value;
}

/** The kinds that could hold the value, widest first. */
function kindsToStore(kinds: number, { type }: Node): number[] {
  const fitting = [Tagged, type & NUMBER ? Double : 0, type & Kind.Smi ? Smi : 0].filter((kind) => kinds & kind);
  return fitting.length > 0 ? fitting : [Tagged];
}

function overwrite(b: Builder, object: Node, index: Node, value: Node, kinds: number): Node | null {
  const elements = b.load(ELEMENTS, object);
  const write = (layout: number, kind: number): Case =>
    caseOfKinds(b, elements, layout, () => {
      const item = itemOfKinds(kind);
      const fitted = fitToKind(b, kind, value);
      b.guard(Op.CheckBounds, [index, b.load(CAPACITY, elements)], "bounds");
      b.check(b.not(isHole(b, item, b.load(item, elements, index))), "hole");
      b.store(item, elements, index, fitted);
      return value;
    });
  if (value.type === Kind.Smi && (kinds & FAST_KINDS) === (Smi | Tagged)) {
    return b.dispatch([write(Smi | Tagged, Tagged)]);
  }
  return b.dispatch(kindsToStore(kinds, value).map((kind) => write(kind, kind)));
}

/**
 * Stores where there is room and the kind fits, and then runs `stored`. Otherwise the kernel grows or widens the
 * elements. Holes must be absent.
 */
export function storeOrExtend(
  b: Builder,
  object: Node,
  index: Node,
  value: Node,
  kinds: number,
  stored: () => void,
): Node | null {
  const elements = b.load(ELEMENTS, object);
  const slow: Path[] = [];
  const write = (kind: number, accepted: number): readonly [() => Node, Arm] => [
    () => b.hasShape(elements, shapesOfKinds(kind)),
    () => {
      if (!b.goOnIf(b.add(Op.Below, [index, b.load(CAPACITY, elements)]), slow)) return null;
      if (!b.goOnIf(b.is(value, accepted), slow)) return null;
      b.store(itemOfKinds(kind), elements, index, fitToKind(b, kind, value));
      stored();
      return value;
    },
  ];
  const accepted = { [Smi]: Kind.Smi, [Double]: NUMBER, [Tagged]: ANY } as Record<number, number>;
  const arms = kindsToStore(kinds, value).map((kind) => write(kind, accepted[kind]));
  const fast = (): Node | null => b.select(arms, () => (b.goOnIf(b.boolean(false), slow) ? value : null));
  return b.withFallback(slow, fast, () => b.tryKernel(EXTEND_ELEMENTS, object, index, value) && value);
}

/** Holes must be absent, if `kinds` has met any. */
export function storeElement(b: Builder, object: Node, index: Node, value: Node, kinds: number): Node | null {
  if ((kinds & (Absent | Grew | Widened)) === 0) return overwrite(b, object, index, value, kinds);
  const lengthen = (): Node =>
    b.store(FAST_LENGTH, object, b.add(Op.Max, [b.load(FAST_LENGTH, object), b.smallSum(index, 1)])) && value;
  return storeOrExtend(b, object, index, value, kinds, () =>
    b.choose(b.hasInstanceType(object, Type.JSArray), lengthen, () => value),
  );
}
