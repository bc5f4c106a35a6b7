/** Properties whose name is in the bytecode, and `instanceof`. */

import { Access, Names, Symbols, Type, type Value } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { kernelFunction, SHAPE } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import { Kind } from "../../hir/types.ts";
import type { Builder, Handlers } from "../builder.ts";
import { SHAPE_PROTOTYPE } from "../fields.ts";
import { expectedShapes, loadNamed, storeNamed } from "../named.ts";

const GET_NAMED = kernelFunction("getNamed", "ttti>t");
const GET_FROM_SUPER = kernelFunction("getNamedFromSuper", "tttti>t");
const SET_NAMED = kernelFunction("setNamed", "ttttib>t");
const DEFINE_NAMED = kernelFunction("defineNamed", "tttti>t");
const TEST_INSTANCE_OF = kernelFunction("testInstanceOf", "ttti>t", { type: Kind.Boolean });

/** Prunes a site that has not run. Otherwise tries `specialized`, and then `general`. */
function access(
  b: Builder,
  object: Node,
  specialized: (shapes: readonly Value[] | null) => Node | null | undefined,
  general: () => Node,
): Node | null {
  const seen = b.shapesSeen();
  if (b.prunes(seen?.length === 0)) return null;
  const result = specialized(expectedShapes(b, object, seen));
  return result === undefined ? general() : result;
}

/** OrdinaryHasInstance, for functions whose `prototype` is a data property. */
function hasInstance(b: Builder, target: Node, value: Node, shapes: readonly Value[] | null): Node | null | undefined {
  const { broker } = b;
  const isOrdinary = (shape: Value): boolean =>
    broker.typeOfShape(shape) === Type.JSFunction &&
    broker.access(shape, Symbols.hasInstance, Access.InstanceOf)?.kind === "present" &&
    broker.access(shape, Names.prototype, Access.Get)?.kind !== "accessor";
  if (b.failed("prototype") || !shapes?.every(isOrdinary)) return;
  const prototype = loadNamed(b, target, Names.prototype, shapes);
  if (!prototype) return prototype;
  // The shape vouches for Symbol.hasInstance, even where it need not for `prototype`.
  if (prototype.op === Op.Constant) b.checkShapes(target, shapes);
  b.checkType(prototype, Kind.Receiver, "prototype");
  return b.guard(Op.InheritsFrom, [value, prototype], "prototype");
}

export const PROPERTIES = {
  GetNamed(b) {
    const object = b.register("object");
    return access(
      b,
      object,
      (shapes) => loadNamed(b, object, b.poolConstant("name"), shapes),
      () => b.attempt(GET_NAMED, object, b.constantOperand("name"), ...b.slot()),
    );
  },
  GetNamedFromSuper(b) {
    const [start, receiver] = [b.accumulator, b.register("receiver")];
    return access(
      b,
      start,
      (shapes) => loadNamed(b, start, b.poolConstant("name"), shapes, receiver),
      () => b.attempt(GET_FROM_SUPER, receiver, start, b.constantOperand("name"), ...b.slot()),
    );
  },
  SetNamed(b) {
    const [object, value] = [b.register("object"), b.accumulator];
    return access(
      b,
      object,
      (shapes) => storeNamed(b, object, b.poolConstant("name"), value, shapes, Access.Set),
      () => b.operate(SET_NAMED, object, b.constantOperand("name"), value, ...b.slot(), b.flag("strict")),
    );
  },
  DefineNamed(b) {
    const [object, value] = [b.register("object"), b.accumulator];
    return access(
      b,
      object,
      (shapes) => storeNamed(b, object, b.poolConstant("name"), value, shapes, Access.Define),
      () => b.operate(DEFINE_NAMED, object, b.constantOperand("name"), value, ...b.slot()),
    );
  },
  GetPrototype: (b) => b.load(SHAPE_PROTOTYPE, b.load(SHAPE, b.accumulator)),
  TestInstanceOf(b) {
    const [value, target] = [b.register("left"), b.accumulator];
    return access(
      b,
      target,
      (shapes) => hasInstance(b, target, value, shapes),
      () => b.operate(TEST_INSTANCE_OF, value, target, ...b.slot()),
    );
  },
} satisfies Handlers;
