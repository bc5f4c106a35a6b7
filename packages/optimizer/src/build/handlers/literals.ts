/** Closures, literals and `arguments`. */

import { Register } from "@flatplane/bytecode";
import type { FieldAccess } from "@flatplane/interpreter";
import { Accessor, ElementFeedback, Frame, HOLE, Library, Realm, Shapes, Type, type Value } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { field, kernelFunction, SHAPE } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import { Kind } from "../../hir/types.ts";
import type { Builder, Handlers } from "../builder.ts";
import { ENVIRONMENT, EXECUTABLE, FUNCTION_PROTOTYPE, INSTANCE_SHAPE } from "../fields.ts";
import { fieldOf, fitTo } from "../named.ts";
import { allocateArray, allocateElements, allocateObject, atLiteralSite } from "../objects.ts";

const MAX_INLINE_CONSTANTS = 12;

const OBJECT = { type: Kind.Receiver };
const CREATE_CONSTANT_ARRAY = kernelFunction("createConstantArray", "tti>t", OBJECT);
const CREATE_ARGUMENTS = kernelFunction("createArgumentsOf", "ib>t", OBJECT);
const CREATE_REST = kernelFunction("createRestOf", "ii>t", OBJECT);
const CREATE_CLOSURE = kernelFunction("createClosureAt", "ttti>t", OBJECT);
const SITE_CELL = kernelFunction("siteCell", "ti>t", { type: Kind.Internal });

const ARGUMENT_COUNT = field("argumentCount", Frame.argumentCount, 0, "count");
const ACCESSOR_FIELDS = [SHAPE, field("getter", Accessor.getter, 0), field("setter", Accessor.setter, 0)];
const CLOSURE_FIELDS = [EXECUTABLE, ENVIRONMENT, FUNCTION_PROTOTYPE, INSTANCE_SHAPE];

/** An object whose properties are all in-object. Null if the shape has never been filled in. */
function allocateFilled(b: Builder, shape: Value, values: readonly Node[], elements?: Node): Node | null {
  const accesses = shape === 0 ? [null] : b.broker.fieldsOf(shape);
  if (accesses.includes(null)) return b.deoptimize("unreached");
  const fields = accesses.map((access, index) => fieldOf(access as FieldAccess, `field${index}`));
  const fitted = accesses.map((access, index) => fitTo(b, access as FieldAccess, values[index]));
  const object = allocateObject(b, shape, fields, fitted, elements);
  if (elements !== undefined) {
    const items = elements.inputs.slice(2);
    b.lists.set(object, { length: fields[0], values: items, kind: ElementFeedback.Tagged });
  }
  return object;
}

function allocateArguments(b: Builder, passed: readonly Node[], isStrict: boolean): Node | null {
  const { broker } = b;
  const fromLibrary = (slot: number): Node => b.constant(broker.libraryConstant(slot)!);
  let callee = b.scope.get(Register.callee);
  if (isStrict) {
    const thrower = fromLibrary(Library.ThrowTypeErrorIntrinsic);
    callee = b.allocate("Accessor", Type.Accessor, ACCESSOR_FIELDS, [b.constant(Shapes.Accessor), thrower, thrower]);
  }
  const shape = broker.load(broker.realm, isStrict ? Realm.strictArgumentsShape : Realm.sloppyArgumentsShape);
  const values = [b.number(passed.length), callee, fromLibrary(Library.ArrayPrototypeValues)];
  return allocateFilled(b, shape, values, allocateElements(b, ElementFeedback.Tagged, passed));
}

export const LITERALS = {
  CreateClosure(b) {
    const [executable, environment] = [b.feedback(), b.register("environment")];
    if (b.prunes(executable === 0)) return null;
    if (executable === 0) return b.kernel(CREATE_CLOSURE, b.constantOperand("code"), environment, ...b.slot());
    const values = [b.constant(executable), environment, b.constant(HOLE), b.graph.undefined];
    return allocateObject(b, b.broker.shapeOfClosures(executable), CLOSURE_FIELDS, values);
  },
  CreateObject: (b) => atLiteralSite(b, allocateFilled(b, b.feedback(), b.registerList())),
  CreateArray: (b) =>
    b.prunes(b.feedback() === 0) ? null : atLiteralSite(b, allocateArray(b, b.registerList(), b.feedback())),
  CreateConstantArray(b) {
    if (b.prunes(b.feedback() === 0)) return null;
    const items = b.broker.items(b.poolConstant("elements"), MAX_INLINE_CONSTANTS + 1);
    if (items.length > MAX_INLINE_CONSTANTS) {
      return b.attempt(CREATE_CONSTANT_ARRAY, b.constantOperand("elements"), ...b.slot());
    }
    const values = items.map((item) => b.constant(item));
    return atLiteralSite(b, allocateArray(b, values, b.feedback()));
  },
  CreateArguments(b) {
    const { passed } = b.scope;
    if (passed !== null) return allocateArguments(b, passed, b.operand("strict") !== 0);
    return b.attempt(CREATE_ARGUMENTS, b.add(Op.Frame), b.flag("strict"));
  },
  CreateRest(b) {
    const { passed } = b.scope;
    if (passed !== null) return allocateArray(b, passed.slice(b.operand("first")), 0);
    return b.attempt(CREATE_REST, b.add(Op.Frame), b.number(b.operand("first")));
  },
  LdaArgumentCount(b) {
    const { passed } = b.scope;
    return passed === null ? b.load(ARGUMENT_COUNT, b.add(Op.AsValue, [b.add(Op.Frame)])) : b.number(passed.length);
  },
  LdaSiteCell(b) {
    if (b.prunes(b.feedback() === 0)) return null;
    return b.feedback() === 0 ? b.kernel(SITE_CELL, ...b.slot()) : b.constant(b.feedback());
  },
} satisfies Handlers;
