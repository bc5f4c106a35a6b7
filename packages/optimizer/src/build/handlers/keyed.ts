/** Properties whose key is computed. */

import {
  Access,
  ElementFeedback,
  FIRST_TYPED_ARRAY_TYPE,
  LAST_TYPED_ARRAY_TYPE,
  MEGAMORPHIC,
  PropertySite,
  Type,
  type Value,
} from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { kernelFunction } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import { Kind, STRING, within } from "../../hir/types.ts";
import type { Builder, Case, Handlers } from "../builder.ts";
import { expectAbsentHoles, FAST_KINDS, hasElement, loadElement, storeElement, withinBounds } from "../elements.ts";
import { expectedShapes, hasNamed, loadNamed, storeNamed } from "../named.ts";
import { character, readUnit } from "../strings.ts";
import { bitOfTyped, fitToTyped, placeInView, TYPED_ITEMS, typedLength } from "../typed-arrays.ts";

const GET_KEYED = kernelFunction("getKeyed", "ttti>t");
const SET_KEYED = kernelFunction("setKeyed", "ttttib>t");
const DEFINE_KEYED = kernelFunction("defineKeyed", "tttti>t");
const TEST_IN = kernelFunction("testIn", "ttti>t", { type: Kind.Boolean });

const { Absent, Frozen, Grew, Widened, Other } = ElementFeedback;
const MAX_TYPED_KINDS = 4;

/** How one opcode deals with each kind of key and object. A way that is missing, or gives undefined, is `general`. */
interface Ways {
  named(name: Value, shapes: readonly Value[] | null): Node | null | undefined;
  fast(index: Node, kinds: number): Node | null;
  typed?(index: Node, type: number, mayBeAbsent: boolean): Node | null;
  string?(index: Node): Node | null;
  general(): Node;
}

/** The library's feedback is that of all its callers, so it counts only as far as it fits the object at hand. */
function kindsFor(b: Builder, object: Node, seen: number): number {
  const shapes = b.scope.isLibrary && b.doubt === 0 ? b.hintFor(object) : null;
  const types = new Set(shapes?.map((shape) => b.broker.typeOfShape(shape)));
  const [type] = types;
  if (types.size !== 1) return seen;
  if (type === Type.JSArray && seen & FAST_KINDS) return seen & (FAST_KINDS | Frozen | Absent | Grew | Widened);
  return TYPED_ITEMS.has(type) ? bitOfTyped(type) : seen;
}

/** Null if some kind has no way of its own. */
function casesByIndex(b: Builder, object: Node, index: () => Node, kinds: number, ways: Ways): Case[] | null {
  const cases: Case[] = [];
  for (let type: number = FIRST_TYPED_ARRAY_TYPE; type <= LAST_TYPED_ARRAY_TYPE; type++) {
    if ((kinds & bitOfTyped(type)) === 0) continue;
    if (!ways.typed || !TYPED_ITEMS.has(type) || cases.length === MAX_TYPED_KINDS) return null;
    const run = (): Node | null => ways.typed!(index(), type, (kinds & Absent) !== 0);
    cases.push({ test: () => b.hasInstanceType(object, type), run });
  }
  if (kinds & ElementFeedback.String) {
    if (!ways.string) return null;
    const guard = (): Node => b.checkType(object, STRING);
    cases.push({ test: () => b.is(object, STRING), guard, run: () => ways.string!(index()) });
  }
  if (kinds & (FAST_KINDS | Frozen)) {
    const needsHoles = (kinds & (Absent | Grew | Widened)) !== 0;
    const run = (): Node | null =>
      !needsHoles || expectAbsentHoles(b, object) ? ways.fast(index(), kinds) : ways.general();
    cases.push({ test: () => b.is(object, Kind.Receiver), guard: () => b.checkType(object, Kind.Receiver), run });
  }
  return cases.length > 0 ? cases : null;
}

function access(b: Builder, object: Node, key: Node, ways: Ways): Node | null {
  const name = b.feedback(PropertySite.key);
  const seen = b.feedback(PropertySite.elements);
  if (b.prunes(name === 0 && seen === 0)) return null;
  const isName = key.op === Op.Constant && key.type === Kind.Symbol;
  if (isName || (name !== 0 && name !== MEGAMORPHIC && seen === 0 && !b.failed("key"))) {
    if (!isName) b.check(b.same(key, b.constant(name)), "key");
    const result = ways.named(isName ? (key.value as Value) : name, expectedShapes(b, object, b.shapesSeen()));
    return result === undefined ? ways.general() : result;
  }
  const kinds = kindsFor(b, object, seen);
  b.variant = kinds;
  const cases = casesByIndex(b, object, () => b.int32(key), kinds, ways);
  if (cases === null) return ways.general();
  const isIndex = name === 0 || (b.scope.isLibrary && (key.op === Op.Phi || within(key.type, Kind.Smi)));
  const isAllSeen = isIndex && (kinds & Other) === 0 && b.doubt <= (b.scope.isLibrary ? 1 : 0) && !b.failed("slow");
  if (isAllSeen) return b.dispatch(cases);
  return b.doubt > 2 ? ways.general() : b.withoutGuards(() => b.dispatch(cases), ways.general);
}

function storeTyped(b: Builder, view: Node, index: Node, value: Node, type: number, mayBeAbsent: boolean): Node | null {
  const fitted = fitToTyped(b, type, value);
  const write = (): Node => b.store(TYPED_ITEMS.get(type)!, ...placeInView(b, view, index), fitted) && value;
  return withinBounds(b, index, typedLength(b, view), write, mayBeAbsent ? () => value : null);
}

export const KEYED = {
  GetKeyed(b) {
    const [object, key] = [b.register("object"), b.accumulator];
    return access(b, object, key, {
      named: (name, shapes) => loadNamed(b, object, name, shapes),
      fast: (index, kinds) => loadElement(b, object, index, kinds),
      typed(index, type, mayBeAbsent) {
        const read = (): Node => b.load(TYPED_ITEMS.get(type)!, ...placeInView(b, object, index));
        return withinBounds(b, index, typedLength(b, object), read, mayBeAbsent ? () => b.graph.undefined : null);
      },
      string: (index) => readUnit(b, object, index, (unit) => character(b, unit), null),
      general: () => b.attempt(GET_KEYED, object, key, ...b.slot()),
    });
  },
  SetKeyed(b) {
    const [object, key, value] = [b.register("object"), b.register("key"), b.accumulator];
    return access(b, object, key, {
      named: (name, shapes) => storeNamed(b, object, name, value, shapes, Access.Set),
      fast: (index, kinds) => storeElement(b, object, index, value, kinds),
      typed: (index, type, mayBeAbsent) => storeTyped(b, object, index, value, type, mayBeAbsent),
      general: () => b.operate(SET_KEYED, object, key, value, ...b.slot(), b.flag("strict")),
    });
  },
  DefineKeyed(b) {
    const [object, key, value] = [b.register("object"), b.register("key"), b.accumulator];
    return access(b, object, key, {
      named: (name, shapes) => storeNamed(b, object, name, value, shapes, Access.Define),
      fast: (index, kinds) => storeElement(b, object, index, value, kinds),
      general: () => b.operate(DEFINE_KEYED, object, key, value, ...b.slot()),
    });
  },
  TestIn(b) {
    const [key, object] = [b.register("left"), b.accumulator];
    return access(b, object, key, {
      named: (name, shapes) => hasNamed(b, object, name, shapes),
      fast: (index, kinds) => hasElement(b, object, index, kinds),
      general: () => b.attempt(TEST_IN, key, object, ...b.slot()),
    });
  },
} satisfies Handlers;
