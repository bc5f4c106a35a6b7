/** Constant folding and algebra on one node. The builder and value numbering both apply it. */

import { FALSE, NULL, TRUE } from "@flatplane/layout";
import { type Graph, isConstant, type Node } from "./graph.ts";
import { Area, type Field, fieldIndex, STORAGE } from "./memory.ts";
import { byOp, Op, type Operation } from "./ops.ts";
import { INT32, Kind, NULLISH, NUMBER, ODDBALL, STRING, typeOfInstance, typeOfNumber, within } from "./types.ts";

/** Gives a node with the same value, or null. For a guard that cannot fail and has no value, any node will do. */
type Fold = (node: Node, graph: Graph) => Node | null;

const isNumber = (node: Node): boolean => node.op === Op.Number;

function arithmetic(compute: (left: number, right: number) => number, otherwise?: Fold): Fold {
  return (node, graph) => {
    const left = node.inputs[0];
    const right = node.inputs[1] ?? left;
    if (!isNumber(left) || !isNumber(right)) return otherwise ? otherwise(node, graph) : null;
    const result = compute(left.value, right.value);
    return node.state === null || within(typeOfNumber(result), node.value) ? graph.number(result) : null;
  };
}

function comparison(compute: (left: number, right: number) => boolean, otherwise?: Fold): Fold {
  return (node, graph) => {
    const [left, right] = node.inputs;
    if (isNumber(left) && isNumber(right)) return graph.boolean(compute(left.value, right.value));
    return otherwise ? otherwise(node, graph) : null;
  };
}

/** Rounding leaves an integer as it is. */
const ofInteger: Fold = ({ inputs }) => (within(inputs[0].type, INT32) ? inputs[0] : null);

/** Turns an operation on doubles into its twin, once both inputs are known to be integers. */
function inIntegers(op: Operation): Fold {
  return (node) => {
    if (within(node.inputs[0].type | node.inputs[1].type, INT32)) {
      Object.assign(node, { op, representation: op.result, type: op.type });
    }
    return null;
  };
}

/** Whether a value of one type is of another: null if that depends on the value. */
function decide(graph: Graph, type: number, wanted: number): Node | null {
  if ((type & wanted) === 0) return graph.boolean(false);
  return within(type, wanted) ? graph.boolean(true) : null;
}

function oddballNumber({ value }: Node): number {
  if (value === TRUE) return 1;
  return value === FALSE || value === NULL ? 0 : Number.NaN;
}

/** An item at a constant index is a field. */
function fixIndex(node: Node, inputCount: number): null {
  const index = node.inputs[1];
  if (node.inputs.length !== inputCount || !isNumber(index) || index.value < 0 || index.value > 0xffff) return null;
  const { field } = node;
  node.detail = { ...field, offset: field.offset + (index.value << STORAGE[field.storage].shift) } satisfies Field;
  node.inputs.splice(1, 1);
  return null;
}

/** The type of any pointer that may equal one of this type: strings change kind in place. */
const widen = (type: number): number => (type & STRING ? type | STRING : type);

/** Whether no other such node can be the same word. The collector may put its interned twin in a string's place. */
const isDistinct = (node: Node): boolean =>
  node.op === Op.Allocate || (isConstant(node) && (node.type & Kind.OtherString) === 0);

const QUIETING = new Set([Op.FloatAdd, Op.FloatSubtract, Op.FloatMultiply, Op.FloatDivide, Op.FloatSqrt, Op.Quiet]);

const FOLDS = byOp<Fold>({
  ToInt32: ({ inputs, value }) => (within(inputs[0].type, value) ? inputs[0] : null),
  ToFloat64({ inputs, value }, graph) {
    const input = inputs[0];
    if (within(input.type, NUMBER)) return input;
    return isConstant(input) && within(input.type, value & ODDBALL) ? graph.number(oddballNumber(input)) : null;
  },
  Truncate({ inputs }, graph) {
    if (isNumber(inputs[0])) return graph.number(inputs[0].value | 0);
    return within(inputs[0].type, INT32) ? inputs[0] : null;
  },
  Truthy({ inputs }, graph) {
    const input = inputs[0];
    if (isNumber(input)) return graph.boolean(Boolean(input.value));
    if (input.type === Kind.Boolean) return input;
    if (within(input.type, NULLISH)) return graph.boolean(false);
    return within(input.type, Kind.Receiver | Kind.Symbol) ? graph.boolean(true) : null;
  },

  CheckedAdd: arithmetic((a, b) => a + b),
  CheckedSubtract: arithmetic((a, b) => a - b),
  CheckedMultiply: arithmetic((a, b) => a * b),
  CheckedDivide: arithmetic((a, b) => a / b),
  CheckedRemainder: arithmetic((a, b) => a % b),
  Add: arithmetic((a, b) => (a + b) | 0),
  Subtract: arithmetic((a, b) => (a - b) | 0),
  Multiply: arithmetic(Math.imul),
  And: arithmetic((a, b) => a & b),
  Or: arithmetic(
    (a, b) => a | b,
    ({ inputs }, graph) => (inputs[1] === graph.number(0) && within(inputs[0].type, INT32) ? inputs[0] : null),
  ),
  Xor: arithmetic((a, b) => a ^ b),
  ShiftLeft: arithmetic((a, b) => a << b),
  ShiftRight: arithmetic((a, b) => a >> b),
  ShiftRightUnsigned: arithmetic((a, b) => a >>> b),
  Min: arithmetic(Math.min),
  Max: arithmetic(Math.max),
  Equal: comparison((a, b) => a === b),
  Less: comparison((a, b) => a < b),
  LessOrEqual: comparison((a, b) => a <= b),
  Below: comparison((a, b) => a >>> 0 < b >>> 0),
  Not({ inputs }, graph) {
    if (inputs[0].op === Op.Constant) return graph.boolean(inputs[0].value !== TRUE);
    return inputs[0].op === Op.Not ? inputs[0].inputs[0] : null;
  },

  FloatAdd: arithmetic((a, b) => a + b),
  FloatSubtract: arithmetic((a, b) => a - b),
  FloatMultiply: arithmetic((a, b) => a * b),
  FloatDivide: arithmetic((a, b) => a / b),
  FloatNegate: arithmetic((a) => -a),
  FloatAbs: arithmetic(Math.abs),
  FloatSqrt: arithmetic(Math.sqrt),
  FloatFloor: arithmetic(Math.floor, ofInteger),
  FloatCeil: arithmetic(Math.ceil, ofInteger),
  FloatTrunc: arithmetic(Math.trunc, ofInteger),
  FloatRound: arithmetic(Math.round, ofInteger),
  FloatMin: inIntegers(Op.Min),
  FloatMax: inIntegers(Op.Max),
  Quiet({ inputs }) {
    const input = inputs[0];
    if (isNumber(input)) return Number.isNaN(input.value) ? null : input;
    const fromArray = input.op === Op.Load && input.field.area === Area.DoubleElements;
    return fromArray || within(input.type, INT32) || QUIETING.has(input.op) ? input : null;
  },
  FloatEqual: comparison((a, b) => a === b, inIntegers(Op.Equal)),
  FloatLess: comparison((a, b) => a < b, inIntegers(Op.Less)),
  FloatLessOrEqual: comparison((a, b) => a <= b, inIntegers(Op.LessOrEqual)),
  IsDoubleHole({ inputs }, graph) {
    const input = inputs[0];
    const computed = isNumber(input) || within(input.type, INT32) || QUIETING.has(input.op);
    return computed ? graph.boolean(false) : null;
  },

  Same({ inputs }, graph) {
    const left = inputs[0];
    const right = inputs[1];
    if (left === right) return graph.boolean(true);
    if ((widen(left.type) & right.type) === 0) return graph.boolean(false);
    if (isDistinct(left) && isDistinct(right)) return graph.boolean(false);
    return left.type === Kind.Boolean && right === graph.boolean(true) ? left : null;
  },
  IsType: ({ inputs, value }, graph) => decide(graph, inputs[0].type, value),
  HasInstanceType({ inputs, value }, graph) {
    const first = value & 0xff;
    const last = value >> 8;
    const input = inputs[0];
    const known = input.op === Op.Allocate ? input.allocation.instanceType : undefined;
    if (known !== undefined) return graph.boolean(known >= first && known <= last);
    let possible = 0;
    for (let type = first; type <= last; type++) possible |= typeOfInstance(type);
    return (widen(input.type) & possible) === 0 ? graph.boolean(false) : null;
  },
  HasShapeFlag: ({ inputs }, graph) => ((inputs[0].type & Kind.Receiver) === 0 ? graph.boolean(false) : null),

  Check: ({ inputs }, graph) => (inputs[0] === graph.boolean(true) ? inputs[0] : null),
  CheckType: ({ inputs, value }) => (within(inputs[0].type, value) ? inputs[0] : null),
  CheckBounds: ({ inputs }) =>
    isNumber(inputs[0]) && isNumber(inputs[1]) && inputs[0].value >>> 0 < inputs[1].value ? inputs[0] : null,

  Load(node) {
    const object = node.inputs[0];
    if (object.op !== Op.Allocate || node.field.area !== 0 || node.inputs.length > 1) return fixIndex(node, 2);
    return object.inputs[fieldIndex(object.allocation, node.field)] ?? null;
  },
  Store: (node) => fixIndex(node, 3),
});

export function fold(node: Node, graph: Graph): Node | null {
  const rule = FOLDS[node.op.id];
  return rule === undefined ? null : rule(node, graph);
}
