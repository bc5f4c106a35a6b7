/** Builds operators over well-typed operands, folding constants as JavaScript would compute them. */
import { Instr } from "@flatplane/wasm";
import { constant, integer, isPure, type Node, numberConstant, op, sequence, type Type, truth } from "./nodes.ts";

type Fold<Result> = (left: number, right: number) => Result;

const ARITHMETIC = {
  "+": { i32: Instr.i32Add, f64: Instr.f64Add, fold: (a, b) => a + b },
  "-": { i32: Instr.i32Sub, f64: Instr.f64Sub, fold: (a, b) => a - b },
  "*": { i32: Instr.i32Mul, f64: Instr.f64Mul, fold: (a, b) => a * b },
} satisfies Record<string, { i32: number; f64: number; fold: Fold<number> }>;

const BITWISE = {
  "&": { i32: Instr.i32And, identity: -1, fold: (a, b) => a & b },
  "|": { i32: Instr.i32Or, identity: 0, fold: (a, b) => a | b },
  "^": { i32: Instr.i32Xor, identity: 0, fold: (a, b) => a ^ b },
  "<<": { i32: Instr.i32Shl, identity: 0, fold: (a, b) => a << b },
  ">>": { i32: Instr.i32ShrS, identity: 0, fold: (a, b) => a >> b },
  ">>>": { i32: Instr.i32ShrU, identity: 0, fold: (a, b) => a >>> b },
} satisfies Record<string, { i32: number; identity: number; fold: Fold<number> }>;

const COMPARISONS = {
  "===": { i32: Instr.i32Eq, u32: Instr.i32Eq, f64: Instr.f64Eq, fold: (a, b) => a === b },
  "!==": { i32: Instr.i32Ne, u32: Instr.i32Ne, f64: Instr.f64Ne, fold: (a, b) => a !== b },
  "<": { i32: Instr.i32LtS, u32: Instr.i32LtU, f64: Instr.f64Lt, fold: (a, b) => a < b },
  ">=": { i32: Instr.i32GeS, u32: Instr.i32GeU, f64: Instr.f64Ge, fold: (a, b) => a >= b },
  ">": { i32: Instr.i32GtS, u32: Instr.i32GtU, f64: Instr.f64Gt, fold: (a, b) => a > b },
  "<=": { i32: Instr.i32LeS, u32: Instr.i32LeU, f64: Instr.f64Le, fold: (a, b) => a <= b },
} satisfies Record<string, { i32: number; u32: number; f64: number; fold: Fold<boolean> }>;

const OPPOSITES = new Map<number, number>(
  [
    [Instr.i32Eq, Instr.i32Ne],
    [Instr.i32LtS, Instr.i32GeS],
    [Instr.i32LtU, Instr.i32GeU],
    [Instr.i32GtS, Instr.i32LeS],
    [Instr.i32GtU, Instr.i32LeU],
    [Instr.f64Eq, Instr.f64Ne],
  ].flatMap(([a, b]) => [[a, b] as const, [b, a] as const]),
);

export const isArithmetic = (operator: string): operator is keyof typeof ARITHMETIC => operator in ARITHMETIC;
export const isBitwise = (operator: string): operator is keyof typeof BITWISE => operator in BITWISE;
export const isComparison = (operator: string): operator is keyof typeof COMPARISONS => operator in COMPARISONS;

export function toF64(node: Node): Node {
  if (node.type === "f64" || node.type === "never") return node;
  if (node.kind === "constant") return constant("f64", node.value);
  if (node.kind === "op" && node.unwrapped) {
    const { f64 } = Object.values(ARITHMETIC).find(({ i32 }) => i32 === node.instruction)!;
    return op("f64", f64, ...node.inputs.map(toF64));
  }
  return op("f64", node.type === "u32" ? Instr.f64ConvertI32U : Instr.f64ConvertI32S, node);
}

/** The low 32 bits of an integer or a constant, as `| 0` gives them. */
export function toWord(node: Node, type: Type = "i32"): Node {
  if (node.kind === "constant") return integer(node.value);
  if (node.type === "never") return node;
  return node.kind === "op" ? { ...node, type, unwrapped: false } : { ...node, type };
}

/** Splits `term + constant`. */
export function splitSum(node: Node): [Node, number] {
  if (node.kind === "constant") return [integer(0), node.value];
  const addend = node.kind === "op" && node.instruction === Instr.i32Add ? node.inputs[1] : undefined;
  return addend?.kind === "constant" ? [node.inputs[0], addend.value] : [node, 0];
}

function unwrapped(instruction: number, left: Node, right: Node): Node {
  return { kind: "op", type: "i32", inputs: [left, right], instruction, unwrapped: true };
}

const isZero = (node: Node): boolean => node.kind === "constant" && node.value === 0;

/** Gathers the constants of a sum on its right, where they can become a memory offset. */
function addOrSubtract(operator: "+" | "-", left: Node, right: Node): Node {
  const [[leftTerm, leftAddend], [rightTerm, rightAddend]] = [left, right].map((side): [Node, number] =>
    side.kind === "op" && !side.unwrapped ? [side, 0] : splitSum(side),
  );
  const { i32, fold } = ARITHMETIC[operator];
  const addend = fold(leftAddend, rightAddend);
  if (addend !== (addend | 0)) return unwrapped(i32, left, right);
  let terms = leftTerm;
  if (operator === "+" && isZero(leftTerm)) terms = rightTerm;
  else if (!isZero(rightTerm)) terms = unwrapped(i32, leftTerm, rightTerm);
  return addend === 0 ? terms : unwrapped(Instr.i32Add, terms, integer(addend));
}

export function arithmetic(operator: keyof typeof ARITHMETIC, left: Node, right: Node): Node {
  const { i32, f64, fold } = ARITHMETIC[operator];
  const isDouble = left.type === "f64" || right.type === "f64";
  if (left.kind === "constant" && right.kind === "constant") {
    const value = fold(left.value, right.value);
    return isDouble ? constant("f64", value) : numberConstant(value + 0);
  }
  if (isDouble) return op("f64", f64, toF64(left), toF64(right));
  if (operator !== "*") return addOrSubtract(operator, left, right);
  if (right.kind === "constant" && right.value === 1) return left;
  return unwrapped(i32, left, right);
}

export const add = (left: Node, right: Node): Node => arithmetic("+", left, right);

export function bitwise(operator: keyof typeof BITWISE, left: Node, right: Node): Node {
  const { i32, identity, fold } = BITWISE[operator];
  if (left.kind === "constant" && right.kind === "constant") {
    const value = fold(left.value, right.value);
    return constant(value > 0x7fffffff ? "u32" : "i32", value);
  }
  const usedBits = /[<>]/.test(operator) ? 31 : -1;
  if (right.kind === "constant" && (right.value & usedBits) === identity) {
    return toWord(left, operator === ">>>" ? "u32" : "i32");
  }
  if (operator === "&" && isZero(right) && isPure(left)) return right;
  return op("i32", i32, toWord(left), toWord(right));
}

/** Whether an integer node's value is the same signed or unsigned. */
export function isNonNegative(node: Node): boolean {
  if (node.kind === "constant") return node.value >= 0;
  if (node.kind !== "op") return false;
  if (node.instruction === Instr.i32And) return node.inputs.some(isNonNegative);
  return node.instruction === Instr.i32ShrU && node.inputs[1].kind === "constant";
}

/** The type in which both operands keep their value. */
export function commonType(left: Node, right: Node): "i32" | "u32" | "f64" {
  const isUnsigned = (node: Node): boolean =>
    node.kind === "constant" ? node.value === node.value >>> 0 : node.type === "u32" || isNonNegative(node);
  if (left.type === "u32" || right.type === "u32") return isUnsigned(left) && isUnsigned(right) ? "u32" : "f64";
  return left.type === "f64" || right.type === "f64" ? "f64" : "i32";
}

export function compare(operator: keyof typeof COMPARISONS, left: Node, right: Node): Node {
  const row = COMPARISONS[operator];
  if (left.kind === "constant" && right.kind === "constant") return truth(row.fold(left.value, right.value));
  const type = commonType(left, right);
  if (type === "f64") return op("boolean", row.f64, toF64(left), toF64(right));
  if (operator === "===" && isZero(right)) return op("boolean", Instr.i32Eqz, left);
  return op("boolean", row[type], toWord(left), toWord(right));
}

export function not(node: Node): Node {
  if (node.kind === "constant") return truth(node.value === 0);
  if (node.kind === "sequence") return sequence(...node.inputs.slice(0, -1), not(node.inputs.at(-1)!));
  if (node.kind === "op") {
    if (node.instruction === Instr.i32Eqz) return op("boolean", Instr.i32Ne, node.inputs[0], integer(0));
    const opposite = OPPOSITES.get(node.instruction);
    if (opposite !== undefined) return op("boolean", opposite, ...node.inputs);
  }
  return op("boolean", Instr.i32Eqz, node);
}

/** A node that is zero exactly when the given one is. */
export function asCondition(node: Node): Node {
  return node.kind === "op" && node.instruction === Instr.i32Ne && isZero(node.inputs[1]) ? node.inputs[0] : node;
}

/** `condition ? whenTrue : whenFalse`, without a branch where both are at hand. */
export function choose(type: Type, condition: Node, whenTrue: Node, whenFalse: Node): Node {
  if (condition.kind === "constant") return condition.value === 0 ? whenFalse : whenTrue;
  if (condition.type === "boolean" && type !== "f64" && whenTrue.kind === "constant" && whenFalse.kind === "constant") {
    if (whenTrue.value === 1 && whenFalse.value === 0) return toWord(condition, type);
    if (whenTrue.value === 0 && whenFalse.value === 1) return toWord(not(condition), type);
  }
  const isAtHand = (node: Node): boolean => node.kind === "constant" || (node.kind === "get" && isPure(condition));
  if (isAtHand(whenTrue) && isAtHand(whenFalse)) {
    return op(type, Instr.select, whenTrue, whenFalse, asCondition(condition));
  }
  return { kind: "if", type, inputs: [asCondition(condition), whenTrue, whenFalse] };
}
