/** Constants, registers, captured variables and globals. */

import { Register } from "@flatplane/bytecode";
import { Environment, HOLE, NULL, Realm, Shapes, Type, UNDEFINED, type Value } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { kernelFunction, SHAPE } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import { ANY, Kind, NULLISH, within } from "../../hir/types.ts";
import type { Builder, Handlers } from "../builder.ts";
import { BINDING, CELL_VALUE, PARENT, SLOT_COUNT, slotField } from "../fields.ts";

const MAX_INLINE_SLOTS = 40;

const CREATE_ENVIRONMENT = kernelFunction("createEnvironment", "tii>t", { type: Kind.Internal });
const CLONE_ENVIRONMENT = kernelFunction("cloneEnvironment", "t>t", { type: Kind.Internal });
const THROW_UNINITIALIZED = kernelFunction("throwUninitialized", "t>t");
const GET_GLOBAL = kernelFunction("getGlobal", "ttib>t");
const SET_GLOBAL = kernelFunction("setGlobal", "tttib>t");
const COERCE_THIS = kernelFunction("coerceThis", "t>t", { type: Kind.Receiver });

function environmentOf(b: Builder): Node {
  let environment = b.register("environment");
  for (let depth = b.operand("depth"); depth > 0; depth--) environment = b.load(PARENT, environment);
  return environment;
}

function loadSlot(b: Builder): Node {
  const environment = environmentOf(b);
  const index = b.operand("index");
  if (environment.op === Op.Constant && b.isKnownAs(environment, Type.Environment) && b.operand("immutable")) {
    const value = b.broker.load(environment.value as Value, Environment.TAIL, index);
    if (value !== UNDEFINED && value !== HOLE) return b.constant(value);
  }
  return b.load(slotField(index), environment);
}

function requireInitialized(b: Builder, value: Node): Node | null {
  if (!b.failed("hole")) return b.checkType(value, ANY & ~Kind.Hole, "hole");
  const raise = (): Node => b.operate(THROW_UNINITIALIZED, b.constantOperand("name"));
  return b.choose(b.is(value, Kind.Hole), raise, () => value);
}

function allocateEnvironment(b: Builder, parent: Node, slots: Node[]): Node {
  const fields = [SHAPE, SLOT_COUNT, PARENT, ...slots.map((_, index) => slotField(index))];
  const values = [b.constant(Shapes.Environment), b.number(slots.length), parent, ...slots];
  return b.allocate("Environment", Type.Environment, fields, values);
}

function cellOfGlobal(b: Builder): { cell: Node; constant: Value | null; writable: boolean } | null {
  const cell = b.broker.globalCell(b.poolConstant("name"));
  const state = cell === null ? null : b.broker.readCell(cell);
  return state && { ...state, cell: b.constant(cell!) };
}

function loadGlobal(b: Builder, orUndefined: boolean): Node | null {
  if (b.prunes(b.feedback() === 0)) return null;
  const global = cellOfGlobal(b);
  if (global === null) return b.operate(GET_GLOBAL, b.constantOperand("name"), ...b.slot(), b.boolean(orUndefined));
  return global.constant === null ? b.load(CELL_VALUE, global.cell) : b.constant(global.constant);
}

export const VARIABLES = {
  LdaUndefined: (b) => b.graph.undefined,
  LdaNull: (b) => b.constant(NULL),
  LdaTrue: (b) => b.boolean(true),
  LdaFalse: (b) => b.boolean(false),
  LdaHole: (b) => b.constant(HOLE),
  LdaSmi: (b) => b.number(b.operand("value")),
  LdaConstant: (b) => b.constantOperand("value"),
  Ldar: (b) => b.register("source"),
  Star: (b) => b.scope.set(b.operand("destination"), b.accumulator),
  Mov: (b) => b.scope.set(b.operand("destination"), b.register("source")),

  LdaSlot: loadSlot,
  LdaLexicalSlot: (b) => requireInitialized(b, loadSlot(b)),
  StaSlot: (b) => b.store(slotField(b.operand("index")), environmentOf(b), b.accumulator),
  CreateEnvironment(b) {
    const [parent, size, holes] = [b.register("parent"), b.operand("size"), b.operand("holes")];
    if (size > MAX_INLINE_SLOTS) return b.attempt(CREATE_ENVIRONMENT, parent, b.number(size), b.number(holes));
    const slots = Array.from({ length: size }, (_, index) => b.constant(index < holes ? HOLE : UNDEFINED));
    return allocateEnvironment(b, parent, slots);
  },
  CloneEnvironment(b) {
    const [original, size] = [b.register("environment"), b.operand("size")];
    if (size > MAX_INLINE_SLOTS) return b.attempt(CLONE_ENVIRONMENT, original);
    const slots = Array.from({ length: size }, (_, index) => b.load(slotField(index), original));
    return allocateEnvironment(b, b.load(PARENT, original), slots);
  },
  LdaCell: (b) => b.load(BINDING, b.accumulator),
  StaCell: (b) => b.store(BINDING, b.register("cell"), b.accumulator),
  ThrowIfHole: (b) => requireInitialized(b, b.accumulator),

  LdaGlobal: (b) => loadGlobal(b, false),
  LdaGlobalOrUndefined: (b) => loadGlobal(b, true),
  StaGlobal(b) {
    if (b.prunes(b.feedback() === 0)) return null;
    const global = cellOfGlobal(b);
    if (global?.writable) return b.store(CELL_VALUE, global.cell, b.accumulator);
    return b.operate(SET_GLOBAL, b.constantOperand("name"), b.accumulator, ...b.slot(), b.flag("strict"));
  },

  CoerceThis(b) {
    const receiver = b.accumulator;
    const globalThisValue = (): Node => b.constant(b.broker.load(b.broker.realm, Realm.globalThis));
    if (within(receiver.type, NULLISH)) return globalThisValue();
    const wasNullish = b.receiverWasNullish && receiver.op === Op.Parameter && receiver.value === Register.receiver;
    if (!wasNullish && !b.failed("type")) return b.checkType(receiver, Kind.Receiver);
    return b.select(
      [
        [() => b.is(receiver, Kind.Receiver), () => receiver],
        [() => b.is(receiver, NULLISH), globalThisValue],
      ],
      () => b.attempt(COERCE_THIS, receiver),
    );
  },
} satisfies Handlers;
